#include "tests/support/exact.h"

exact exact_of(int64_t value) {
    exact out;
    for (unsigned i = 0; i < EXACT_DIGITS; i++) {
        out.digit[i] = (uint16_t)(i < 4 ? (uint64_t)value >> 16 * i : value < 0 ? UINT16_MAX : 0);
    }
    return out;
}

exact exact_sum(exact a, exact b) {
    uint32_t carry = 0;
    for (unsigned i = 0; i < EXACT_DIGITS; i++, carry >>= 16) {
        carry += (uint32_t)a.digit[i] + b.digit[i];
        a.digit[i] = (uint16_t)carry;
    }
    return a;
}

exact exact_product(int64_t a, int64_t b) {
    exact left = exact_of(a), right = exact_of(b), out;
    uint64_t carry = 0;
    for (unsigned i = 0; i < EXACT_DIGITS; i++, carry >>= 16) {
        for (unsigned k = 0; k <= i; k++) {
            carry += (uint64_t)left.digit[k] * right.digit[i - k];
        }
        out.digit[i] = (uint16_t)carry;
    }
    return out;
}

int exact_compare(exact a, exact b) {
    a.digit[EXACT_DIGITS - 1] ^= 0x8000; // Puts the negatives first.
    b.digit[EXACT_DIGITS - 1] ^= 0x8000;
    for (unsigned i = EXACT_DIGITS; i > 0; i--) {
        if (a.digit[i - 1] != b.digit[i - 1]) {
            return a.digit[i - 1] < b.digit[i - 1] ? -1 : 1;
        }
    }
    return 0;
}
