#include <zlib.h>

static proto_code wb_zlib_result(const z_stream *stream, int status, size_t *size)
{
    *size = stream->total_out;
    if (status == Z_STREAM_END && stream->avail_in == 0) {
        return PROTO_OK;
    }
    return status == Z_BUF_ERROR && stream->avail_out == 0 ? PROTO_ERROR_NO_MEMORY : PROTO_ERROR_NOT_CODED;
}

{% for verb in ["inflate", "deflate"] %}
static proto_code wb_zlib_{{ verb }}(void *user, bool is_raw, proto_bytes input, uint8_t *output,
    size_t capacity, size_t *size)
{
    z_stream stream = {.next_in = (Bytef *)(uintptr_t)input.data, .avail_in = (uInt)input.size,
        .next_out = output, .avail_out = (uInt)capacity};
    (void)user;
{% if verb == "inflate" %}
    if (inflateInit2(&stream, is_raw ? -15 : 15) != Z_OK) {
{% else %}
    if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, is_raw ? -15 : 15, 8, 0) != Z_OK) {
{% endif %}
        return PROTO_ERROR_NO_MEMORY;
    }
    int status = {{ verb }}(&stream, Z_FINISH);
    {{ verb }}End(&stream);
    return wb_zlib_result(&stream, status == Z_OK ? Z_BUF_ERROR : status, size);
}

{% endfor %}
