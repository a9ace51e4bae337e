// Numbers as text and as floats. Nothing here depends on the locale or on rounding modes.
#pragma once

#include "foliot/number.h"

#include <stdbool.h>
#include <stddef.h>

typedef enum fo_parsed { FO_PARSED, FO_NOT_A_NUMBER, FO_OUT_OF_RANGE } fo_parsed;

// Reads all of `text`: an optional sign, digits with an optional point, and an optional exponent.
// Rounds to the nearest, halves away from zero, however many digits there are.
fo_parsed fo_parse_number(const char *text, size_t size, fo_number *number);

// Reads a decimal with the unit `s`, `ms` or `t` as ticks, truncated to a number.
fo_parsed fo_parse_duration(const char *text, size_t size, unsigned tick_rate, fo_number *ticks);

// Rounds to the nearest, halves away from zero. Infinities and NaN are not numbers.
fo_parsed fo_number_from_double(double real, fo_number *number);

// The shortest decimal that reads back as the same number: printf("%s", fo_spell(n).text).
typedef struct fo_decimal {
    char text[20];
    size_t size;
} fo_decimal;

fo_decimal fo_spell(fo_number number);
