// Writing CSV, as RFC 4180 has it, for data tools and spreadsheets alike.
#pragma once

#include "sim/base/buffer.h"

// Adds one cell of text, in quotes if it needs them. A spreadsheet would run text that begins with
// `=`, `+`, `-` or `@` as a formula, so such text gets an apostrophe in front.
void fo_add_csv_text(fo_buffer *out, const char *text);
