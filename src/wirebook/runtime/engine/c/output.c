/* The buffer that a run writes. */
#include "inline.h"

/* With room for `more` bytes and 8 to spare, or else with no capacity. No frame comes near the limit. */
Buffer grown(Store *store, Buffer buffer, uint64_t more) {
    bool may_grow = buffer.capacity && more <= INT32_MAX && buffer.size + more <= INT32_MAX - 8;
    uint64_t capacity = Py_MAX(buffer.size + more + 8, Py_MIN(4 * buffer.capacity, (uint64_t)INT32_MAX));
    uint8_t *data = may_grow ? PyMem_Realloc(store->heap, (size_t)capacity) : NULL;
    if (!data) return (Buffer){buffer.data, buffer.size, 0};
    if (buffer.data == store->first) memcpy(data, store->first, (size_t)buffer.size);
    return (Buffer){store->heap = data, buffer.size, capacity};
}

/* Takes the bytes from `tail` on off the end, and puts them in place of `size` bytes at `start`.
 * There must be room for a second copy of them. */
void patch(Buffer buffer, uint64_t start, uint64_t size, uint64_t tail) {
    uint8_t *data = buffer.data;
    size_t new_size = (size_t)(buffer.size - tail);
    if (new_size != size) {
        memcpy(data + buffer.size, data + tail, new_size); /* What moves up would run over the tail. */
        memmove(data + start + new_size, data + start + size, (size_t)(tail - start - size));
    }
    memcpy(data + start, data + (new_size == size ? tail : buffer.size), new_size);
}
