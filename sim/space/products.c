#include "sim/space/products.h"

typedef struct product {
    fo_wide high, low;
} product;

static product multiply(fo_wide a, fo_wide b) {
    fo_wide low = fo_wide_product(a.low, b.low);
    // The high halves are below 2^62, so this sum cannot overflow.
    fo_wide middle = fo_wide_add(fo_wide_product(a.high, b.low), fo_wide_product(a.low, b.high));
    middle = fo_wide_add(middle, (fo_wide){0, low.high});
    return (product){fo_wide_add(fo_wide_product(a.high, b.high), (fo_wide){0, middle.high}),
                     {middle.low, low.low}};
}

int fo_compare_ratios(fo_ratio a, fo_ratio b) {
    if (!a.whole.high && !b.whole.high) {
        return fo_wide_compare(fo_wide_product(a.part.low, b.whole.low),
                               fo_wide_product(b.part.low, a.whole.low));
    }
    product left = multiply(a.part, b.whole), right = multiply(b.part, a.whole);
    int order = fo_wide_compare(left.high, right.high);
    return order ? order : fo_wide_compare(left.low, right.low);
}

// Multiplies and divides together, a bit at a time, so that nothing grows past 128 bits.
static uint64_t scale_in_steps(uint64_t value, fo_ratio ratio) {
    uint64_t quotient = 0;
    fo_wide remainder = {0};
    for (unsigned bit = 64; bit-- > 0;) {
        quotient *= 2;
        remainder = fo_wide_add(remainder, remainder);
        if (value >> bit & 1) {
            remainder = fo_wide_add(remainder, ratio.part);
        }
        while (fo_wide_compare(remainder, ratio.whole) >= 0) {
            remainder = fo_wide_subtract(remainder, ratio.whole);
            quotient++;
        }
    }
    return quotient;
}

int64_t fo_scale_by_ratio(int64_t value, fo_ratio ratio) {
    uint64_t size = (uint64_t)(value < 0 ? -value : value);
    fo_wide whole = fo_wide_product(size, ratio.part.low);
    uint64_t scaled =
        ratio.whole.high || whole.high ? scale_in_steps(size, ratio) : whole.low / ratio.whole.low;
    return value < 0 ? -(int64_t)scaled : (int64_t)scaled;
}
