/* The machine's state, and the parts of instructions that take a few lines. Only run.c includes this. */
#include "inline.h"

#include <math.h>

typedef struct {
    const Word *pc;
    uint64_t *r;
    PyObject **o;
} Frame;

typedef struct {
    uint64_t integers[MAX_INTEGERS], *integers_used;
    PyObject *objects[MAX_OBJECTS], **objects_used;
    Frame calls[MAX_CALLS];
    int depth;
    struct {
        Frame frame; /* its pc is NULL if no TRY is open */
        int depth;
        PyObject *swapped;
    } handler;
    PyObject *source;  /* of the input */
    Py_buffer view;    /* keeps a bytearray from moving */
    Span input;        /* as READ found it */
    PyObject *swapped; /* the bytes that stand in for the input, if any */
    PyObject *notes;
    Store store;
} Machine;

/* The operands of the present instruction, counted from 1. */
#define I(n) r[pc[n].number]
#define O(n) o[pc[n].number]
#define K(n) pc[n].bits
#define SUM(n) (I(n) + K(n + 1))

#define SIZED(name, signature) SIZE_OF_##name = sizeof(signature),
enum { INSTRUCTIONS(SIZED) };

INLINE PyObject *value_at(PyObject **o, const Word *pc) {
    PyObject *holder = O(0);
    if (UNLIKELY(!holder) || !pc[1].cls) return holder;
    return UNLIKELY(!Py_IS_TYPE(holder, pc[1].cls)) ? NULL : *(PyObject **)((char *)holder + pc[2].number);
}

/* It is cut to the buffer, as a slice is in Python. */
INLINE bool span_at(Buffer buffer, uint64_t *r, PyObject **o, const Word *pc, Span *span) {
    if (pc->number) return bytes_of(O(0), span);
    uint64_t start = SUM(1), stop = SUM(3);
    if (UNLIKELY((int64_t)(start | stop) < 0)) return false;
    stop = Py_MIN(stop, buffer.size);
    start = Py_MIN(start, stop);
    *span = (Span){buffer.data + start, stop - start};
    return true;
}

INLINE bool has(Buffer buffer, uint64_t at, uint64_t size) { return at <= buffer.size && size <= buffer.size - at; }

INLINE Buffer to_read(Machine *m) {
    Span span = m->input;
    if (m->swapped) bytes_of(m->swapped, &span);
    return (Buffer){(uint8_t *)span.data, span.size, 0};
}

INLINE bool take_input(Machine *m, PyObject *source) {
    if (!source || m->source) return false;
    if (PyBytes_CheckExact(source)) {
        bytes_of(source, &m->input);
    } else if (PyObject_GetBuffer(source, &m->view, PyBUF_SIMPLE)) {
        return PyErr_Clear(), false;
    } else {
        m->input = (Span){m->view.buf, (uint64_t)m->view.len};
    }
    return (m->source = Py_NewRef(source));
}

static Outcome load_varint(Buffer buffer, uint64_t at, uint64_t end, unsigned bits, uint64_t *number, uint64_t *after) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < bits; shift += 7, at++) {
        if (at >= end || at >= buffer.size) return LACKING;
        uint64_t group = buffer.data[at] & 0x7f;
        value |= group << shift;
        if (buffer.data[at] < 0x80) {
            if (bits - shift < 7 && group >> (bits - shift)) break;
            return *number = value, *after = at + 1, DONE;
        }
    }
    return FAILED;
}

/* A value between two steps is left to Python, which knows what is only noise. */
INLINE bool unscale(PyObject *value, const Word *pc, uint64_t *raw) {
    double real, times = pc[0].real, plus = pc[1].real, over = pc[2].real;
    if (!unbox_real(value, &real)) return false;
    volatile double product = real * over; /* so that it is rounded by itself, as in Python */
    double steps = product - plus;
    steps = rint(UNLIKELY(times != 1) ? steps / times : steps);
    if (!(pc[4].real <= steps && steps <= pc[5].real)) return false;
    *raw = (uint64_t)(int64_t)steps;
    return pc[3].number || (steps * times + plus) / over == real; /* Only the division rounds. */
}

INLINE PyObject *named(Table *table, uint64_t number) {
    struct Answer *answer = answer_for(table, number);
    if (answer->key == number && answer->value) return Py_NewRef(answer->value);
    PyObject *boxed = box(number), *found = boxed ? look_up(table, number, boxed) : NULL;
    if (!found && !PyErr_Occurred()) return boxed;
    Py_XDECREF(boxed);
    return found;
}

INLINE bool case_of(Table *table, PyObject *value, int64_t *number) {
    uint64_t key = (uintptr_t)Py_TYPE(value);
    struct Answer *answer = answer_for(table, key);
    if (LIKELY(answer->key == key)) return *number = answer->number, true; /* No class is at address 0. */
    PyObject *found = PyDict_GetItem(table->dict, (PyObject *)Py_TYPE(value));
    if (!found || !unbox(found, number)) return false;
    *answer = (struct Answer){key, .number = *number};
    return true;
}

/* The cases of a union in a list all jump to the loop's end. If that place comes from a register and not from the
 * case, the processor can start the next item before it knows which case this one is. So the compiler must not see
 * that the two are the same. */
INLINE bool is_same(const Word *place, const Word *guess) {
#ifdef __GNUC__
    __asm__("" : "+r"(guess));
#endif
    return place == guess;
}

INLINE const Word *chosen(const Word *jumps, uint64_t count, uint64_t index) {
    return index < count ? jumps[SIZE_OF_JUMP * index + 1].place : jumps + SIZE_OF_JUMP * count;
}

INLINE PyObject *make(const Record *record, PyObject **values) {
    PyObject *made = PyObject_New(PyObject, record->cls);
    for (Py_ssize_t index = 0, count = made ? record->count : 0; index < count; index++) {
        *(PyObject **)((char *)made + record->offsets[index]) = values[index]; /* NULL is an unset field */
        values[index] = NULL;
    }
    return made;
}

/* Takes the reference, if it succeeds. */
INLINE bool append(PyObject *list, PyObject *item) {
    Py_ssize_t size = Py_SIZE(list);
    if (size < ((PyListObject *)list)->allocated) {
        items_in(list)[size] = item;
        Py_SET_SIZE(list, size + 1);
        return true;
    }
    if (PyList_Append(list, item)) return false;
    Py_DECREF(item);
    return true;
}

/* With a position, notes it unless there is an earlier one. Gives the first position, or -1. */
static bool first_note(Machine *m, Span span, uint64_t link, const uint64_t *position, int64_t *first) {
    PyObject *key = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)span.size + 8), *boxed = NULL, *found = NULL;
    if (key) {
        memcpy(PyBytes_AS_STRING(key), &link, 8);
        memcpy(PyBytes_AS_STRING(key) + 8, span.data, (size_t)span.size);
    }
    if (key && (m->notes || (m->notes = PyDict_New()))) {
        if (!position) found = PyDict_GetItemWithError(m->notes, key);
        else if ((boxed = box(*position))) found = PyDict_SetDefault(m->notes, key, boxed);
    }
    if (!found || !unbox(found, first)) *first = -1;
    Py_XDECREF(key);
    Py_XDECREF(boxed);
    return !PyErr_Occurred();
}
