// Writing HTML in which a recording's texts can only ever be text.
#pragma once

#include "sim/base/buffer.h"

// Adds `markup`, with each $ in it replaced by the next argument, escaped. The arguments are all
// texts, and the markup must be a literal:
//
//     FO_HTML(out, "<td>$</td><td>$</td>", name, fo_count_text(deaths).text);
#define FO_HTML(out, markup, ...) \
    fo_add_html(out, "" markup, (const char *const[]){__VA_ARGS__, NULL})

void fo_add_html(fo_buffer *out, const char *markup, const char *const *texts);

typedef struct fo_figure {
    char text[40];
} fo_figure;

fo_figure fo_count_text(uint64_t count);                // "12,345"
fo_figure fo_time_text(int64_t milliseconds);           // "1m30.5s"; the longer, the rounder.
fo_figure fo_width_text(uint64_t part, uint64_t whole); // For CSS: "12.5%".
