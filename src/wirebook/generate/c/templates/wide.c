#define WB_LIMBS 6

/* For what may not fit 64 bits: two's complement, with the lowest limb first. */
typedef struct {
    uint32_t limbs[WB_LIMBS];
} wb_wide;

static wb_wide wb_wide_unsigned(uint64_t value)
{
    wb_wide wide = { {(uint32_t)value, (uint32_t)(value >> 32)} };
    return wide;
}

static wb_wide wb_wide_signed(int64_t value)
{
    wb_wide wide = wb_wide_unsigned((uint64_t)value);
    for (int i = 2; i < WB_LIMBS; i++) {
        wide.limbs[i] = value < 0 ? UINT32_MAX : 0;
    }
    return wide;
}

static uint64_t wb_wide_low(wb_wide a)
{
    return (uint64_t)a.limbs[1] << 32 | a.limbs[0];
}

static bool wb_wide_is_negative(wb_wide a)
{
    return a.limbs[WB_LIMBS - 1] >> 31 != 0;
}

static int wb_wide_compare(wb_wide a, wb_wide b)
{
    if (wb_wide_is_negative(a) != wb_wide_is_negative(b)) {
        return wb_wide_is_negative(a) ? -1 : 1;
    }
    for (int i = WB_LIMBS - 1; i >= 0; i--) {
        if (a.limbs[i] != b.limbs[i]) {
            return a.limbs[i] < b.limbs[i] ? -1 : 1;
        }
    }
    return 0;
}

{% for name, carry, limb in [("add", 0, "b.limbs[i]"), ("subtract", 1, "(uint32_t)~b.limbs[i]")] %}
static wb_wide wb_wide_{{ name }}(wb_wide a, wb_wide b)
{
    uint64_t carry = {{ carry }};
    for (int i = 0; i < WB_LIMBS; i++, carry >>= 32) {
        carry += (uint64_t)a.limbs[i] + {{ limb }};
        a.limbs[i] = (uint32_t)carry;
    }
    return a;
}

{% endfor %}
{% for name, symbol in [("and", "&"), ("or", "|"), ("xor", "^")] %}
static wb_wide wb_wide_{{ name }}(wb_wide a, wb_wide b)
{
    for (int i = 0; i < WB_LIMBS; i++) {
        a.limbs[i] {{ symbol }}= b.limbs[i];
    }
    return a;
}

{% endfor %}
static wb_wide wb_wide_multiply(wb_wide a, wb_wide b)
{
    wb_wide product = { {0} };
    for (int i = 0; i < WB_LIMBS; i++) {
        uint64_t carry = 0;
        for (int j = 0; i + j < WB_LIMBS; j++, carry >>= 32) {
            carry += (uint64_t)a.limbs[i] * b.limbs[j] + product.limbs[i + j];
            product.limbs[i + j] = (uint32_t)carry;
        }
    }
    return product;
}

static wb_wide wb_wide_left(wb_wide a, int32_t count)
{
    while (count-- > 0) {
        a = wb_wide_add(a, a);
    }
    return a;
}

static wb_wide wb_wide_right(wb_wide a, int32_t count)
{
    while (count-- > 0) {
        uint32_t carry = wb_wide_is_negative(a);
        for (int i = WB_LIMBS - 1; i >= 0; i--) {
            uint32_t limb = a.limbs[i];
            a.limbs[i] = carry << 31 | limb >> 1;
            carry = limb & 1;
        }
    }
    return a;
}

/* Long division, which rounds down. For a negative `a` and a positive `b`, a / b is ~(~a / b). */
static wb_wide wb_wide_divide(wb_wide a, wb_wide b)
{
    wb_wide rest = { {0} };
    if (wb_wide_is_negative(b)) {
        a = wb_wide_subtract(rest, a);
        b = wb_wide_subtract(rest, b);
    }
    wb_wide flip = wb_wide_signed(wb_wide_is_negative(a) ? -1 : 0);
    a = wb_wide_xor(a, flip);
    for (int i = 0; i < 32 * WB_LIMBS; i++) {
        rest = wb_wide_add(rest, rest);
        rest.limbs[0] |= wb_wide_is_negative(a);
        a = wb_wide_add(a, a);
        if (wb_wide_compare(rest, b) >= 0) {
            rest = wb_wide_subtract(rest, b);
            a.limbs[0] |= 1;
        }
    }
    return wb_wide_xor(a, flip);
}

static wb_wide wb_wide_modulo(wb_wide a, wb_wide b)
{
    return wb_wide_subtract(a, wb_wide_multiply(wb_wide_divide(a, b), b));
}
