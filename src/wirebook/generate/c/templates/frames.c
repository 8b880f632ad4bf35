{% set message_type = prefix ~ "_" ~ side.name ~ "_message" %}
{% set kind_type = prefix ~ "_" ~ side.name ~ "_kind" %}
{% set unknown = (prefix ~ "_" ~ side.name ~ "_unknown") | upper %}
static size_t wb_max_size_{{ side.name }}(const proto_codec *codec)
{
{% if "codec" not in side.present_max_size %}
    (void)codec;
{% endif %}
    return {{ side.present_max_size }};
}

static proto_code wb_read_{{ side.name }}(wb_reader *in, {{ kind_type }} kind, {{ message_type }} *message)
{
{% if not side.kinds %}
    (void)in;
{% endif %}
    message->kind = kind;
    switch (kind) {
{% for kind in side.kinds %}
    case {{ kind.constant }}:
        return {{ side.function(kind.plan.read) }}(in, &message->as.{{ kind.arm }});
{% endfor %}
    default:
        return PROTO_ERROR_NO_MESSAGE;
    }
}

static proto_code wb_scan_{{ side.name }}(wb_reader *in, {{ kind_type }} kind, int32_t *end)
{
{% if not side.kinds | selectattr("plan.scan") | list %}
    (void)in;
    (void)end;
{% endif %}
    switch (kind) {
{% for kind in side.kinds if kind.plan.scan %}
    case {{ kind.constant }}:
        return {{ side.function(kind.plan.scan) }}(in, 0, end);
{% endfor %}
    default:
        return PROTO_ERROR_NO_END;
    }
}

{% for phase in side.phases %}
{% set frame = phase.frame %}
/* The first message after `last` that claims this id{{ ", in " ~ phase.constant if phase.constant }}. */
static inline {{ kind_type }} wb_candidate_{{ phase.name }}(const proto_codec *codec, {{ phase.id_type }} id,
    {{ kind_type }} last)
{
{{ phase.candidates() }}
}

static proto_code wb_decode_{{ phase.name }}(wb_reader *in, {{ message_type }} *message)
{
    {{ phase.id_type }} id = 0;
{% if frame.read_id %}
    WB_TRY({{ side.function(frame.read_id) }}(in, &id));
{% endif %}
    {{ kind_type }} kind = wb_candidate_{{ phase.name }}(in->codec, id, {{ unknown }});
{% if frame.read_id %}
    if (kind == {{ unknown }}) {
        message->kind = kind;
        message->as.unknown.id = ({{ side.unknown_id_type }})id;
        message->as.unknown.frame = wb_bytes(in->data, in->size);
        return {{ side.function(frame.check_unknown) ~ "(in)" if frame.check_unknown else prefix | upper ~ "_OK" }};
    }
{% endif %}
{% if phase.has_rivals %}
    /* The first that fits wins. If none does, the error is that of the one that got furthest. */
    proto_code best = PROTO_ERROR_NO_MESSAGE;
    proto_bytes frame = wb_bytes(in->data, in->size);
    size_t furthest = 0;
    for (; kind != {{ unknown }}; kind = wb_candidate_{{ phase.name }}(in->codec, id, kind)) {
        proto_code code = wb_read_{{ side.name }}(in, kind, message);
        if (code == PROTO_OK || code == PROTO_ERROR_NO_MEMORY || code == PROTO_ERROR_NO_CALLBACK) {
            return code;
        }
        if (best == PROTO_ERROR_NO_MESSAGE || in->codec->offset > furthest) {
            best = code;
            furthest = in->codec->offset;
        }
        *in = wb_new_reader(in->codec, frame.data, frame.size);
    }
    in->codec->offset = furthest;
    return best;
{% else %}
    return wb_read_{{ side.name }}(in, kind, message);
{% endif %}
}

