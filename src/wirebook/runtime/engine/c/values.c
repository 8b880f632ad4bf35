/* The rarer ways between Python's objects and the machine's integers. */
#include "inline.h"

PyObject *small_integers[SMALL_COUNT];

/* Takes the exception that a helper or a text codec has raised, unless it is not about the input. */
Outcome outcome_of_exception(void) {
    if (!PyErr_ExceptionMatches(PyExc_Exception) || PyErr_ExceptionMatches(PyExc_MemoryError)) return RAISED;
    Outcome outcome = PyErr_ExceptionMatches(PyExc_ValueError) ? FAILED : DECLINED;
    PyErr_Clear();
    return outcome;
}

/* Asks the dict, and keeps its answer. A new reference, or NULL with or without an exception. */
PyObject *look_up(Table *table, uint64_t key, PyObject *boxed_key) {
    PyObject *value = PyDict_CheckExact(table->dict) ? Py_XNewRef(PyDict_GetItemWithError(table->dict, boxed_key))
                                                     : PyObject_GetItem(table->dict, boxed_key);
    if (value) {
        struct Answer *answer = answer_for(table, key);
        answer->key = key;
        Py_XSETREF(answer->value, Py_NewRef(value));
    }
    return value;
}

/* By the functions that `struct` uses, so that even a NaN comes out the same. */
PyObject *float_from_bits(uint64_t bits, Format format) {
    uint64_t word = ordered(bits, true);
    const char *data = (const char *)&word;
    double real = format.size == 2   ? PyFloat_Unpack2(data, 1)
                  : format.size == 4 ? PyFloat_Unpack4(data, 1)
                                     : PyFloat_Unpack8(data, 1);
    return real == -1.0 && PyErr_Occurred() ? NULL : PyFloat_FromDouble(real);
}

bool float_to_bits(PyObject *value, Format format, uint64_t *bits) {
    double real;
    uint64_t word = 0;
    char *data = (char *)&word;
    if (!unbox_real(value, &real)) return false;
    int error = format.size == 2   ? PyFloat_Pack2(real, data, 1)
                : format.size == 4 ? PyFloat_Pack4(real, data, 1)
                                   : PyFloat_Pack8(real, data, 1);
    if (error) PyErr_Clear();
    *bits = ordered(word, true);
    return !error;
}

bool unbox_unsigned(PyObject *value, uint64_t *number) {
    if (!PyLong_Check(value)) return false;
    *number = PyLong_AsUnsignedLongLong(value);
    if (*number != UINT64_MAX || !PyErr_Occurred()) return true;
    PyErr_Clear();
    return false;
}

PyObject *padded(Span span, uint64_t size) {
    size = Py_MAX(size, span.size);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (bytes) {
        memcpy(PyBytes_AS_STRING(bytes), span.data, (size_t)span.size);
        memset(PyBytes_AS_STRING(bytes) + span.size, 0, (size_t)(size - span.size));
    }
    return bytes;
}
