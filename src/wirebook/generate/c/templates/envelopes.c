{% for transport, envelope in envelopes.items() if envelope and envelope.end is defined %}
{% set suffix = "_" ~ transport if transport else "" %}
{% set stuffing = envelope.stuffing %}
{% set lead = 0 if envelope.start is none else 1 %}
{% set has_start = lead and envelope.start != envelope.end %}
{% set end = "0x%02x" % envelope.end %}
{% if stuffing and stuffing.escape is defined %}
/* What follows the escape in place of this byte, or -1 if it stands for itself. */
static int wb_escaped{{ suffix }}(uint8_t byte)
{
    switch (byte) {
{% for byte in stuffing.special %}
    case {{ "0x%02x" % byte }}:
        return {{ "0x%02x" % stuffing.codes[loop.index0] }};
{% endfor %}
    default:
        return -1;
    }
}

static bool wb_unstuff{{ suffix }}(uint8_t *data, size_t *size)
{
    size_t to = 0;
    for (size_t from = 0; from < *size; to++) {
        uint8_t byte = data[from++];
        if (byte == {{ "0x%02x" % stuffing.escape }}) {
            if (from == *size) {
                return false;
            }
            switch (byte = data[from++]) {
{% for code in stuffing.codes %}
            case {{ "0x%02x" % code }}:
                byte = {{ "0x%02x" % stuffing.special[loop.index0] }};
                break;
{% endfor %}
            default:
                {{ "return false" if stuffing.xor is none else "byte ^= 0x%02x" % stuffing.xor }};
            }
        }
        data[to] = byte;
    }
    *size = to;
    return true;
}

/* In place, from the last byte back. */
static bool wb_stuff{{ suffix }}(uint8_t *data, size_t capacity, size_t *size)
{
    size_t from = *size;
    for (size_t i = 0; i < from; i++) {
        *size += wb_escaped{{ suffix }}(data[i]) >= 0;
    }
    for (size_t to = *size; to <= capacity && to > from;) {
        int code = wb_escaped{{ suffix }}(data[--from]);
        data[--to] = code < 0 ? data[from] : (uint8_t)code;
        if (code >= 0) {
            data[--to] = {{ "0x%02x" % stuffing.escape }};
        }
    }
    return *size <= capacity;
}
{% elif stuffing %}
/* COBS: `03 11 22 02 33` is `11 22 00 33`. */
static bool wb_unstuff{{ suffix }}(uint8_t *data, size_t *size)
{
    size_t to = 0;
    for (size_t from = 0; from < *size;) {
        size_t code = data[from];
        if (code == 0 || code > *size - from) {
            return false;
        }
        memmove(data + to, data + from + 1, code - 1);
        to += code - 1;
        from += code;
        if (code < 255 && from < *size) {
            data[to++] = 0;
        }
    }
    *size = to;
    return true;
}

/* In place: the frame first moves up by the most that it can grow. */
static bool wb_stuff{{ suffix }}(uint8_t *data, size_t capacity, size_t *size)
{
    size_t from = 1, code_at = 0, to = 1;
    for (size_t rest = *size; rest >= 254; rest -= 254) {
        from++;
    }
    size_t stop = from + *size;
    if (stop > capacity) {
        return false;
    }
    memmove(data + from, data, *size);
    while (from < stop) {
        uint8_t byte = data[from++];
        if (byte != 0) {
            data[to++] = byte;
        }
        if (byte == 0 || (to - code_at == 255 && from < stop)) {
            data[code_at] = (uint8_t)(to - code_at);
            code_at = to++;
        }
    }
    data[code_at] = (uint8_t)(to - code_at);
    *size = to;
    return true;
}
{% endif %}

