/* Text in the common encodings, and the search for a terminator. */
#include "inline.h"

/* The first offset of a pattern that is a multiple of `unit`, or -1. */
int64_t find(Span span, PyObject *pattern, uint64_t unit) {
    const uint8_t *wanted = (const uint8_t *)PyBytes_AS_STRING(pattern);
    uint64_t size = (uint64_t)Py_SIZE(pattern);
    if (!size) return 0;
    for (uint64_t at = 0; at + size <= span.size; at += unit) {
        if (unit == 1) {
            const uint8_t *first = memchr(span.data + at, wanted[0], (size_t)(span.size - size + 1 - at));
            if (!first) break;
            at = (uint64_t)(first - span.data);
        }
        const uint8_t *here = span.data + at;
        if (here[0] == wanted[0] && here[size - 1] == wanted[size - 1] &&
            (size <= 2 || !memcmp(here, wanted, (size_t)size)))
            return (int64_t)at;
    }
    return -1;
}

static const char *errors_of(int64_t encoding) { return encoding & KEEPS_INVALID ? "surrogateescape" : NULL; }

PyObject *decode_text(Span span, int64_t encoding) {
    const char *data = (const char *)span.data;
    Py_ssize_t size = (Py_ssize_t)span.size;
    int order = encoding == UTF_16_LE ? -1 : 1;
    switch (encoding & ~KEEPS_INVALID) {
    case ASCII: return PyUnicode_DecodeASCII(data, size, errors_of(encoding));
    case LATIN_1: return PyUnicode_DecodeLatin1(data, size, NULL);
    case UTF_8: return PyUnicode_DecodeUTF8(data, size, errors_of(encoding));
    default: return PyUnicode_DecodeUTF16(data, size, NULL, &order);
    }
}

/* Python's own way looks the codec up by name each time, which takes longer than a line of chat. */
static PyObject *encode_utf_16(PyObject *text, bool little) {
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    int kind = PyUnicode_KIND(text);
    const void *characters = PyUnicode_DATA(text);
    if (kind == PyUnicode_4BYTE_KIND) return PyUnicode_AsEncodedString(text, little ? "utf-16le" : "utf-16be", NULL);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, 2 * length);
    if (!bytes) return NULL;
    uint8_t *data = (uint8_t *)PyBytes_AS_STRING(bytes);
    for (Py_ssize_t at = 0; at < length; at++) {
        Py_UCS4 character = PyUnicode_READ(kind, characters, at);
        if (Py_UNICODE_IS_SURROGATE(character)) {
            Py_DECREF(bytes);
            return PyErr_Format(PyExc_ValueError, "a surrogate");
        }
        data[2 * at + !little] = (uint8_t)character;
        data[2 * at + little] = (uint8_t)(character >> 8);
    }
    return bytes;
}

PyObject *encode_text(PyObject *text, int64_t encoding) {
    if (!PyUnicode_CheckExact(text) || PyUnicode_GetLength(text) < 0) return PyErr_Format(PyExc_TypeError, "no text");
    switch (encoding & ~KEEPS_INVALID) {
    case ASCII: return PyUnicode_AsEncodedString(text, "ascii", errors_of(encoding));
    case LATIN_1: return PyUnicode_AsEncodedString(text, "latin-1", errors_of(encoding));
    case UTF_8: return PyUnicode_AsEncodedString(text, "utf-8", errors_of(encoding));
    default: return encode_utf_16(text, encoding == UTF_16_LE);
    }
}
