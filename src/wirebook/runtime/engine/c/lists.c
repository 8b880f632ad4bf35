/* Whole lists of numbers. Items that are not whole bytes are packed as the plan's Format says. */
#include "inline.h"

static uint64_t load_bits(const uint8_t *data, uint64_t at, Format format) {
    uint64_t number = 0;
    for (unsigned done = 0; done < format.bits; done++, at++) {
        uint64_t bit = data[at / 8] >> (format.little ? at % 8 : 7 - at % 8) & 1;
        number = format.little ? number | bit << done : number << 1 | bit;
    }
    return with_sign(number << format.spare_bits, format);
}

/* Into bytes that are zero. */
static void store_bits(uint8_t *data, uint64_t at, uint64_t number, Format format) {
    for (unsigned done = 0; done < format.bits; done++, at++) {
        uint64_t bit = number >> (format.little ? done : format.bits - 1u - done) & 1;
        data[at / 8] |= (uint8_t)(bit << (format.little ? at % 8 : 7 - at % 8));
    }
}

/* The caller has seen that the bytes are there. */
PyObject *load_list(const uint8_t *data, uint64_t count, Format format) {
    PyObject *list = PyList_New((Py_ssize_t)count);
    for (uint64_t index = 0; list && index < count; index++) {
        uint64_t number = format.bits % 8 ? load_bits(data, index * format.bits, format)
                                          : load(data + index * format.size, (count - index) * format.size, format);
        PyObject *item = format.kind == UNSIGNED ? box_unsigned(number)
                         : format.kind == SIGNED ? box(number)
                         : format.kind == REAL   ? float_from_bits(number, format)
                                                 : Py_NewRef(number ? Py_True : Py_False);
        if (item) PyList_SET_ITEM(list, (Py_ssize_t)index, item);
        else Py_CLEAR(list);
    }
    return list;
}

static bool raw_item(PyObject *item, Format format, uint64_t *raw) {
    int64_t number;
    if (format.kind == REAL) return float_to_bits(item, format, raw);
    if (format.kind == UNSIGNED && format.bits == 64) return unbox_unsigned(item, raw);
    if (!unbox(item, &number)) return false;
    *raw = (uint64_t)number;
    return with_sign(*raw << format.spare_bits, format) == *raw;
}

/* The caller has made room, with 8 bytes to spare. False for an item that does not fit. */
bool store_list(uint8_t *data, PyObject *list, Format format) {
    uint64_t count = (uint64_t)Py_SIZE(list), raw;
    if (format.bits % 8) memset(data, 0, (size_t)((count * format.bits + 7) / 8));
    for (uint64_t index = 0; index < count; index++) {
        if (!raw_item(items_in(list)[index], format, &raw)) return false;
        if (format.bits % 8) store_bits(data, index * format.bits, raw, format);
        else store(data + index * format.size, raw, format);
    }
    return true;
}
