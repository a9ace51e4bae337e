// The viewer as one HTML file. Its scripts, styles and icon become data: addresses, so the page
// loads nothing. What it shows is carried as base64, so no text from a recording is ever markup.
#pragma once

#include "proto/save.h"
#include "tools/art/art.h"

// Appends the page. `frames` is what fo_export_frames wrote. Running out of memory sets
// `out->failed`.
void fo_write_export_page(fo_bytes frames, const fo_art *art, fo_buffer *out);