{% if frame.measure %}
static proto_code wb_end_{{ phase.name }}(wb_reader *in, {{ message_type }} *scratch)
{
    (void)scratch;
    return {{ side.function(frame.measure) }}(in, 0, &in->wanted);
}
{% elif frame.delimits_itself %}
/* A frame ends where the first of its candidates does that fits. */
static proto_code wb_end_{{ phase.name }}(wb_reader *in, {{ message_type }} *scratch)
{
    {{ phase.id_type }} id = 0;
{% if frame.scan_id %}
    WB_TRY({{ side.function(frame.scan_id) }}(in, 0, &id));
{% endif %}
    {{ kind_type }} kind = wb_candidate_{{ phase.name }}(in->codec, id, {{ unknown }});
{% if frame.scan_unknown %}
    if (kind == {{ unknown }}) {
        return {{ side.function(frame.scan_unknown) }}(in, 0, &in->wanted);
    }
{% endif %}
{% if phase.has_rivals %}
    proto_code code = PROTO_ERROR_NO_END;
    proto_bytes stream = wb_bytes(in->data, in->size);
    int32_t first_end = -1;
    for (; kind != {{ unknown }}; kind = wb_candidate_{{ phase.name }}(in->codec, id, kind)) {
        *in = wb_new_reader(in->codec, stream.data, stream.size);
        code = wb_scan_{{ side.name }}(in, kind, &in->wanted);
        if (code == PROTO_ERROR_NO_MEMORY || (code == PROTO_INCOMPLETE && in->wanted <= {{ phase.max_size }})) {
            return code;
        }
        if (code == PROTO_OK && in->wanted <= {{ phase.max_size }}) {
            /* A scan passes over text and checksums, which may be what tells rivals apart. */
            wb_reader whole = wb_new_reader(in->codec, in->data, (size_t)in->wanted);
            code = wb_read_{{ side.name }}(&whole, kind, scratch);
            if (code == PROTO_OK || code == PROTO_ERROR_NO_MEMORY || code == PROTO_ERROR_NO_CALLBACK) {
                return PROTO_OK;
            }
            first_end = first_end < 0 ? in->wanted : first_end;
        }
    }
    if (first_end >= 0) { /* The frame is bad, but the stream can go on. */
        in->wanted = first_end;
        return PROTO_OK;
    }
    return code;
{% else %}
    (void)scratch;
    return wb_scan_{{ side.name }}(in, kind, &in->wanted);
{% endif %}
}
{% else %}
static proto_code wb_end_{{ phase.name }}(wb_reader *in, {{ message_type }} *scratch)
{
    (void)in;
    (void)scratch;
    return PROTO_ERROR_NO_END;
}
{% endif %}

{% endfor %}
/* Sets `*size` to that of the frame that starts at `data`, or to the size to wait for. If the
 * frame is too large, it is the size that its header gives, or 0.
 */
static proto_code wb_find_end_{{ side.name }}(proto_codec *codec, const uint8_t *data, size_t left, size_t *size,
    {{ message_type }} *scratch)
{
    wb_reader in = wb_new_reader(codec, data, left);
    proto_code code = {{ side.call("wb_end_@(&in, scratch)") }};
    *size = (size_t)in.wanted;
    if ((code == PROTO_OK || code == PROTO_INCOMPLETE) && *size > wb_max_size_{{ side.name }}(codec)) {
        *size = 0;
        return PROTO_ERROR_FRAME_TOO_LARGE;
    }
    return code == PROTO_OK && *size == 0 ? PROTO_ERROR_NO_END : code;
}

proto_code proto_{{ side.name }}_decode(proto_codec *codec, const uint8_t *frame, size_t size,
    {{ message_type }} *message)
{
    wb_reader in = wb_new_reader(codec, frame, size);
    if (size > wb_max_size_{{ side.name }}(codec)) {
        return PROTO_ERROR_FRAME_TOO_LARGE;
    }
    return {{ side.call("wb_decode_@(&in, message)") }};
}

/* Only decoding some frames again shows that they say what was meant. That works in the memory
 * that is free, since the message may lie in the rest.
 */
