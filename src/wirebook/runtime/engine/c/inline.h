/* Loading, storing, boxing and unboxing: what is too short to be worth a call. */
#pragma once

#include "engine.h"

#ifdef __GNUC__
#define swap_bytes __builtin_bswap64
#else
#define swap_bytes _byteswap_uint64
#endif

/* Between this processor's byte order and the wire's, either way. */
INLINE uint64_t ordered(uint64_t word, bool little) {
    return little == PY_LITTLE_ENDIAN ? word : swap_bytes(word);
}

INLINE uint64_t with_sign(uint64_t high_bits, Format format) {
    return format.kind == SIGNED ? (uint64_t)((int64_t)high_bits >> format.spare_bits)
                                 : high_bits >> format.spare_bits;
}

/* A number of whole bytes. `room` bytes may be read, which are at least its own. */
INLINE uint64_t load(const uint8_t *data, uint64_t room, Format format) {
    uint64_t word = 0;
    if (room >= 8) {
        memcpy(&word, data, 8);
        word = ordered(word, true);
    } else {
        for (unsigned at = 0; at < format.size; at++) word |= (uint64_t)data[at] << 8 * at;
    }
    return with_sign(format.little ? word << format.spare_bits : swap_bytes(word), format);
}

/* Overwrites 8 bytes, whatever the format's size. */
INLINE void store(uint8_t *data, uint64_t number, Format format) {
    uint64_t word = ordered(number << format.shift, format.little);
    memcpy(data, &word, 8);
}

INLINE PyObject *box(uint64_t number) {
    uint64_t index = number - (uint64_t)LEAST_SMALL;
    return index < SMALL_COUNT ? Py_NewRef(small_integers[index]) : PyLong_FromLongLong((int64_t)number);
}

INLINE PyObject *box_unsigned(uint64_t number) {
    return number <= INT64_MAX ? box(number) : PyLong_FromUnsignedLongLong(number);
}

/* False for what is no int, or needs more than 64 bits. No Python code runs. */
INLINE bool unbox(PyObject *value, int64_t *number) {
    if (UNLIKELY(!PyLong_Check(value))) return false;
    PyLongObject *integer = (PyLongObject *)value;
#if PY_VERSION_HEX >= 0x030C0000
    if (PyUnstable_Long_IsCompact(integer)) return *number = PyUnstable_Long_CompactValue(integer), true;
#else
    if (LIKELY((size_t)Py_SIZE(value) < 2)) return *number = Py_SIZE(value) * (int64_t)integer->ob_digit[0], true;
    if (Py_SIZE(value) == -1) return *number = -(int64_t)integer->ob_digit[0], true;
#endif
    int overflow;
    *number = PyLong_AsLongLongAndOverflow(value, &overflow);
    return !overflow;
}

/* A float, a member of an enum of floats, or an int that a float holds exactly. */
INLINE bool unbox_real(PyObject *value, double *real) {
    int64_t number;
    if (PyFloat_CheckExact(value)) return *real = PyFloat_AS_DOUBLE(value), true;
    if (!PyLong_CheckExact(value)) return PyFloat_Check(value) && (*real = PyFloat_AS_DOUBLE(value), true);
    if (!unbox(value, &number)) return false;
    *real = (double)number;
    return -(1LL << 53) <= number && number <= 1LL << 53;
}

INLINE bool is_list(PyObject *value) { return LIKELY(PyList_CheckExact(value)) || PyTuple_CheckExact(value); }

/* Of something that `is_list`. */
INLINE PyObject **items_in(PyObject *list) {
    return LIKELY(PyList_CheckExact(list)) ? ((PyListObject *)list)->ob_item : ((PyTupleObject *)list)->ob_item;
}

/* Before 3.12, a text from an old extension may not be ready to be read. */
INLINE bool is_text(PyObject *value) { return PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT(value); }

INLINE bool is_ascii(PyObject *value) { return PyUnicode_CheckExact(value) && PyUnicode_IS_COMPACT_ASCII(value); }

INLINE bool between(int64_t number, int64_t least, int64_t most) {
    return (uint64_t)number - (uint64_t)least <= (uint64_t)most - (uint64_t)least;
}

INLINE bool bytes_of(PyObject *value, Span *span) {
    if (UNLIKELY(!value)) return false;
    if (is_ascii(value)) {
        *span = (Span){(const uint8_t *)((PyASCIIObject *)value + 1), (uint64_t)PyUnicode_GET_LENGTH(value)};
    } else if (PyBytes_CheckExact(value)) {
        *span = (Span){(const uint8_t *)PyBytes_AS_STRING(value), (uint64_t)Py_SIZE(value)};
    } else {
        return false;
    }
    return true;
}

INLINE PyObject *new_bytes(Span span) {
    return PyBytes_FromStringAndSize((const char *)span.data, (Py_ssize_t)span.size);
}

/* The offset of the first zero byte, or the size. Names are mostly too short for memchr to pay. */
INLINE uint64_t before_zero(Span span) {
    if (span.size > 16) {
        const uint8_t *zero = memchr(span.data, 0, (size_t)span.size);
        return zero ? (uint64_t)(zero - span.data) : span.size;
    }
    uint64_t at = 0;
    while (at < span.size && span.data[at]) at++;
    return at;
}

/* The keys 0 to 255 never share a place. */
INLINE struct Answer *answer_for(Table *table, uint64_t key) {
    return &table->cache[(key ^ key >> 8 ^ key >> 16) & 255];
}
