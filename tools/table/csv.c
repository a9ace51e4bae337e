#include "tools/table/csv.h"

#include <string.h>

void fo_add_csv_text(fo_buffer *out, const char *text) {
    // Spreadsheets may trim blanks before they look for a formula, and many also split cells at a
    // semicolon or a tab.
    char first = text[strspn(text, " \t\r\n")];
    bool is_formula = first && strchr("=+-@", first);
    bool needs_quotes = text[strcspn(text, ",;\"\t\r\n")];
    fo_buffer_text(out, needs_quotes ? "\"" : "");
    fo_buffer_text(out, is_formula ? "'" : "");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        fo_buffer_add(out, text, (size_t)(quote - text));
        fo_buffer_text(out, "\"\"");
    }
    fo_buffer_text(out, text);
    fo_buffer_text(out, needs_quotes ? "\"" : "");
}
