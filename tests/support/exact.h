// A slow, plain signed integer of 160 bits: the reference that exact arithmetic is checked against.
// It shares no code with sim/number and needs no wide type from the compiler.
#pragma once

#include <stdint.h>

#define EXACT_DIGITS 10

// Two's complement in base 65536, lowest digit first.
typedef struct exact {
    uint16_t digit[EXACT_DIGITS];
} exact;

exact exact_of(int64_t value);
exact exact_sum(exact a, exact b);
exact exact_product(int64_t a, int64_t b);
int exact_compare(exact a, exact b); // -1, 0 or 1.
