// Writing JSON, which is also YAML.
#pragma once

#include "sim/base/buffer.h"
#include "sim/value.h"

void fo_put_json_text(fo_buffer *out, const char *text); // NULL is null.
void fo_put_json_number(fo_buffer *out, fo_number number);
void fo_put_json_vec(fo_buffer *out, fo_vec vec, unsigned dimensions);

// Starts a list's next item or an object's next key, after a comma unless it is the first.
void fo_put_json_item(fo_buffer *out);
void fo_put_json_key(fo_buffer *out, const char *key);
