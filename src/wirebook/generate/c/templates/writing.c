typedef struct {
    proto_codec *codec;
    uint8_t *data;
    int32_t size, capacity;
    size_t notes; /* How many wb_places lie at the start of the codec's free memory. */
} wb_writer;

static bool wb_fits(const wb_writer *out, size_t size)
{
    return size <= (size_t)(out->capacity - out->size);
}

static inline bool wb_fits_items(const wb_writer *out, int32_t count, int32_t bits)
{
    return count <= (out->capacity - out->size) * 8 / bits;
}

/* Gives the place for that many bytes, which must fit. */
static uint8_t *wb_advance(wb_writer *out, size_t size)
{
    uint8_t *at = out->data + out->size;
    out->size += (int32_t)size;
    return at;
}

static inline proto_code wb_put(wb_writer *out, proto_bytes bytes)
{
    if (!wb_fits(out, bytes.size)) {
        return PROTO_ERROR_BUFFER_FULL;
    }
    if (bytes.size > 0) {
        memcpy(wb_advance(out, bytes.size), bytes.data, bytes.size);
    }
    return PROTO_OK;
}

static proto_code wb_fill(wb_writer *out, proto_bytes pattern, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        WB_TRY(wb_put(out, pattern));
    }
    return PROTO_OK;
}

static void wb_store_padded(uint8_t *at, size_t size, proto_bytes bytes)
{
    memset(at, 0, size);
    if (bytes.size > 0) {
        memcpy(at, bytes.data, bytes.size);
    }
}

{% for bits in [32, 64] %}
static proto_code wb_put_varint{{ bits }}(wb_writer *out, uint{{ bits }}_t value)
{
    do {
        if (!wb_fits(out, 1)) {
            return PROTO_ERROR_BUFFER_FULL;
        }
        *wb_advance(out, 1) = (uint8_t)(value > 0x7f ? value | 0x80 : value);
        value >>= 7;
    } while (value != 0);
    return PROTO_OK;
}

{% endfor %}
static void wb_remove(wb_writer *out, int32_t at, int32_t size)
{
    memmove(out->data + at, out->data + at + size, (size_t)(out->size - at - size));
    out->size -= size;
}

/* Moves the last few bytes, which start at `from`, back to `to`. Those between move up. */
static void wb_move_back(wb_writer *out, int32_t from, int32_t to)
{
    for (; from < out->size; from++, to++) {
        uint8_t byte = out->data[from];
        memmove(out->data + to + 1, out->data + to, (size_t)(from - to));
        out->data[to] = byte;
    }
}

static void wb_cut_zeros(wb_writer *out, int32_t start)
{
    while (out->size > start + 1 && out->data[out->size - 1] == 0) {
        out->size--;
    }
}

/* Bytes of the frame that a pointer may lead to, and the position of what follows them. */
typedef struct {
    int32_t start, size, link;
} wb_place;

/* It bounds the time that looking for a place takes. */
#define WB_MAX_NOTES 1024

/* Without memory for it a place is forgotten, and the frame is only longer. */
static void wb_note(wb_writer *out, int32_t start, int32_t stop, int32_t link)
{
    wb_place *places = wb_free(out->codec), place = {start, stop - start, link};
    if (out->notes < WB_MAX_NOTES && (out->notes + 1) * sizeof place <= wb_room(out->codec)) {
        places[out->notes++] = place;
    }
}

static int32_t wb_recall(const wb_writer *out, proto_bytes bytes, int32_t link)
{
    const wb_place *place = wb_free(out->codec);
    for (size_t i = 0; i < out->notes; i++, place++) {
        const uint8_t *data = out->data + place->start;
        if (place->link == link && wb_same_bytes(data, (size_t)place->size, bytes.data, bytes.size)) {
            return place->start;
        }
    }
    return -1;
}

/* The plain bytes go to the codec's free memory, and their compressed form takes their place. */
static proto_code wb_deflate(wb_writer *out, int32_t start, bool is_raw)
{
    proto_codec *codec = out->codec;
    size_t noted = out->notes * sizeof(wb_place), size = 0;
    uint8_t *copy = (uint8_t *)wb_free(codec) + noted;
    proto_bytes plain = wb_bytes(copy, out->size - start);
    if (codec->deflate == NULL) {
        return PROTO_ERROR_NO_CALLBACK;
    }
    if (plain.size > wb_room(codec) - noted) {
        return PROTO_ERROR_NO_MEMORY;
    }
    memcpy(copy, out->data + start, plain.size);
    size_t capacity = (size_t)(out->capacity - start);
    proto_code code = codec->deflate(codec->user, is_raw, plain, out->data + start, capacity, &size);
    out->size = start + (code == PROTO_OK ? (int32_t)size : 0);
    return code == PROTO_ERROR_NO_MEMORY ? PROTO_ERROR_BUFFER_FULL : code;
}
