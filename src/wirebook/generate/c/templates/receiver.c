void proto_receiver_init(proto_receiver *receiver, uint8_t *buffer, size_t capacity)
{
    memset(receiver, 0, sizeof *receiver);
    receiver->buffer = buffer;
    receiver->capacity = capacity;
}

static uint8_t *wb_front(const proto_receiver *receiver)
{
    return receiver->buffer + receiver->start;
}

static size_t wb_left(const proto_receiver *receiver)
{
    return receiver->stop - receiver->start;
}

size_t proto_receiver_feed(proto_receiver *receiver, const uint8_t *bytes, size_t size)
{
    size_t left = wb_left(receiver), room = receiver->capacity - left;
    size = size < room ? size : room;
    if (size > receiver->capacity - receiver->stop) {
        size_t kept = receiver->overlap <= room - size ? receiver->overlap : 0;
        memmove(receiver->buffer, wb_front(receiver) - kept, kept + left);
        receiver->start = receiver->overlap = kept;
        receiver->stop = kept + left;
    }
    if (size > 0) {
        memcpy(receiver->buffer + receiver->stop, bytes, size);
        receiver->stop += size;
        receiver->is_idle = false;
    }
    return size;
}

void proto_receiver_idle(proto_receiver *receiver)
{
    receiver->is_idle = true;
    receiver->wanted = 0;
}

static void wb_drop(proto_receiver *receiver, size_t size)
{
    receiver->start += size;
    receiver->wanted = receiver->searched = receiver->overlap = 0;
    receiver->put_back -= size < receiver->put_back ? size : receiver->put_back;
{% if unit.largest_frame > limits.SMALL_FRAME %}
    receiver->debt -= size < receiver->debt / {{ limits.CREDIT_PER_BYTE }} ? {{ limits.CREDIT_PER_BYTE }} * size : receiver->debt;
{% endif %}
}

static void wb_skip(proto_receiver *receiver, size_t size)
{
    receiver->skipped += (uint32_t)(size > receiver->put_back ? size - receiver->put_back : 0);
    wb_drop(receiver, size);
}

/* No frame starts at the front. A good frame before it may have lost its last bytes, and have been
 * good with the next frame's first in their place. So those are looked at again.
 */
static void wb_move_on(proto_receiver *receiver)
{
    size_t overlap = receiver->overlap;
    wb_skip(receiver, overlap == 0);
    receiver->start -= overlap;
    receiver->put_back += overlap;
    receiver->is_lost = true;
}

/* Whether it can wait until it holds that many bytes. If so, it does. */
static bool wb_waits(proto_receiver *receiver, size_t size)
{
    bool can_wait = !receiver->is_idle && size <= receiver->capacity;
    receiver->wanted = can_wait ? size : 0;
    return can_wait;
}

static proto_code wb_match(const uint8_t *data, size_t left, proto_bytes sync)
{
    for (size_t i = 0; i < sync.size; i++) {
        if (i == left || data[i] != sync.data[i]) {
            return i == left ? PROTO_INCOMPLETE : PROTO_ERROR_WRONG_CONSTANT;
        }
    }
    return PROTO_OK;
}

/* Frames can be recognised among noise. */
#define WB_RESYNCS 1

/* They start with a pattern. */
#define WB_HAS_SYNC 2

/* The stream loses no bytes, so a frame's end is believed as long as one is found. */
#define WB_IS_RELIABLE 4

/* A checksum shows that a frame is one, even if no message claims it. */
#define WB_CHECKS_UNKNOWN 8
