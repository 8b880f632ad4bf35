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

INLINE uint8_t *store_unit(uint8_t *data, Py_UCS4 unit, bool little) {
    data[!little] = (uint8_t)unit;
    data[little] = (uint8_t)(unit >> 8);
    return data + 2;
}

/* Into room for 4 bytes a character. False for a surrogate. Python's own way looks the codec up by name each
 * time, which takes longer than a line of chat. */
bool store_utf_16(uint8_t *start, PyObject *text, bool little, uint64_t *size) {
    Py_ssize_t length = PyUnicode_GET_LENGTH(text);
    int kind = PyUnicode_KIND(text);
    const void *characters = PyUnicode_DATA(text);
    uint8_t *data = start;
    bool is_valid = true;
    if (kind == PyUnicode_2BYTE_KIND && little == PY_LITTLE_ENDIAN) {
        for (Py_ssize_t at = 0; at < length; at++) is_valid &= !Py_UNICODE_IS_SURROGATE(((Py_UCS2 *)characters)[at]);
        memcpy(data, characters, (size_t)(*size = 2 * (uint64_t)length));
        return is_valid;
    }
    for (Py_ssize_t at = 0; at < length; at++) {
        Py_UCS4 character = PyUnicode_READ(kind, characters, at);
        is_valid &= !Py_UNICODE_IS_SURROGATE(character);
        if (character > 0xffff) data = store_unit(data, Py_UNICODE_HIGH_SURROGATE(character), little);
        data = store_unit(data, character > 0xffff ? Py_UNICODE_LOW_SURROGATE(character) : character, little);
    }
    *size = (uint64_t)(data - start);
    return is_valid;
}

static PyObject *encode_utf_16(PyObject *text, bool little) {
    uint64_t size;
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, 4 * PyUnicode_GET_LENGTH(text));
    if (!bytes) return NULL;
    if (store_utf_16((uint8_t *)PyBytes_AS_STRING(bytes), text, little, &size))
        return _PyBytes_Resize(&bytes, (Py_ssize_t)size) ? NULL : bytes;
    Py_DECREF(bytes);
    return PyErr_Format(PyExc_ValueError, "a surrogate");
}

PyObject *encode_text(PyObject *text, int64_t encoding) {
    if (!is_text(text)) return PyErr_Format(PyExc_TypeError, "no text");
    switch (encoding & ~KEEPS_INVALID) {
    case ASCII: return PyUnicode_AsEncodedString(text, "ascii", errors_of(encoding));
    case LATIN_1: return PyUnicode_AsEncodedString(text, "latin-1", errors_of(encoding));
    case UTF_8: return PyUnicode_AsEncodedString(text, "utf-8", errors_of(encoding));
    default: return encode_utf_16(text, encoding == UTF_16_LE);
    }
}
