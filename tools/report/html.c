#include "tools/report/html.h"

#include "sim/base/text.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Control characters, and bytes that are not UTF-8, are shown as \xNN, as they are in a terminal.
static void add_escaped(fo_buffer *out, const char *text) {
    for (size_t at = 0, valid = 0, size = strlen(text); at < size; at++) {
        if (at >= valid) {
            valid = at + fo_utf8_prefix(text + at, size - at);
        }
        unsigned char byte = (unsigned char)text[at];
        if (at == valid || byte < ' ' || byte == 0x7f) {
            fo_buffer_format(out, "\\x%02x", byte);
        } else if (strchr("<>&\"'", byte)) {
            fo_buffer_format(out, "&#%u;", byte);
        } else {
            fo_buffer_add(out, text + at, 1);
        }
    }
}

void fo_add_html(fo_buffer *out, const char *markup, const char *const *texts) {
    for (const char *gap; (gap = strchr(markup, '$')); markup = gap + 1) {
        FO_ASSERT(*texts);
        fo_buffer_add(out, markup, (size_t)(gap - markup));
        add_escaped(out, *texts++);
    }
    FO_ASSERT(!*texts);
    fo_buffer_text(out, markup);
}

fo_figure fo_count_text(uint64_t count) {
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    fo_figure figure = {0};
    for (int from = 0, to = 0; from < size; from++) {
        if (from && (size - from) % 3 == 0) {
            figure.text[to++] = ',';
        }
        figure.text[to++] = digits[from];
    }
    return figure;
}

fo_figure fo_time_text(int64_t milliseconds) {
    int64_t step = milliseconds < 10000 ? 10 : milliseconds < 600000 ? 100 : 1000;
    fo_figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%s",
                   fo_time_label((milliseconds + step / 2) / step * step, 1000).text);
    return figure;
}

fo_figure fo_width_text(uint64_t part, uint64_t whole) {
    unsigned tenths = whole ? (unsigned)((part * 1000 + whole - 1) / whole) : 0;
    fo_figure figure;
    (void)snprintf(figure.text, sizeof figure.text, "%u.%u%%", tenths / 10, tenths % 10);
    return figure;
}
