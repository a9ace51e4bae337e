// Writing text that YAML will read back unchanged. YAML reads JSON's strings, except that it
// refuses some characters that JSON allows, and takes a few more for line breaks.
#pragma once

#include "sim/base/buffer.h"

// How the character at the start of a text is written between double quotes.
typedef struct fo_yaml_character {
    char text[8];
    size_t size; // How many bytes of the original this stands for.
} fo_yaml_character;

fo_yaml_character fo_escape_for_yaml(const char *text);

// Adds one line of JSON as YAML that means the same.
void fo_add_json_as_yaml(fo_buffer *out, const char *json);
// Adds a scalar, in quotes only where YAML might read it as something else.
void fo_add_yaml_text(fo_buffer *out, const char *text);
