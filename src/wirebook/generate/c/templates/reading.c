typedef struct {
    proto_codec *codec;
    const uint8_t *data;
    int32_t size;
    int32_t wanted; /* On a stream: the size to wait for. */
{% if unit.has_views %}
    int32_t first, last; /* The offsets in the frame that `data` stands for. */
{% endif %}
} wb_reader;

/* It frees the codec's memory. */
static wb_reader wb_new_reader(proto_codec *codec, const uint8_t *data, size_t size)
{
    wb_reader in = {codec, data, size < WB_MAX_BUFFER ? (int32_t)size : WB_MAX_BUFFER, 0{{ ", 0, INT32_MAX" if unit.has_views }}};
    codec->offset = codec->low = 0;
    codec->high = codec->memory_size;
    return in;
}

{% if unit.has_views %}
static int32_t wb_offset(const wb_reader *in, int32_t at)
{
    return at < in->last - in->first ? in->first + at : in->last;
}

#define WB_FAIL(in, code, at) ((in)->codec->offset = (size_t)wb_offset(in, at), (code))

/* Goes on in the plain form of the bytes from `start` to `stop`. */
static const uint8_t *wb_enter(wb_reader *in, proto_bytes plain, int32_t start, int32_t stop, bool is_aligned)
{
    int32_t first = wb_offset(in, start);
    in->last = is_aligned ? wb_offset(in, stop) : first;
    in->first = first;
    in->size = (int32_t)plain.size;
    return in->data = plain.data;
}
{% else %}
#define WB_FAIL(in, code, at) ((in)->codec->offset = (size_t)(at), (code))
{% endif %}

/* Where the first member starts that passes `end`. `sizes` has those of all but the last. */
static int32_t wb_first_cut(int32_t at, int32_t end, const char *sizes)
{
    for (; *sizes != 0 && at + (uint8_t)*sizes <= end; sizes++) {
        at += (uint8_t)*sizes;
    }
    return at;
}

#define WB_WAIT(in, size) ((in)->wanted = (size), PROTO_INCOMPLETE)

#define WB_TOO_LARGE(in, size) ((in)->wanted = (size), PROTO_ERROR_FRAME_TOO_LARGE)

{% for bits in [32, 64] %}
/* Unsigned LEB128. It moves `*at` on. On a stream, `end` is -1. */
static proto_code wb_load_varint{{ bits }}(wb_reader *in, int32_t *at, int32_t end, int bits, uint{{ bits }}_t *value)
{
    int32_t next = *at;
    for (int shift = 0; shift < bits; shift += 7) {
        if (next >= (end < 0 ? in->size : end)) {
            return end < 0 ? WB_WAIT(in, next + 1) : WB_FAIL(in, PROTO_ERROR_VARINT_CUT, *at);
        }
        uint8_t byte = in->data[next++];
        *value |= (uint{{ bits }}_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            if (bits - shift < 7 && byte >> (bits - shift) != 0) {
                break;
            }
            *at = next;
            return PROTO_OK;
        }
    }
    return WB_FAIL(in, PROTO_ERROR_VARINT_TOO_LONG, *at);
}

{% endfor %}
static proto_code wb_unmask(wb_reader *in, proto_bytes *bytes, proto_bytes key)
{
    if (bytes->size > wb_room(in->codec)) {
        return PROTO_ERROR_NO_MEMORY;
    }
    uint8_t *plain = memcpy(wb_take(in->codec, bytes->size), bytes->data, bytes->size);
    wb_xor(plain, (int32_t)bytes->size, key);
    bytes->data = plain;
    return PROTO_OK;
}

static proto_code wb_add_zeros(wb_reader *in, proto_bytes *bytes, int32_t size)
{
    if (bytes->size < (size_t)size) {
        if ((size_t)size > wb_room(in->codec)) {
            return PROTO_ERROR_NO_MEMORY;
        }
        uint8_t *plain = memset(wb_take(in->codec, (size_t)size), 0, (size_t)size);
        *bytes = wb_bytes(memcpy(plain, bytes->data, bytes->size), size);
    }
    return PROTO_OK;
}

static proto_code wb_inflate(wb_reader *in, proto_bytes *bytes, bool is_raw, int32_t most, int32_t at)
{
    proto_codec *codec = in->codec;
    size_t limit = (size_t)(most < WB_MAX_BUFFER ? most : WB_MAX_BUFFER), size = 0;
    size_t capacity = wb_room(codec) < limit ? wb_room(codec) : limit;
    if (codec->inflate == NULL) {
        return WB_FAIL(in, PROTO_ERROR_NO_CALLBACK, at);
    }
    proto_code code = codec->inflate(codec->user, is_raw, *bytes, wb_free(codec), capacity, &size);
    if (code != PROTO_OK) {
        bool is_too_far = code == PROTO_ERROR_NO_MEMORY && capacity == limit;
        return WB_FAIL(in, is_too_far ? PROTO_ERROR_INFLATES_TOO_FAR : code, at);
    }
    *bytes = wb_bytes(wb_keep(codec, wb_free(codec), size), (int32_t)size);
    return PROTO_OK;
}
