// Files as text, for JSON messages and pages. Running out of memory fails the buffer.
#pragma once

#include "sim/base/buffer.h"

void fo_add_base64(fo_buffer *out, const char *bytes, size_t size);
bool fo_read_base64(const char *text, size_t size, fo_buffer *bytes); // Into an empty buffer.
