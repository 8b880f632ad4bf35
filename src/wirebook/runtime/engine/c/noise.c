/* Passes over noise. `Resync` in framing.py states the rules, by the numbers used here, and net/resync.py has
 * them all. This only finds the first place at which they might do more than move on by a byte. */
#include "inline.h"

typedef struct {
    PyObject *measure, *decode; /* Functions */
    PyObject *sync, *unchecked; /* the patterns, and the class of messages that prove nothing */
    long long small_frame, debt_in_frames, credit;
    int by_length;              /* and else by a scan, which in Python may find the end of a bad frame too */
} Rules;

typedef enum { NO, YES, MAYBE } Answer;

static Answer has_sync(const Rules *rules, Span data, uint64_t at) {
    Answer answer = PyTuple_GET_SIZE(rules->sync) ? NO : YES;
    for (Py_ssize_t index = 0; index < PyTuple_GET_SIZE(rules->sync); index++) {
        Span pattern;
        if (!bytes_of(PyTuple_GET_ITEM(rules->sync, index), &pattern) || at == data.size) return MAYBE;
        if (pattern.data[0] != data.data[at]) continue;
        if (memcmp(data.data + at, pattern.data, (size_t)Py_MIN(pattern.size, data.size - at))) continue;
        if (pattern.size <= data.size - at) return YES;
        answer = MAYBE;
    }
    return answer;
}

/* Rules 1 and 2: whether a good candidate starts here. A bad one gives its size, and else that is 0. */
static Answer is_good(const Rules *rules, PyObject *source, Span data, uint64_t at, uint64_t limit, bool waits,
                      bool needs_offset, uint64_t *size) {
    PyObject *result = NULL;
    int64_t measured = 0;
    Outcome outcome = run_function(rules->measure, source, at, &result);
    if (outcome == DONE && (!unbox(result, &measured) || measured <= 0)) outcome = DECLINED;
    Py_CLEAR(result);
    *size = 0;
    if (outcome == FAILED) return needs_offset || (!rules->by_length && PyTuple_GET_SIZE(rules->sync)) ? MAYBE : NO;
    if (outcome == DONE && (uint64_t)measured > limit) return NO;
    if (outcome == LACKING || (outcome == DONE && (uint64_t)measured > data.size - at))
        return waits || (outcome == LACKING && !rules->by_length) ? MAYBE : NO;
    PyObject *frame = outcome == DONE ? new_bytes((Span){data.data + at, *size = (uint64_t)measured}) : NULL;
    if (!frame) return MAYBE;
    outcome = run_function(rules->decode, frame, 0, &result);
    bool is_bad = outcome == FAILED || (outcome == DONE && (PyObject *)Py_TYPE(result) == rules->unchecked);
    Py_DECREF(frame);
    Py_XDECREF(result);
    return is_bad ? NO : outcome == DONE ? YES : MAYBE;
}

/* Gives that place, which is at most `stop`, and the debt there. A reader that `skips` is lost, and drops the
 * bytes. Otherwise it is looking inside a doubtful candidate. */
PyObject *pass_over_noise(PyObject *Py_UNUSED(module), PyObject *args) {
    Rules rules;
    PyObject *source;
    Py_buffer view;
    long long at, stop, max_size, debt;
    int waits, skips;
    if (!PyArg_ParseTuple(args, "(O!O!O!OLLLp)OLLLLpp", &FunctionType, &rules.measure, &FunctionType, &rules.decode,
                          &PyTuple_Type, &rules.sync, &rules.unchecked, &rules.small_frame, &rules.debt_in_frames,
                          &rules.credit, &rules.by_length, &source, &at, &stop, &max_size, &debt, &waits, &skips) ||
        PyObject_GetBuffer(source, &view, PyBUF_SIMPLE))
        return NULL;
    Span data = {view.buf, (uint64_t)view.len};
    bool debt_matters = max_size > rules.small_frame;
    for (; 0 <= at && at < stop && at < view.len; at++) {
        uint64_t size = 0;
        Answer answer = has_sync(&rules, data, (uint64_t)at);
        if (answer == YES) {
            long long limit = debt > rules.debt_in_frames * max_size ? Py_MIN(max_size, rules.small_frame) : max_size;
            answer = is_good(&rules, source, data, (uint64_t)at, (uint64_t)limit, waits, debt_matters, &size);
        }
        bool may_be_doubtful = skips && size && PyTuple_GET_SIZE(rules.sync); /* rule 3 */
        if (answer != NO || (may_be_doubtful && has_sync(&rules, data, (uint64_t)at + size) != NO)) break;
        debt = Py_MAX(0, debt + (long long)size - skips * rules.credit); /* rule 6 */
    }
    PyBuffer_Release(&view);
    return PyErr_Occurred() ? NULL : Py_BuildValue("LL", at, debt);
}
