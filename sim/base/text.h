// Small facts about text: whether it is UTF-8, how it starts, and what a misspelt name probably
// meant.
#pragma once

#include <stdbool.h>
#include <string.h>

// How many bytes at the start of `text` are whole, valid UTF-8.
size_t fo_utf8_prefix(const char *text, size_t size);

static inline bool fo_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// Unlike tolower, this does not depend on the locale.
static inline char fo_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

// Start with `fo_guess guess = {.wrong = name}`, consider each valid name, then print the hint.
typedef struct fo_guess {
    const char *wrong, *best;
    size_t distance;
    char hint[160];
} fo_guess;

void fo_guess_consider(fo_guess *guess, const char *candidate); // Accepts NULL.
// `; did you mean "chase"?`, or nothing if there was no candidate.
const char *fo_guess_hint(fo_guess *guess);
