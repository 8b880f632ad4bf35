{# Each definition is one paragraph. `pruning.py` drops the static ones that nothing uses. #}
{{ title }}

#include "{{ stem }}.h"

#include <limits.h>
#include <string.h>

#if INT_MAX < 0x7fffffff || (-1 >> 1) != -1
#error "This code needs an int of 32 bits or more, and a >> that keeps the sign."
#endif

{% include "bytes.c" %}

{% include "numbers.c" %}

{% include "wide.c" %}

{% include "text.c" %}

{% include "memory.c" %}

{% include "reading.c" %}

{% include "writing.c" %}

{{ unit.declarations.take() }}

{{ unit.helpers | join("\n\n") }}

{{ functions | join("\n\n") }}

{{ unit.equality.functions() }}

void proto_init(proto_codec *codec, void *memory, size_t size)
{
    size_t gap = (WB_ALIGNMENT - (uintptr_t)memory % WB_ALIGNMENT) % WB_ALIGNMENT;
    memset(codec, 0, sizeof *codec);
{% for variable in plan.variables if variable.default %}
    codec->remembered.{{ unit.variables[variable.name] }} = {{ literal(variable.default) }};
{% endfor %}
    if (memory != NULL && size >= gap) {
        codec->memory = (uint8_t *)memory + gap;
        codec->memory_size = codec->high = (size - gap) / WB_ALIGNMENT * WB_ALIGNMENT;
    } else {
        codec->memory = (uint8_t *)codec; /* Only empty lists point there. */
    }
}

{% for side in sides %}
{% include "frames.c" %}

{% endfor %}
{% if has_streams %}
{% include "receiver.c" %}

{% include "envelopes.c" %}

{% for side in sides %}
{% include "streams.c" %}

{% endfor %}
{% endif %}
