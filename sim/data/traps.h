// Where YAML, or libyaml, does not do what the writer meant. Each `text` is a whole decoded file.
// A function that returns text gives the message, or NULL if it sees no trap.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Rewrites what is good JSON or harmless, but that libyaml refuses. Nothing moves.
void fo_smooth_text(char *text, size_t size);
// Undoes the padding that smoothing left in a scalar, and gives its new size.
size_t fo_unpad_scalar(char *scalar, size_t size);

// For the plain scalar from `start` to `end`. `in_flow` is whether it is inside { } or [ ].
const char *fo_plain_scalar_trap(const char *text, size_t start, size_t end, bool in_flow);

// The likely cause of libyaml's `problem` at `offset`.
const char *fo_syntax_trap(const char *text, size_t offset, const char *problem);
