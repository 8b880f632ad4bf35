/* The usual way through `Reader.read` in net/reader.py: a whole frame is at the front, or nothing is.
 * It works on the reader's own slots, and leaves every other case to that method. */
#include "inline.h"

#define SLOTS(X) \
    X(failure) X(ended) X(frame) X(intake) X(_wire) X(_plain) X(_start) X(_layers) X(_pieces) X(_origin) \
    X(_transform) X(_head_size) X(_head_restored) X(_conversation) X(state) X(_changing_state) X(_native) \
    X(_lead) X(_max_size) X(_scan) X(_has_detour) X(_in_step)
#define NAMES(X) \
    X(state) X(follow) X(offset) X(previous) X(read_head) X(read_frame) X(_fail) X(_deliver)

#define OFFSET(name) Py_ssize_t name;
#define TEXT(name) PyObject *name;
static struct {
    struct { SLOTS(OFFSET) } slots;
    struct { NAMES(TEXT) } names;
    PyTypeObject *cls;
    PyObject *otherwise;
} method;

#define SLOT(name) (*(PyObject **)((char *)reader + method.slots.name))
#define CALL(name, ...) \
    PyObject_VectorcallMethod(method.names.name, (PyObject *[]){__VA_ARGS__}, \
                              sizeof((PyObject *[]){__VA_ARGS__}) / sizeof(PyObject *), NULL)

/* Each of these gives -1 for a slot that holds anything else. */
static int64_t number_in(PyObject *slot) {
    int64_t number;
    return slot && unbox(slot, &number) && number <= INT32_MAX ? number : -1;
}

static int64_t size_of(PyObject *slot, PyTypeObject *cls) { return slot && Py_IS_TYPE(slot, cls) ? Py_SIZE(slot) : -1; }

static PyObject *plain_bytes(PyObject *reader, int64_t start, int64_t end) {
    if (start < 0 || end < start || end > size_of(SLOT(_plain), &PyByteArray_Type)) return NULL;
    return new_bytes((Span){(uint8_t *)PyByteArray_AS_STRING(SLOT(_plain)) + start, (uint64_t)(end - start)});
}

static bool is_usual(PyObject *reader) {
#define IS_SET(name) SLOT(name) &&
    if (!(SLOTS(IS_SET) size_of(SLOT(_native), &PyTuple_Type) == 3)) return false;
    PyObject *state = PyObject_GetAttr(SLOT(_conversation), method.names.state);
    Py_XDECREF(state);
    return state == SLOT(state) && SLOT(failure) == Py_None && SLOT(_scan) == Py_None &&
           (SLOT(_has_detour) == Py_False || SLOT(_in_step) != Py_None) &&
           size_of(SLOT(_layers), &PyList_Type) == size_of(SLOT(_pieces), &PyList_Type);
}

/* `Inflow._compact`, where all has been read. */
static PyObject *drop_all(PyObject *reader) {
    PyObject *offset = PyObject_GetAttr(SLOT(intake), method.names.offset);
    if (offset) Py_SETREF(offset, PyNumber_Add(offset, SLOT(_start)));
    bool is_done = offset && !PyObject_SetAttr(SLOT(intake), method.names.offset, offset) &&
                   !PyByteArray_Resize(SLOT(_plain), 0);
    Py_XDECREF(offset);
    Py_SETREF(SLOT(_start), box(0));
    return is_done ? Py_NewRef(Py_None) : NULL;
}

/* An exception from a transform ends the stream. */
static void fail(PyObject *reader) {
    if (!PyErr_Occurred() || !PyErr_ExceptionMatches(PyExc_Exception)) return;
    PyObject *cls, *error, *traceback;
    PyErr_Fetch(&cls, &error, &traceback);
    PyErr_NormalizeException(&cls, &error, &traceback);
    if (traceback) PyException_SetTraceback(error, traceback);
    PyObject *failure = CALL(_fail, reader, error);
    if (failure) PyErr_SetObject((PyObject *)Py_TYPE(failure), failure);
    Py_XDECREF(failure);
    Py_XDECREF(cls);
    Py_XDECREF(error);
    Py_XDECREF(traceback);
}

static bool restore_head(PyObject *reader, int64_t start) {
    int64_t end = start + number_in(SLOT(_head_size));
    if (end <= start || SLOT(_head_restored) == Py_True) return true;
    PyObject *head = plain_bytes(reader, start, end);
    if (head) Py_SETREF(head, CALL(read_head, SLOT(_transform), SLOT(_origin), head));
    bool fits = head && PyBytes_CheckExact(head) && Py_SIZE(head) == end - start && end <= Py_SIZE(SLOT(_plain));
    if (fits) memcpy(PyByteArray_AS_STRING(SLOT(_plain)) + start, PyBytes_AS_STRING(head), (size_t)Py_SIZE(head));
    bool is_done = fits || (head && !PySequence_SetSlice(SLOT(_plain), (Py_ssize_t)start, (Py_ssize_t)end, head));
    Py_XDECREF(head);
    if (is_done) Py_SETREF(SLOT(_head_restored), Py_NewRef(Py_True));
    else fail(reader);
    return is_done;
}

