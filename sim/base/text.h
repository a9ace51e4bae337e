// Small facts about text: whether it is UTF-8, how it starts, where a path's folder ends, and what
// a misspelt name probably meant.
#pragma once

#include <stdbool.h>
#include <string.h>

// How many bytes at the start of `text` are whole, valid UTF-8.
size_t fo_utf8_prefix(const char *text, size_t size);

// The size of the control character that starts this UTF-8, or 0 if it starts with another.
// Terminals obey U+0080 to U+009F as well as the ASCII controls.
static inline size_t fo_control_size(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    return at[0] < ' ' || at[0] == 0x7f ? 1 : at[0] == 0xc2 && at[1] < 0xa0 ? 2 : 0;
}

bool fo_has_control(const char *text); // For valid UTF-8.

static inline bool fo_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

// The bytes of a path up to and including its last slash; 0 if it has none.
static inline size_t fo_folder_size(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static inline const char *fo_base_name(const char *path) {
    return path + fo_folder_size(path);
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
