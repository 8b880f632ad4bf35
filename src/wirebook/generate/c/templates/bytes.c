#define WB_TRY(call) \
    do { \
        proto_code wb_code = (call); \
        if (wb_code != PROTO_OK) { \
            return wb_code; \
        } \
    } while (0)

/* No buffer is taken to be larger, so that positions and counts fit an int32_t. */
#define WB_MAX_BUFFER {{ unit.max_buffer }}

static proto_bytes wb_bytes(const uint8_t *data, int32_t size)
{
    proto_bytes bytes = {data, (size_t)size};
    return bytes;
}

static bool wb_same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return a_size == b_size && (a_size == 0 || memcmp(a, b, a_size) == 0);
}

static bool wb_starts_with(proto_bytes bytes, proto_bytes start)
{
    return bytes.size >= start.size && wb_same_bytes(bytes.data, start.size, start.data, start.size);
}

static bool wb_ends_with(proto_bytes bytes, proto_bytes end)
{
    return bytes.size >= end.size && memcmp(bytes.data + (bytes.size - end.size), end.data, end.size) == 0;
}

/* The position of a pattern, at a multiple of `unit` from `start`, or -1. */
static int32_t wb_find(const uint8_t *data, int32_t start, int32_t stop, proto_bytes pattern, int32_t unit)
{
    for (int32_t at = start; at <= stop - (int32_t)pattern.size; at += unit) {
        if (data[at] == pattern.data[0] && memcmp(data + at, pattern.data, pattern.size) == 0) {
            return at;
        }
    }
    return -1;
}

static proto_bytes wb_before(proto_bytes bytes, proto_bytes pattern, int32_t unit)
{
    int32_t found = wb_find(bytes.data, 0, (int32_t)bytes.size, pattern, unit);
    return found < 0 ? bytes : wb_bytes(bytes.data, found);
}

/* A user's size or count. One that is too large for any buffer stays too large. */
static int32_t wb_count(size_t count)
{
    return count < {{ unit.max_count }}u ? (int32_t)count : {{ unit.max_count }};
}

static bool wb_contains(proto_bytes bytes, proto_bytes pattern, int32_t unit)
{
    return wb_find(bytes.data, 0, wb_count(bytes.size), pattern, unit) >= 0;
}

static void wb_xor(uint8_t *data, int32_t size, proto_bytes key)
{
    size_t turn = 0;
    for (int32_t i = 0; i < size; i++) {
        data[i] ^= key.data[turn];
        turn = turn + 1 < key.size ? turn + 1 : 0;
    }
}
