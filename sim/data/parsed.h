// Nodes as bytes, for a program that has no YAML parser, such as a predicting client. Each value
// begins with one character:
//
//     ~           empty
//     'TEXT\0     a plain scalar
//     "TEXT\0     a quoted one
//     [ ... ]     a list
//     { ... }     a map: a scalar and a value, by turns
#pragma once

#include "sim/data/data.h"

void fo_put_scalar(fo_buffer *out, const char *text); // A plain one.
void fo_put_node(fo_buffer *out, const fo_node *node);

// Like fo_read_data. NULL, with the cause reported, if the bytes are not one whole value.
const fo_node *fo_read_parsed(fo_reader *reader, fo_source source);
