{{ title }}

#ifndef PROTO_WIREBOOK_H
#define PROTO_WIREBOOK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Messages ---- */

/* Decoded bytes and texts point into the frame. A text has no terminator: print it with "%.*s". */
typedef struct proto_bytes {
    const uint8_t *data;
    size_t size;
} proto_bytes;

typedef struct proto_text {
    const char *data;
    size_t size; /* In bytes. */
} proto_text;

{{ unit.public_types }}

/* ---- Sizes ---- */

{# PROTO_CLIENT_MAX_SIZE and PROTO_SERVER_MAX_SIZE are among these. #}
/* The most bytes that a frame can have: of any message that a side sends, and of each. */
{% for name, size in macros %}
#define {{ name }} {{ size }}
{% endfor %}
{% if has_streams %}

/* The most bytes that a frame of this size takes on a stream. */
#define PROTO_STREAM_SIZE(size) {{ stream_size }}
{% endif %}
{% for side in sides if memory[side.name] %}
{% if loop.first %}

/* With this much memory, decoding one of that side's frames never runs out of it. */
{% endif %}
#define PROTO_{{ side.name | upper }}_MEMORY_SIZE {{ memory[side.name] }}
{% endfor %}

/* ---- Errors ---- */

/* The names are those that Wirebook's Python and JavaScript give. */
typedef enum proto_code {
    PROTO_OK = 0,
{% for name in errors %}
    {{ name }} = {{ loop.index }},
{% endfor %}

    PROTO_INCOMPLETE = 100,          /* No error: more bytes must come. */
    PROTO_ERROR_NO_MEMORY = 101,     /* The codec's memory is too small. */
    PROTO_ERROR_BUFFER_FULL = 102,   /* The buffer is too small for the frame. */
    PROTO_ERROR_NO_CALLBACK = 103,   /* The codec has no `inflate` or no `deflate`. */
    PROTO_ERROR_BROKEN_STREAM = 104  /* No later frame can be found. */
} proto_code;

/* ---- Frames ---- */

{% if unit.phases %}
typedef enum proto_phase {
{% for constant in unit.phases.values() %}
    {{ constant }}{{ "" if loop.last else "," }}
{% endfor %}
} proto_phase;

{% endif %}
{% if envelopes | length > 1 %}
typedef enum proto_transport { PROTO_OVER_TCP, PROTO_OVER_SERIAL } proto_transport;

{% endif %}
{% if unit.compresses %}
/* Inflates or deflates all of `input`: one stream of RFC 1951 if `is_raw`, and else of RFC 1950.
 * Sets `*size` and returns PROTO_OK, or returns PROTO_ERROR_NO_MEMORY if the output would pass
 * `capacity`, or PROTO_ERROR_NOT_CODED.
 */
typedef proto_code proto_coder(void *user, bool is_raw, proto_bytes input, uint8_t *output,
    size_t capacity, size_t *size);

{% endif %}
/* All that the functions keep. Have one for each connection. */
typedef struct proto_codec {
    /* After an error: where in the frame it is. */
    size_t offset;
{% if unit.phases %}
    /* The phase in which each side sends. */
    proto_phase client_phase, server_phase;
{% endif %}
{% if variables %}
    struct {
{% for variable, type in variables %}
        {{ type }} {{ unit.variables[variable.name] }};
{% endfor %}
    } remembered;
{% endif %}
{% if envelopes | length > 1 %}
    /* It picks the envelope that frames have on a stream. TCP at first. */
    proto_transport transport;
{% endif %}
{% if unit.compresses %}
    /* Set these if frames may be compressed. */
    proto_coder *inflate, *deflate;
    void *user;
{% endif %}
    /* Private. The memory is free from `low` to `high`. */
    uint8_t *memory;
    size_t memory_size, low, high;
} proto_codec;

/* Starts a connection. The memory is for the lists of one decoded message, and may be NULL. */
void proto_init(proto_codec *codec, void *memory, size_t size);
{% for side in sides %}

/* Decodes one whole frame that the {{ side.name }} has sent. The message points into the frame and into
 * the codec's memory, which the next decoding uses again.
 */
proto_code proto_{{ side.name }}_decode(proto_codec *codec, const uint8_t *frame, size_t size,
    proto_{{ side.name }}_message *message);

/* Encodes one whole frame for the {{ side.name }} to send, and sets `*size`. */
proto_code proto_{{ side.name }}_encode(proto_codec *codec, const proto_{{ side.name }}_message *message,
    uint8_t *frame, size_t capacity, size_t *size);
{% if side.changes_state %}

/* Changes the connection's state, once the message has been decoded, or encoded and sent. */
void proto_{{ side.name }}_follow(proto_codec *codec, const proto_{{ side.name }}_message *message);
{% endif %}
{% endfor %}
{% if plan.transform %}

/* Connections of this protocol transform their bytes. These functions work on plain frames. */
{% endif %}
{% if has_streams %}

/* ---- Streams ---- */

/* Finds the frames in the bytes that come from one side. */
typedef struct proto_receiver {
    /* The bytes of the latest frame, good or bad, without its envelope. */
    proto_bytes frame;
    /* How many bytes have been noise. It wraps around. */
    uint32_t skipped;
    /* Private. The bytes from `start` to `stop` have been neither read nor skipped. */
    uint8_t *buffer;
    size_t capacity, start, stop, wanted, searched, excess, debt, overlap, put_back;
    bool is_lost, is_idle;
} proto_receiver;

/* The buffer must hold PROTO_STREAM_SIZE of the greatest frame. With twice that, a good frame is
 * also found where it starts inside a damaged one.
 */
void proto_receiver_init(proto_receiver *receiver, uint8_t *buffer, size_t capacity);

/* Takes as many of the bytes as it has room for, and says how many. Receiving makes room. */
size_t proto_receiver_feed(proto_receiver *receiver, const uint8_t *bytes, size_t size);

/* Says that the line has gone quiet, or has closed. Until more bytes are fed, receiving does not
 * wait for the rest of a frame, but looks past it.
 */
void proto_receiver_idle(proto_receiver *receiver);
{% for side in sides %}

/* Gives the next of the {{ side.name }}'s messages, or the error of a bad frame. Call it until it returns
 * PROTO_INCOMPLETE. The message is good until the next call, or until more bytes are fed.
{% if side.changes_state %}
 * It also changes the connection's state.
{% endif %}
 */
proto_code proto_{{ side.name }}_receive(proto_codec *codec, proto_receiver *receiver,
    proto_{{ side.name }}_message *message);

/* Encodes a message as the bytes to put on a stream{{ ", and changes the connection's state" if side.changes_state }}. */
proto_code proto_{{ side.name }}_send(proto_codec *codec, const proto_{{ side.name }}_message *message,
    uint8_t *bytes, size_t capacity, size_t *size);
{% endfor %}
{% endif %}

#ifdef __cplusplus
}
#endif

#endif
