/* `Cobs.unstuff` and `Escaped.unstuff` of envelopes.py. Each gives the frame, or None if the stuffing is wrong. */
#include "inline.h"

static PyObject *cut_to(PyObject *frame, uint64_t size, bool is_right) {
    if (!is_right) {
        Py_DECREF(frame);
        Py_RETURN_NONE;
    }
    return _PyBytes_Resize(&frame, (Py_ssize_t)size) ? NULL : frame;
}

PyObject *undo_cobs(PyObject *Py_UNUSED(module), PyObject *stuffed) {
    Span data;
    if (!bytes_of(stuffed, &data)) return PyErr_Format(PyExc_TypeError, "expected bytes");
    PyObject *frame = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)data.size);
    if (!frame) return NULL;
    uint8_t *plain = (uint8_t *)PyBytes_AS_STRING(frame);
    uint64_t at = 0, size = 0;
    for (unsigned code; at < data.size && (code = data.data[at]) && code <= data.size - at;) {
        memcpy(plain + size, data.data + at + 1, code - 1);
        size += code - 1, at += code;
        if (code < 255 && at < data.size) plain[size++] = 0;
    }
    return cut_to(frame, size, at == data.size);
}

/* Takes the escape byte and then, for each code, a byte that says whether it is one and the byte it stands for. */
PyObject *undo_escapes(PyObject *Py_UNUSED(module), PyObject *const *args, Py_ssize_t count) {
    Span table, data;
    if (count != 2 || !bytes_of(args[0], &table) || table.size != 513 || !bytes_of(args[1], &data))
        return PyErr_Format(PyExc_TypeError, "expected a table and bytes");
    PyObject *frame = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)data.size);
    if (!frame) return NULL;
    uint8_t *plain = (uint8_t *)PyBytes_AS_STRING(frame);
    uint64_t at = 0, size = 0;
    for (; at < data.size; at++) {
        uint8_t byte = data.data[at];
        if (byte == table.data[0]) {
            if (at + 1 == data.size || !table.data[1 + 2 * data.data[at + 1]]) break;
            byte = table.data[2 + 2 * data.data[++at]];
        }
        plain[size++] = byte;
    }
    return cut_to(frame, size, at == data.size);
}
