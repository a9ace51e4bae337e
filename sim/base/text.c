#include "sim/base/text.h"

#include "sim/base/list.h"
#include "sim/base/mix.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { LONGEST_COMPARED = 64 };

uint64_t fo_digest(const char *text) {
    return XXH3_64bits(text, strlen(text));
}

// The size of the character at `bytes`, or 0 if it is cut short, overlong, a surrogate or too high.
static size_t character_size(const unsigned char *bytes, size_t left) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80) {
        return 1;
    }
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || size > left) {
        return 0;
    }
    uint32_t code = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < lowest[size] || code > 0x10ffff || is_surrogate ? 0 : size;
}

size_t fo_utf8_prefix(const char *text, size_t size) {
    size_t valid = 0;
    while (valid < size) {
        size_t next = character_size((const unsigned char *)text + valid, size - valid);
        if (!next) {
            break;
        }
        valid += next;
    }
    return valid;
}

// Edits that turn `a` into `b`. Case is free, and swapping two neighbours is one edit.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strnlen(a, LONGEST_COMPARED), columns = strnlen(b, LONGEST_COMPARED);
    uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i && j) {
                least = FO_MIN(cost[i - 1][j], cost[i][j - 1]) + 1U;
                size_t replace =
                    cost[i - 1][j - 1] + (size_t)(fo_lower(a[i - 1]) != fo_lower(b[j - 1]));
                least = FO_MIN(least, replace);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                least = FO_MIN(least, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (uint8_t)least;
        }
    }
    return cost[rows][columns];
}

void fo_guess_consider(fo_guess *guess, const char *candidate) {
    if (!candidate || strcmp(candidate, guess->wrong) == 0) {
        return;
    }
    size_t distance = edit_distance(guess->wrong, candidate);
    if (!guess->best || distance < guess->distance ||
        (distance == guess->distance && strcmp(candidate, guess->best) < 0)) {
        guess->best = candidate;
        guess->distance = distance;
    }
}

const char *fo_guess_hint(fo_guess *guess) {
    if (!guess->best) {
        return "";
    }
    const char *lead = "did you mean", *end = "?";
    if (guess->distance == 0) {
        lead = "names are case-sensitive, so did you mean";
    } else if (guess->distance > strlen(guess->wrong) / 2 + 1) {
        lead = "the nearest is";
        end = "";
    }
    (void)snprintf(guess->hint, sizeof guess->hint, "; %s \"%.100s\"%s", lead, guess->best, end);
    return guess->hint;
}

bool fo_has_control(const char *text) {
    while (*text && !fo_control_size(text)) {
        text++;
    }
    return *text;
}
