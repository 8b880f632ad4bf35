{# A template, which c_fuzz.py fills in. An input is a protocol's number, two sizes and the bytes. #}
#include <assert.h>
#include <stdlib.h>
#include <string.h>

{% for prefix in has_streams %}
#include "{{ prefix }}.h"

{% for side in ["client", "server"] %}
static void fuzz_proto_{{ side }}(const uint8_t *data, size_t size, uint8_t *memory, size_t room, size_t capacity)
{
    static uint8_t plain[1 << 16], again[1 << 16];
    proto_codec codec;
    proto_{{ side }}_message message;
    size_t plain_size, again_size;
    proto_init(&codec, memory, room);
    if (proto_{{ side }}_decode(&codec, data, size, &message) != PROTO_OK) {
        assert(codec.offset <= size);
    } else if (proto_{{ side }}_encode(&codec, &message, plain, sizeof plain, &plain_size) == PROTO_OK) {
        proto_code code = proto_{{ side }}_decode(&codec, plain, plain_size, &message);
        assert(code == PROTO_OK || code == PROTO_ERROR_NO_MEMORY);
        code = code ? code : proto_{{ side }}_encode(&codec, &message, again, sizeof again, &again_size);
        assert(code == PROTO_ERROR_NO_MEMORY || (code == PROTO_OK && again_size == plain_size));
        assert(code != PROTO_OK || memcmp(plain, again, plain_size) == 0);
    }
{% if has_streams[prefix] %}
    uint8_t *buffer = malloc(capacity), *output = malloc(capacity);
    proto_receiver receiver;
    proto_receiver_init(&receiver, buffer, capacity);
    for (size_t at = 0, taken; at < size; at += taken) {
        taken = proto_receiver_feed(&receiver, data + at, size - at < 3 ? size - at : 3);
        assert(taken > 0);
        if (data[at] == 0x77 || at + taken == size) {
            proto_receiver_idle(&receiver);
        }
        for (proto_code code; (code = proto_{{ side }}_receive(&codec, &receiver, &message)) != PROTO_INCOMPLETE;) {
            proto_codec sender = codec;
            if (code == PROTO_OK) {
                proto_{{ side }}_send(&sender, &message, output, capacity - data[at] % 8, &again_size);
            }
        }
    }
    assert(receiver.start == receiver.stop);
    free(buffer);
    free(output);
{% endif %}
    (void)capacity;
}

{% endfor %}
{% endfor %}
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static void (*const targets[])(const uint8_t *, size_t, uint8_t *, size_t, size_t) = {
{% for prefix in has_streams %}
        fuzz_proto_client, fuzz_proto_server,
{% endfor %}
    };
    if (size >= 3) {
        size_t room = (size_t)data[1] * data[1];
        uint8_t *memory = malloc(room);
        targets[data[0] % (sizeof targets / sizeof *targets)](data + 3, size - 3, memory, room, 8u + data[2]);
        free(memory);
    }
    return 0;
}
