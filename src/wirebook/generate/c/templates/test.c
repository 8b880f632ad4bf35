{{ title }}

/* Runs the description's examples:
 *
 *     cc {{ stem }}.c {{ stem }}_test.c{{ " -lz" if unit.compresses }} && ./a.out
 */
#include "{{ stem }}.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

{% if unit.compresses %}
{% include "zlib.c" %}
{% endif %}

{% include "bytes.c" %}

{{ unit.equality.functions() }}

static uint8_t wb_memory[{{ 4096 + 256 * examples | map(attribute="size") | max | default(0) + (2**20 if unit.codings else 0) }}];

static uint8_t wb_buffer[{{ 4096 + examples | map(attribute="size") | max | default(0) + (2**20 if unit.codings else 0) }}];

static void wb_start(proto_codec *codec)
{
    proto_init(codec, wb_memory, sizeof wb_memory);
{% if unit.compresses %}
    codec->inflate = wb_zlib_inflate;
    codec->deflate = wb_zlib_deflate;
{% endif %}
}

static int wb_failed(const char *title, const char *what, proto_code code, const proto_codec *codec)
{
    printf("%s: %s", title, what);
    printf(code == PROTO_OK ? "\n" : ": code %d at offset %lu\n", (int)code, (unsigned long)codec->offset);
    return 1;
}

{% for side in sides %}
/* `meant` is NULL if it holds a NaN with a payload, which C cannot spell. */
static int wb_check_{{ side.name }}(proto_codec *codec, const char *title, const uint8_t *frame, size_t size,
    const proto_{{ side.name }}_message *meant)
{
    proto_{{ side.name }}_message found;
    size_t written;
    proto_code code = proto_{{ side.name }}_decode(codec, frame, size, &found);
    if (code != PROTO_OK) {
        return wb_failed(title, "the bytes do not decode", code, codec);
    }
    if (meant == NULL) {
        printf("%s: only its bytes are checked\n", title);
        meant = &found;
    }
    if (!{{ same[side.name] }}) {
        return wb_failed(title, "the bytes decode as other values", code, codec);
    }
    code = proto_{{ side.name }}_encode(codec, meant, wb_buffer, sizeof wb_buffer, &written);
    if (code != PROTO_OK || !wb_same_bytes(wb_buffer, written, frame, size)) {
        return wb_failed(title, "the values do not encode as the bytes", code, codec);
    }
    return 0;
}

{% endfor %}
{% for example in examples %}
{% if example.message %}
static const proto_{{ example.origin }}_message wb_example_{{ loop.index }} = {{ example.message }};

{% endif %}
{% endfor %}
int main(void)
{
    int failed = 0;
{% if examples %}
    proto_codec codec;
{% endif %}
{% for example in examples %}

    wb_start(&codec);
{% for assignment in example.state %}
    codec.{{ assignment }};
{% endfor %}
    failed += wb_check_{{ example.origin }}(&codec, {{ example.title }},
        {{ example.frame }}, {{ example.size }}, {{ "&wb_example_%d" % loop.index if example.message else "NULL" }});
{% endfor %}

    printf("%d of {{ examples | length }} examples passed\n", {{ examples | length }} - failed);
    return failed != 0;
}