/* With its prefix, if it has one: then `measure` says whether that is little-endian. 0 leaves it to Python. */
static int64_t frame_size(PyObject *reader, PyObject *measure, int64_t start, int64_t lead) {
    int64_t size = 0;
    PyObject *result = NULL;
    if (Py_IS_TYPE(measure, &FunctionType)) {
        if (run_function(measure, SLOT(_plain), (uint64_t)start, &result) == DONE) size = number_in(result);
        Py_XDECREF(result);
    } else if (between(lead, 1, 4) && start + lead <= size_of(SLOT(_plain), &PyByteArray_Type)) {
        const uint8_t *prefix = (uint8_t *)PyByteArray_AS_STRING(SLOT(_plain)) + start;
        for (int64_t at = 0; at < lead; at++) size = size << 8 | prefix[measure == Py_True ? lead - 1 - at : at];
        size += lead;
    }
    return size <= number_in(SLOT(_max_size)) ? size : 0;
}

/* Gives NULL, with no exception, where Python must go on. `native` is as `Reader._enter_state` makes it. */
static PyObject *next_message(PyObject *reader, PyObject *native) {
    PyObject *measure = PyTuple_GET_ITEM(native, 0), *decode = PyTuple_GET_ITEM(native, 1), *message = NULL;
    int64_t start = number_in(SLOT(_start)), lead = number_in(SLOT(_lead));
    if (start < 0 || lead < 0 || !Py_IS_TYPE(decode, &FunctionType)) return NULL;
    if (start == size_of(SLOT(_plain), &PyByteArray_Type)) {
        bool has_more = size_of(SLOT(_wire), &PyByteArray_Type) || size_of(SLOT(_layers), &PyList_Type);
        return has_more || SLOT(ended) != Py_False ? NULL : drop_all(reader);
    }
    int64_t size = restore_head(reader, start) ? frame_size(reader, measure, start, lead) : 0;
    PyObject *frame = size > 0 ? plain_bytes(reader, start + lead, start + size) : NULL;
    if (frame && SLOT(_transform) != Py_None) {
        Py_SETREF(SLOT(_head_restored), Py_NewRef(Py_False));
        Py_SETREF(frame, CALL(read_frame, SLOT(_transform), SLOT(_origin), frame));
        if (!frame) fail(reader);
    }
    if (!frame) return NULL;

    Outcome outcome = run_function(decode, frame, 0, &message);
    PyObject *cls = outcome == DONE ? (PyObject *)Py_TYPE(message) : NULL, *end = NULL;
    bool is_taken = SLOT(_in_step) == Py_None ? outcome != RAISED
                                              : cls && cls != PyTuple_GET_ITEM(native, 2) &&
                                                    !PyObject_SetAttr(SLOT(_in_step), method.names.previous, frame);
    if (!is_taken || !(end = box((uint64_t)(start + size)))) {
        Py_DECREF(frame);
        Py_XDECREF(message);
        return NULL;
    }
    Py_SETREF(SLOT(_start), end);
    Py_SETREF(SLOT(frame), frame);
    if (!cls) return CALL(_deliver, reader);
    int changes_state = PySet_Contains(SLOT(_changing_state), cls);
    if (changes_state > 0) Py_XDECREF(CALL(follow, SLOT(_conversation), message));
    if (changes_state && PyErr_Occurred()) Py_CLEAR(message);
    return message;
}

static PyObject *read_natively(PyObject *reader, PyObject *Py_UNUSED(nothing)) {
    PyObject *message = NULL;
    if (PyObject_TypeCheck(reader, method.cls) && is_usual(reader)) {
        PyObject *native = Py_NewRef(SLOT(_native)); /* A transform may call back, and change the slot. */
        message = next_message(reader, native);
        Py_DECREF(native);
    }
    return message || PyErr_Occurred() ? message : PyObject_CallOneArg(method.otherwise, reader);
}

/* Takes the class Reader, and gives a `read` method for a subclass of it. */
PyObject *reader_method(PyObject *Py_UNUSED(module), PyObject *cls) {
    static PyMethodDef definition = {"read", read_natively, METH_NOARGS, NULL};
#define FIND_SLOT(name) &&(method.slots.name = slot_offset(cls, #name)) > 0
#define INTERN(name) &&(method.names.name = PyUnicode_InternFromString(#name))
    method.cls = &PyBool_Type; /* which no reader is, until all is found */
    if (!(PyType_Check(cls) SLOTS(FIND_SLOT) NAMES(INTERN) && (method.otherwise = PyObject_GetAttrString(cls, "read"))))
        return PyErr_Format(PyExc_TypeError, "%R is no reader", cls);
    method.cls = (PyTypeObject *)Py_NewRef(cls);
    return PyDescr_NewMethod(method.cls, &definition);
}
