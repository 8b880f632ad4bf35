{# Joins one generated codec to driver.c. It answers each job with a line of JSON. #}
#include "{{ prefix }}.c"
#include "driver.h"

#include <math.h>

{% if unit.compresses %}
{% include "zlib.c" %}
{% endif %}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size)
{
    return a_size == b_size && (a_size == 0 || memcmp(a, b, a_size) == 0);
}

{{ equality }}

static void start(proto_codec *codec, const struct job *job, void *memory, size_t size)
{
    proto_init(codec, memory, size);
{% if unit.phases %}
    codec->client_phase = codec->server_phase = (proto_phase)job->phase;
{% endif %}
{% for name in unit.variables.values() %}
    codec->remembered.{{ name }} = job->variables[{{ loop.index0 }}];
{% endfor %}
{% if has_transports %}
    codec->transport = job->is_serial ? PROTO_OVER_SERIAL : PROTO_OVER_TCP;
{% endif %}
{% if unit.compresses %}
    codec->inflate = wb_zlib_inflate;
    codec->deflate = wb_zlib_deflate;
{% endif %}
    (void)job;
}

{% for side, values in sides.items() %}
static const proto_{{ side }}_message {{ side }}_values[] = { {{ values | join(",\n    ") }} };

static void encode_{{ side }}(proto_codec *codec, const struct job *job, const proto_{{ side }}_message *message)
{
    static uint8_t buffer[1 << 20];
    size_t size, ignored;
    proto_code (*encode)(proto_codec *, const proto_{{ side }}_message *, uint8_t *, size_t, size_t *) =
        {{ "job->verb == 'w' ? %s_%s_send : " % (prefix, side) if has_streams }}proto_{{ side }}_encode;
    proto_codec before = *codec;
    printf("\"written\": %d, \"bytes\": ", (int)encode(codec, message, buffer, sizeof buffer, &size));
    print_hex(buffer, size);
    for (size_t capacity = size > 40 ? size - 40 : 0; capacity < size; capacity++) {
        uint8_t *small = malloc(capacity);
        if (encode(&before, message, small, capacity, &ignored) != PROTO_ERROR_BUFFER_FULL) {
            abort();
        }
        free(small);
    }
    (void)job;
}

static void run_{{ side }}(const struct job *job)
{
    static uint8_t memory[1 << 22];
    const proto_{{ side }}_message *meant = &{{ side }}_values[job->value];
    proto_{{ side }}_message found;
    proto_codec codec;
    proto_code code;
    start(&codec, job, memory + 1, sizeof memory - 1);
    printf("{");
    if (job->verb == 'e' || job->verb == 'w') {
        encode_{{ side }}(&codec, job, meant);
    } else if (job->verb == 'd') {
        code = proto_{{ side }}_decode(&codec, job->data, job->size, &found);
        printf("\"code\": %d, \"offset\": %zu", (int)code, codec.offset);
        if (code == PROTO_OK) {
            printf(", \"kind\": %d, \"same\": %d, ", (int)found.kind, {{ same[side] }});
            encode_{{ side }}(&codec, job, &found);
        }
        /* With little memory it says so, or does the same. */
        for (size_t size = 0; size <= 64; size += 16) {
            void *little = malloc(size);
            start(&codec, job, little, size);
            proto_code again = proto_{{ side }}_decode(&codec, job->data, job->size, &found);
            if (again != code && again != PROTO_ERROR_NO_MEMORY) {
                abort();
            }
            free(little);
        }
#ifdef PROTO_{{ side | upper }}_MEMORY_SIZE
        size_t promised = PROTO_{{ side | upper }}_MEMORY_SIZE;
        start(&codec, job, memory + 1, promised < sizeof memory - 1 ? promised : sizeof memory - 1);
        if (proto_{{ side }}_decode(&codec, job->data, job->size, &found) != code) {
            abort();
        }
#endif
{% if has_streams %}
    } else {
        uint8_t *buffer = malloc(job->capacity);
        proto_receiver receiver;
        proto_receiver_init(&receiver, buffer, job->capacity);
        printf("\"frames\": [");
        for (size_t at = 0, count = 0; at < job->size || (job->is_closed && !receiver.is_idle);) {
            size_t size = job->size - at < job->step ? job->size - at : job->step;
            size_t taken = proto_receiver_feed(&receiver, job->data + at, size);
            if (size == 0) {
                proto_receiver_idle(&receiver);
            } else if (taken == 0) {
                abort();
            }
            at += taken;
            while ((code = proto_{{ side }}_receive(&codec, &receiver, &found)) != PROTO_INCOMPLETE) {
                printf("%s[%lu, %d, %zu, %d, ", count++ ? ", " : "", (unsigned long)receiver.skipped, (int)code,
                    code == PROTO_OK ? 0 : codec.offset, code == PROTO_OK ? (int)found.kind : 0);
                print_hex(receiver.frame.data, receiver.frame.size);
                printf("]");
            }
        }
        printf("], \"skipped\": %lu, \"left\": %zu", (unsigned long)receiver.skipped, receiver.stop - receiver.start);
        free(buffer);
{% endif %}
    }
    printf("}");
}

{% endfor %}
EXPORTED void run_{{ prefix }}(const struct job *job)
{
{% for side in sides %}
    if (job->is_server == {{ (side == "server") | int }}) {
        run_{{ side }}(job);
    }
{% endfor %}
    (void)job;
}
