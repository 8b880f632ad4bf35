/* The buffer that a run writes. */
#include "inline.h"

/* Makes room for `more` bytes and 8 to spare. No frame comes near the limit. */
bool grow(Output *out, uint64_t more) {
    if (more > INT32_MAX || out->size + more > INT32_MAX - 8) return false;
    uint64_t capacity = Py_MAX(out->size + more + 8, Py_MIN(4 * out->capacity, (uint64_t)INT32_MAX));
    bool is_first = out->data == out->first;
    uint8_t *data = PyMem_Realloc(is_first ? NULL : out->data, (size_t)capacity);
    if (!data) return false;
    if (is_first) memcpy(data, out->first, (size_t)out->size);
    out->data = data;
    out->capacity = capacity;
    return true;
}

/* Takes the bytes from `tail` on off the end, and puts them in place of `size` bytes at `start`. */
Outcome patch(Output *out, uint64_t start, uint64_t size, uint64_t tail) {
    if (tail > out->size || start > tail || size > tail - start) return DECLINED;
    uint64_t new_size = out->size - tail, source = tail;
    if (new_size > size) { /* What moves up would run over the tail. */
        if (!reserve(out, new_size)) return DECLINED;
        memcpy(out->data + (source = out->size), out->data + tail, (size_t)new_size);
    }
    if (new_size != size)
        memmove(out->data + start + new_size, out->data + start + size, (size_t)(tail - start - size));
    memcpy(out->data + start, out->data + source, (size_t)new_size);
    out->size -= size;
    return DONE;
}