static proto_code wb_prove_{{ side.name }}(const proto_codec *codec, const {{ message_type }} *message,
    const uint8_t *frame, size_t size)
{
    {{ message_type }} again;
    proto_codec other = *codec;
    other.memory = wb_free(codec);
    other.memory_size = wb_room(codec);
    proto_code code = proto_{{ side.name }}_decode(&other, frame, size, &again);
    if (code == PROTO_ERROR_NO_MEMORY || code == PROTO_ERROR_NO_CALLBACK) {
        return code;
    }
    if (code != PROTO_OK || again.kind != message->kind) {
        return PROTO_ERROR_AMBIGUOUS;
    }
    switch (again.kind) {
{% for kind in side.kinds if kind.is_as_meant %}
    case {{ kind.constant }}:
        return {{ kind.is_as_meant }} ? PROTO_OK : PROTO_ERROR_AMBIGUOUS;
{% endfor %}
    default:
        return PROTO_OK;
    }
}

/* On a stream, an earlier message of another size could take the frame's start. */
static proto_code wb_prove_end_{{ side.name }}(const proto_codec *codec, {{ kind_type }} kind,
    const uint8_t *frame, size_t size)
{
    {{ message_type }} scratch;
    proto_codec other = *codec;
    size_t end = 0;
    other.memory = wb_free(codec);
    other.memory_size = wb_room(codec);
    switch (kind) {
{% for kind in side.kinds if kind.is_as_meant and kind.plan.scan %}
    case {{ kind.constant }}:
{% endfor %}
        break;
    default:
        return PROTO_OK;
    }
    proto_code code = wb_find_end_{{ side.name }}(&other, frame, size, &end, &scratch);
    return code == PROTO_ERROR_NO_MEMORY || (code == PROTO_OK && end == size) ? code : PROTO_ERROR_AMBIGUOUS;
}

static proto_code wb_write_{{ side.name }}(wb_writer *out, const {{ message_type }} *message)
{
{% if not side.kinds %}
    (void)out;
{% elif side.kinds | selectattr("out_of_phase") | list %}
    const proto_codec *codec = out->codec;
{% endif %}
    switch (message->kind) {
{% for kind in side.kinds %}
    case {{ kind.constant }}:
{% if kind.out_of_phase %}
        if ({{ kind.out_of_phase }}) {
            return PROTO_ERROR_NOT_NOW;
        }
{% endif %}
{% set call = side.function(kind.plan.write) ~ "(out, &message->as." ~ kind.arm ~ ")" %}
{% if kind.is_as_meant %}
        WB_TRY({{ call }});
        if ((size_t)out->size > wb_max_size_{{ side.name }}(out->codec)) {
            return PROTO_ERROR_FRAME_TOO_LARGE;
        }
        return wb_prove_{{ side.name }}(out->codec, message, out->data, (size_t)out->size);
{% else %}
        return {{ call }};
{% endif %}
{% endfor %}
    default:
        return PROTO_ERROR_NO_MESSAGE;
    }
}

proto_code proto_{{ side.name }}_encode(proto_codec *codec, const {{ message_type }} *message,
    uint8_t *frame, size_t capacity, size_t *size)
{
    wb_writer out = {codec, frame, 0, capacity < WB_MAX_BUFFER ? (int32_t)capacity : WB_MAX_BUFFER, 0};
    proto_code code = wb_write_{{ side.name }}(&out, message);
    if (code == PROTO_OK && (size_t)out.size > wb_max_size_{{ side.name }}(codec)) {
        code = PROTO_ERROR_FRAME_TOO_LARGE;
    }
{% if side.proves_end and is_streamed %}
    if (code == PROTO_OK) {
        code = wb_prove_end_{{ side.name }}(codec, message->kind, frame, (size_t)out.size);
    }
{% endif %}
    codec->offset = (size_t)out.size;
    *size = code == PROTO_OK ? (size_t)out.size : 0;
    return code;
}

{% if side.changes_state %}
void proto_{{ side.name }}_follow(proto_codec *codec, const {{ message_type }} *message)
{
    switch (message->kind) {
{% for kind in side.kinds if kind.plan.next_state %}
    case {{ kind.constant }}:
        {{ side.function(kind.plan.next_state) }}(codec, &message->as.{{ kind.arm }});
        break;
{% endfor %}
    default:
        break;
    }
}
{% endif %}
