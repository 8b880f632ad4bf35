{# The search follows the rules of `runtime.framing.Resync`. The caller's `idle` stands for rule 5. #}
{% set message_type = prefix ~ "_" ~ side.name ~ "_message" %}
{% set unknown = (prefix ~ "_" ~ side.name ~ "_unknown") | upper %}
{% set counts_debt = side.max_size > limits.SMALL_FRAME %}
{% set only_searches = side.phases | selectattr("frame.resync") | rejectattr("frame.resync.is_reliable") | list | length == side.phases | length %}
static int wb_rules_{{ side.name }}(const proto_codec *codec)
{
{% if "codec" not in side.present_rules %}
    (void)codec;
{% endif %}
    return {{ side.present_rules }};
}

{% for phase in side.phases %}
/* Whether a frame may start here. */
static proto_code wb_sync_{{ phase.name }}(const uint8_t *data, size_t left)
{
{% if phase.sync | length > 1 %}
    bool may_come = false;
    proto_code code;
{% for pattern in phase.sync %}
    if ((code = wb_match(data, left, {{ pattern }})) == PROTO_OK) {
        return code;
    }
    may_come = may_come || code == PROTO_INCOMPLETE;
{% endfor %}
    return may_come ? PROTO_INCOMPLETE : code;
{% elif phase.sync %}
    return wb_match(data, left, {{ phase.sync[0] }});
{% else %}
    (void)data;
    (void)left;
    return PROTO_OK;
{% endif %}
}

{% endfor %}
/* Decodes the candidate that starts `at` bytes from the front. Its size is 0 if it has no end. */
static proto_code wb_try_{{ side.name }}(proto_codec *codec, proto_receiver *receiver, size_t at, size_t *size,
    {{ message_type }} *message)
{
    const uint8_t *data = wb_front(receiver) + at;
    size_t left = wb_left(receiver) - at, end = left + 1;
    proto_code code = {{ side.call("wb_sync_@(data, left)") }};
    *size = 0;
    if (code == PROTO_OK) {
        code = wb_find_end_{{ side.name }}(codec, data, left, &end, message);
{% if counts_debt %}
        /* After much work in vain only small frames are tried, so that the time stays linear. */
        receiver->debt += codec->offset;
        if (receiver->debt / {{ limits.MAX_DEBT_IN_FRAMES }} > wb_max_size_{{ side.name }}(codec) && end > {{ limits.SMALL_FRAME }}) {
            return PROTO_ERROR_FRAME_TOO_LARGE;
        }
{% endif %}
    }
    if (code == PROTO_INCOMPLETE || (code == PROTO_OK && end > left)) {
        return wb_waits(receiver, at + end) ? PROTO_INCOMPLETE : PROTO_ERROR_CUT_SHORT;
    }
    if (code == PROTO_OK) {
        code = proto_{{ side.name }}_decode(codec, data, *size = end, message);
{% if counts_debt %}
        receiver->debt += code == PROTO_OK ? 0 : end;
{% endif %}
    }
    return code;
}

static bool wb_is_good_{{ side.name }}(const proto_codec *codec, proto_code code, const {{ message_type }} *message)
{
    return code == PROTO_OK
        && (message->kind != {{ unknown }} || (wb_rules_{{ side.name }}(codec) & WB_CHECKS_UNKNOWN) != 0);
}

/* Whether a candidate that is not good may still be a frame. While the receiver is lost, the next
 * frame's pattern must follow it, or nothing.
 */
static proto_code wb_doubt_{{ side.name }}(const proto_codec *codec, proto_receiver *receiver, size_t size)
{
    const uint8_t *data = wb_front(receiver) + size;
    size_t left = wb_left(receiver) - size;
    bool has_sync = (wb_rules_{{ side.name }}(codec) & WB_HAS_SYNC) != 0;
    if (size == 0 || receiver->put_back > 0 || (receiver->is_lost && !has_sync)) {
        return PROTO_ERROR_NO_END;
    }
    proto_code code = !receiver->is_lost ? PROTO_OK : {{ side.call("wb_sync_@(data, left)") }};
    if (code == PROTO_INCOMPLETE && !wb_waits(receiver, size + left + 1)) {
        return left == 0 ? PROTO_OK : PROTO_ERROR_NO_END;
    }
    return code;
}

/* Finds the next frame among noise. A doubtful one is taken only if no good one starts inside it. */
static proto_code wb_search_{{ side.name }}(proto_codec *codec, proto_receiver *receiver, {{ message_type }} *message)
{
    for (; wb_left(receiver) > 0; wb_move_on(receiver)) {
        size_t size, inner_size;
        proto_code code = wb_try_{{ side.name }}(codec, receiver, 0, &size, message);
        if (!wb_is_good_{{ side.name }}(codec, code, message)) {
            code = code == PROTO_INCOMPLETE ? code : wb_doubt_{{ side.name }}(codec, receiver, size);
            if (code == PROTO_INCOMPLETE) {
                return code;
            }
            if (code != PROTO_OK) {
                continue;
            }
            for (size_t at = receiver->searched + 1; at < size; receiver->searched = at++) {
                code = wb_try_{{ side.name }}(codec, receiver, at, &inner_size, message);
                if (code == PROTO_INCOMPLETE) {
                    return code;
                }
                if (wb_is_good_{{ side.name }}(codec, code, message)) {
                    wb_skip(receiver, at);
                    size = inner_size;
                    break;
                }
            }
            code = proto_{{ side.name }}_decode(codec, wb_front(receiver), size, message);
        }
        receiver->frame = wb_bytes(wb_front(receiver), (int32_t)size);
        receiver->is_lost = code != PROTO_OK && (wb_rules_{{ side.name }}(codec) & WB_IS_RELIABLE) == 0;
        wb_drop(receiver, size);
{% if side.present_overlap != "0" %}
        if (wb_is_good_{{ side.name }}(codec, code, message)) {
            size_t overlap = {{ side.present_overlap }};
            receiver->overlap = overlap < size ? overlap : size - 1;
        }
{% endif %}
        return code;
    }
    return PROTO_INCOMPLETE;
}

{% for transport, envelope in envelopes.items() %}
{% set suffix = "_" ~ transport if transport else "" %}
{% set lead = envelope.size if envelope and envelope.size is defined else 0 %}
{% set searches = side.resyncs and not envelope %}
static proto_code wb_next_{{ side.name }}{{ suffix }}(proto_codec *codec, proto_receiver *receiver, {{ message_type }} *message)
{
{% if envelope and not lead %}
    if (!wb_unwrap{{ suffix }}(receiver, wb_max_size_{{ side.name }}(codec))) {
        return PROTO_INCOMPLETE;
    }
    return proto_{{ side.name }}_decode(codec, receiver->frame.data, receiver->frame.size, message);
{% elif searches and only_searches %}
    return wb_search_{{ side.name }}(codec, receiver, message);
{% else %}
    size_t size = receiver->excess < wb_left(receiver) ? receiver->excess : wb_left(receiver);
    size_t most = wb_max_size_{{ side.name }}(codec){{ " + %d" % lead if lead }};
    receiver->excess -= size;
    wb_drop(receiver, size);
{% if searches %}
    int rules = wb_rules_{{ side.name }}(codec);
    if (rules != 0 && (receiver->is_lost || (rules & WB_IS_RELIABLE) == 0)) {
        return wb_search_{{ side.name }}(codec, receiver, message);
    }
{% endif %}
    const uint8_t *data = wb_front(receiver);
    size_t left = wb_left(receiver);
    proto_code code = PROTO_INCOMPLETE;
    size = 1;
    if (left > 0 && !receiver->is_lost) {
{% if lead %}
        code = wb_prefix{{ suffix }}(data, left, most - {{ lead }}, &size);
{% else %}
        code = wb_find_end_{{ side.name }}(codec, data, left, &size, message);
{% endif %}
    }
    /* Of a frame that is too large only the start is kept. An absurd size is not believed. */
    bool is_too_large = code == PROTO_ERROR_FRAME_TOO_LARGE && size > 0 && size <= {{ limits.MAX_FRAME_SIZE + lead }};
    if (code == PROTO_OK || is_too_large) {
        size_t kept = size < most ? size : most;
        kept = kept < receiver->capacity ? kept : receiver->capacity;
        if (kept <= left) {
            receiver->frame = wb_bytes(data{{ " + %d" % lead if lead }}, (int32_t)kept{{ " - %d" % lead if lead }});
            receiver->excess = size - kept;
            wb_drop(receiver, kept);
            codec->offset = 0;
            if (kept < size) {
                return is_too_large ? code : PROTO_ERROR_BUFFER_FULL;
            }
            return proto_{{ side.name }}_decode(codec, receiver->frame.data, receiver->frame.size, message);
        }
        code = PROTO_INCOMPLETE;
        size = kept;
    }
    if (code == PROTO_INCOMPLETE && !receiver->is_lost && wb_waits(receiver, size)) {
        return code;
    }
{% if searches %}
    if (rules != 0 && left > 0) {
        receiver->is_lost = true;
        return wb_search_{{ side.name }}(codec, receiver, message);
    }
{% endif %}
    /* Nothing shows where the next frame starts, until the line has been idle. */
    bool is_news = !receiver->is_lost && (code != PROTO_INCOMPLETE || !receiver->is_idle);
    receiver->frame = wb_bytes(data, wb_count(left));
    receiver->is_lost = !receiver->is_idle;
    receiver->excess = 0;
    wb_skip(receiver, left);
    return is_news ? PROTO_ERROR_BROKEN_STREAM : PROTO_INCOMPLETE;
{% endif %}
}

{% endfor %}
proto_code proto_{{ side.name }}_receive(proto_codec *codec, proto_receiver *receiver,
    {{ message_type }} *message)
{
    if (wb_left(receiver) < receiver->wanted) {
        return PROTO_INCOMPLETE;
    }
{% if envelopes | length > 1 %}
    proto_code code = codec->transport == PROTO_OVER_TCP ? wb_next_{{ side.name }}_tcp(codec, receiver, message)
        : wb_next_{{ side.name }}_serial(codec, receiver, message);
{% else %}
    proto_code code = wb_next_{{ side.name }}(codec, receiver, message);
{% endif %}
{% if side.changes_state %}
    if (code == PROTO_OK) {
        proto_{{ side.name }}_follow(codec, message);
    }
{% endif %}
    return code;
}

proto_code proto_{{ side.name }}_send(proto_codec *codec, const {{ message_type }} *message,
    uint8_t *bytes, size_t capacity, size_t *size)
{
    size_t written;
    *size = 0;
    WB_TRY(proto_{{ side.name }}_encode(codec, message, bytes, capacity, &written));
{% for transport, envelope in envelopes.items() if envelope or (side.proves_end and not is_streamed) %}
{% set call = "wb_wrap%s(bytes, capacity, &written)" % ("_" ~ transport if transport else "") if envelope else "wb_prove_end_%s(codec, message->kind, bytes, written)" % side.name %}
{% if transport %}
    if (codec->transport == PROTO_OVER_{{ transport | upper }}) {
        WB_TRY({{ call }});
    }
{% else %}
    WB_TRY({{ call }});
{% endif %}
{% endfor %}
{% if side.changes_state %}
    proto_{{ side.name }}_follow(codec, message);
{% endif %}
    *size = written;
    return PROTO_OK;
}
