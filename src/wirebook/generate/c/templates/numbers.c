{% for order, first, second in [("be", 0, 1), ("le", 1, 0)] %}
static inline uint16_t wb_load16{{ order }}(const uint8_t *at)
{
    return (uint16_t)(at[{{ first }}] << 8 | at[{{ second }}]);
}

static inline void wb_store16{{ order }}(uint8_t *at, uint16_t value)
{
    at[{{ first }}] = (uint8_t)(value >> 8);
    at[{{ second }}] = (uint8_t)value;
}

{% for bits in [32, 64] %}
{% set half = bits // 2 %}
{% set high, low = (["at", "at + %d" % (half // 8)][first], ["at", "at + %d" % (half // 8)][second]) %}
static inline uint{{ bits }}_t wb_load{{ bits }}{{ order }}(const uint8_t *at)
{
    return (uint{{ bits }}_t)wb_load{{ half }}{{ order }}({{ high }}) << {{ half }} | wb_load{{ half }}{{ order }}({{ low }});
}

static inline void wb_store{{ bits }}{{ order }}(uint8_t *at, uint{{ bits }}_t value)
{
    wb_store{{ half }}{{ order }}({{ high }}, (uint{{ half }}_t)(value >> {{ half }}));
    wb_store{{ half }}{{ order }}({{ low }}, (uint{{ half }}_t)value);
}

{% endfor %}
{% endfor %}
{% for bits, float in [(32, "float"), (64, "double")] %}
static {{ float }} wb_float{{ bits }}(uint{{ bits }}_t bits)
{
    {{ float }} value;
    (void)sizeof(char[sizeof value == sizeof bits ? 1 : -1]); /* It must be IEEE 754's. */
    memcpy(&value, &bits, sizeof value);
    return value;
}

static uint{{ bits }}_t wb_bits{{ bits }}({{ float }} value)
{
    uint{{ bits }}_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* It rounds down, where C's rounds towards zero. */
static int{{ bits }}_t wb_divide{{ bits }}(int{{ bits }}_t a, int{{ bits }}_t b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* It has the sign of `b`, where C's has that of `a`. */
static int{{ bits }}_t wb_modulo{{ bits }}(int{{ bits }}_t a, int{{ bits }}_t b)
{
    return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
}

{% endfor %}
/* A number of `width` bits, which starts `first` bits into the data. */
static uint64_t wb_load_bits(const uint8_t *data, int32_t first, int width, bool low_first)
{
    uint64_t value = 0;
    for (int i = 0; i < width; i++) {
        int32_t bit = first + (low_first ? width - 1 - i : i);
        value = value << 1 | (data[bit >> 3] >> (low_first ? bit & 7 : 7 - (bit & 7)) & 1u);
    }
    return value;
}

/* Numbers must be stored in their order: the first bit of each byte clears it. */
static void wb_store_bits(uint8_t *data, size_t first, size_t width, bool low_first, uint64_t value)
{
    for (size_t bit = first; bit < first + width; bit++) {
        unsigned one = (unsigned)(value >> (low_first ? bit - first : first + width - 1 - bit)) & 1u;
        unsigned earlier = bit % 8 == 0 ? 0 : data[bit / 8];
        data[bit / 8] = (uint8_t)(earlier | one << (low_first ? bit % 8 : 7 - bit % 8));
    }
}

static int64_t wb_sign_extend(uint64_t value, int width)
{
    int64_t sign = INT64_C(1) << (width - 1);
    return ((int64_t)value ^ sign) - sign;
}

static uint64_t wb_reflect(uint64_t value, int width)
{
    uint64_t reflected = 0;
    for (int i = 0; i < width; i++, value >>= 1) {
        reflected = reflected << 1 | (value & 1);
    }
    return reflected;
}
