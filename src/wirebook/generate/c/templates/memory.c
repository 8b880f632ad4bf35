#define WB_ALIGNMENT 8u

static size_t wb_aligned(size_t size)
{
    return (size + WB_ALIGNMENT - 1) / WB_ALIGNMENT * WB_ALIGNMENT;
}

static size_t wb_room(const proto_codec *codec)
{
    return codec->high - codec->low;
}

/* What is finished lies at the high end of the memory. There must be room. */
static void *wb_take(proto_codec *codec, size_t size)
{
    codec->high -= wb_aligned(size);
    return codec->memory + codec->high;
}

/* A list of unknown length grows from here, at the low end. A list inside it grows above it. */
static void *wb_free(const proto_codec *codec)
{
    return codec->memory + codec->low;
}

static proto_code wb_grow(proto_codec *codec, const void *items, size_t size)
{
    size_t start = (size_t)((const uint8_t *)items - codec->memory);
    if (size > codec->high - start) {
        return PROTO_ERROR_NO_MEMORY;
    }
    codec->low = start + wb_aligned(size);
    return PROTO_OK;
}

/* Moves what has grown to the high end, so that the list around it can grow on. */
static void *wb_keep(proto_codec *codec, const void *items, size_t size)
{
    codec->low = (size_t)((const uint8_t *)items - codec->memory);
    return memmove(wb_take(codec, size), items, size);
}
