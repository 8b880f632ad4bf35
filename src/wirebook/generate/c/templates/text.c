static proto_text wb_text(proto_bytes bytes)
{
    proto_text text = {(const char *)bytes.data, bytes.size};
    return text;
}

static proto_bytes wb_text_bytes(proto_text text)
{
    proto_bytes bytes = {(const uint8_t *)text.data, text.size};
    return bytes;
}

/* The index of the first byte that is not ASCII, or -1. */
static int32_t wb_bad_ascii(proto_text text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((uint8_t)text.data[i] > 0x7f) {
            return (int32_t)i;
        }
    }
    return -1;
}

/* The index of the first sequence that is not well-formed, or -1. See table 3-7 of Unicode. */
static int32_t wb_bad_utf8(proto_text text)
{
    const uint8_t *data = (const uint8_t *)text.data;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t lead = data[i];
        if (lead < 0x80) {
            continue;
        }
        size_t more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
        uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
        uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
        if (lead < 0xc2 || lead > 0xf4 || more >= text.size - i) {
            return (int32_t)i;
        }
        for (size_t next = 1; next <= more; next++, least = 0x80, most = 0xbf) {
            if (data[i + next] < least || data[i + next] > most) {
                return (int32_t)i;
            }
        }
        i += more;
    }
    return -1;
}

/* The index of the first lone surrogate or odd byte, or -1. */
static int32_t wb_bad_utf16(proto_text text, bool is_little)
{
    const uint8_t *data = (const uint8_t *)text.data;
    size_t i = 0;
    for (; i + 2 <= text.size; i += 2) {
        uint8_t top = data[i + is_little] & 0xfc;
        if (top == 0xd8 && i + 4 <= text.size && (data[i + 2 + is_little] & 0xfc) == 0xdc) {
            i += 2;
        } else if (top == 0xd8 || top == 0xdc) {
            break;
        }
    }
    return i == text.size ? -1 : (int32_t)i;
}

/* The index of the first unit that is cut or is no character, or -1. */
static int32_t wb_bad_utf32(proto_text text, bool is_little)
{
    const uint8_t *data = (const uint8_t *)text.data;
    size_t i = 0;
    for (; i + 4 <= text.size; i += 4) {
        uint32_t unit = is_little ? wb_load32le(data + i) : wb_load32be(data + i);
        if (unit > 0x10ffff || (unit >= 0xd800 && unit <= 0xdfff)) {
            break;
        }
    }
    return i == text.size ? -1 : (int32_t)i;
}