/* Looks for the next frame between delimiters. While it `is_lost`, all up to the next is noise. */
static bool wb_unwrap{{ suffix }}(proto_receiver *receiver, size_t max_size)
{
    while (receiver->searched < wb_left(receiver)) {
        uint8_t *data = wb_front(receiver), byte = data[receiver->searched++];
{% if has_start %}
        if (byte == {{ "0x%02x" % envelope.start }}) {
            wb_skip(receiver, receiver->searched - 1);
            receiver->searched = 1;
            receiver->is_lost = false;
        }
{% endif %}
        if (byte != {{ end }}) {
            continue;
        }
        bool is_noise = receiver->is_lost{{ " || *data++ != 0x%02x" % envelope.start if has_start }};
        size_t whole = receiver->searched, size = is_noise ? 0 : whole - {{ 2 if has_start else 1 }};
        receiver->is_lost = false;
        if (!is_noise && size == 0) {
            wb_drop(receiver, whole);
        } else if (is_noise || {{ "!wb_unstuff%s(data, &size) || " % suffix if stuffing }}size > max_size) {
            wb_skip(receiver, whole);
        } else {
            receiver->frame = wb_bytes(data, (int32_t)size);
            wb_drop(receiver, whole);
            return true;
        }
    }
    if (!wb_waits(receiver, wb_left(receiver) + 1)) {
        wb_skip(receiver, wb_left(receiver));
        receiver->is_lost = !receiver->is_idle;
    }
    return false;
}

/* The frame lies at the start of the bytes. */
static proto_code wb_wrap{{ suffix }}(uint8_t *bytes, size_t capacity, size_t *size)
{
{% if stuffing %}
    if (!wb_stuff{{ suffix }}(bytes, capacity, size)) {
        return PROTO_ERROR_BUFFER_FULL;
    }
{% endif %}
    for (size_t i = 0; i < *size; i++) {
        if (bytes[i] == {{ end }}{{ " || bytes[i] == 0x%02x" % envelope.start if has_start }}) {
            return PROTO_ERROR_INVALID; /* A reader would cut the frame here. */
        }
    }
    if (*size == 0 || capacity - *size < {{ lead + 1 }}) {
        return *size == 0 ? PROTO_ERROR_INVALID : PROTO_ERROR_BUFFER_FULL;
    }
{% if lead %}
    memmove(bytes + 1, bytes, (*size)++);
    bytes[0] = {{ "0x%02x" % envelope.start }};
{% endif %}
    bytes[(*size)++] = {{ end }};
    return PROTO_OK;
}

{% endfor %}
{% for transport, envelope in envelopes.items() if envelope and envelope.size is defined %}
{% set suffix = "_" ~ transport if transport else "" %}
{% set size = envelope.size %}
/* Reads the size before a frame, and counts those bytes too. */
static proto_code wb_prefix{{ suffix }}(const uint8_t *data, size_t left, size_t max_size, size_t *size)
{
    *size = 0;
    for (size_t i = 0; i < {{ size }} && left >= {{ size }} && *size <= WB_MAX_BUFFER; i++) {
        *size = *size > WB_MAX_BUFFER >> 8 ? WB_MAX_BUFFER + 1 : *size << 8 | data[{{ "i" if envelope.order == "big" else "%d - i" % (size - 1) }}];
    }
    *size += {{ size }};
    return left < {{ size }} ? PROTO_INCOMPLETE : *size - {{ size }} > max_size ? PROTO_ERROR_FRAME_TOO_LARGE : PROTO_OK;
}

/* The frame lies at the start of the bytes. */
static proto_code wb_wrap{{ suffix }}(uint8_t *bytes, size_t capacity, size_t *size)
{
    size_t rest = *size;
    if (capacity - *size < {{ size }}) {
        return PROTO_ERROR_BUFFER_FULL;
    }
    memmove(bytes + {{ size }}, bytes, *size);
    for (size_t i = 0; i < {{ size }}; i++, rest >>= 8) {
        bytes[{{ "i" if envelope.order == "little" else "%d - i" % (size - 1) }}] = (uint8_t)rest;
    }
    *size += {{ size }};
    return rest == 0 ? PROTO_OK : PROTO_ERROR_FRAME_TOO_LARGE;
}

{% endfor %}
