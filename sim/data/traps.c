#include "sim/data/traps.h"

#include "sim/data/files.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
}

// Indentation means nothing before JSON, or on a line that holds nothing but a comment.
static void smooth_tabs(char *text) {
    bool is_json = is_one_of(text[strspn(text, " \t\n")], "{[");
    for (char *line = text; *line; line += *line == '\n') {
        size_t indent = strspn(line, " \t");
        if (is_json || !line[indent] || is_one_of(line[indent], "\n#")) {
            memset(line, ' ', indent);
        }
        line += strcspn(line, "\n");
    }
}

// The code of a `\uXXXX` escape, or 0.
static unsigned long escaped_code(const char *text) {
    char digits[5] = {0};
    if (strncmp(text, "\\u", 2) != 0 || strnlen(text, 6) < 6) {
        return 0;
    }
    memcpy(digits, text + 2, 4);
    return strspn(digits, HEX_DIGITS) == 4 ? strtoul(digits, NULL, 16) : 0;
}

// JSON writes an emoji as `\ud83d\ude00`, and YAML as `\U0001f600`. A `\0` makes up the length.
static void smooth_surrogates(char *text, size_t size) {
    bool in_quotes = false;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"' || text[i] == '\n') {
            in_quotes = text[i] == '"' && !in_quotes;
        } else if (text[i] == '\\' && in_quotes) {
            unsigned long high = escaped_code(text + i);
            unsigned long low = high >> 10 == 0x36 ? escaped_code(text + i + 6) : 0;
            if (low >> 10 == 0x37) {
                char escape[13];
                unsigned code = 0x10000 + (unsigned)((high & 0x3ff) << 10 | (low & 0x3ff));
                (void)snprintf(escape, sizeof escape, "\\U%08x\\0", code);
                memcpy(text + i, escape, sizeof escape - 1);
            }
            i++;
        }
    }
}

void fo_smooth_text(char *text, size_t size) {
    if (memchr(text, '\t', size)) {
        smooth_tabs(text);
    }
    if (memchr(text, '\\', size)) {
        smooth_surrogates(text, size);
    }
}

size_t fo_unpad_scalar(char *scalar, size_t size) {
    size_t kept = 0;
    for (size_t i = 0; i < size; i++) {
        if (scalar[i] || kept < 4 || (unsigned char)scalar[kept - 4] < 0xf0) {
            scalar[kept++] = scalar[i];
        }
    }
    scalar[kept] = '\0';
    return kept;
}

static bool is_colour_comment(const char *text) {
    text += strspn(text, " ");
    if (*text != '#') {
        return false;
    }
    size_t digits = strspn(text + 1, HEX_DIGITS);
    const char *after = text + 1 + digits;
    after += strspn(after, " ");
    return (digits == 3 || digits == 6 || digits == 8) && (!*after || is_one_of(*after, "\n,}]#"));
}

static bool leaves_a_call_open(const char *text, size_t size) {
    long depth = 0;
    for (size_t i = 0; i < size; i++) {
        depth += (text[i] == '(') - (text[i] == ')');
    }
    return depth > 0;
}

const char *fo_plain_scalar_trap(const char *text, size_t start, size_t end, bool in_flow) {
    if ((text[end] == ':' || start == end) && is_colour_comment(text + end + (text[end] == ':'))) {
        return "YAML takes a # for the start of a comment, so this has no value; put the colour "
               "in quotes, as in \"#ff8800\"";
    }
    if (in_flow && text[end] == ',' && leaves_a_call_open(text + start, end - start)) {
        return "inside { } or [ ], YAML ends a text at its first comma; put the whole of this "
               "one in quotes";
    }
    return NULL;
}

const char *fo_syntax_trap(const char *text, size_t offset, const char *problem) {
    const char *opening = text + strspn(text, " \n");
    if (strncmp(opening, "```", 3) == 0) {
        return "the file begins with a Markdown fence; remove the lines of ```";
    }
    if (strncmp(opening, "//", 2) == 0 || strncmp(opening, "/*", 2) == 0) {
        return "the file begins with a comment of another language; here comments begin with #";
    }
    const char *line = text + offset;
    while (line > text && line[-1] != '\n') {
        line--;
    }
    const char *first = line + strspn(line, " ");
    if (*first == '\t') {
        return "this line is indented with a tab; YAML allows only spaces";
    }
    if (strncmp(first, "\xc2\xa0", 2) == 0) {
        return "this line is indented with a no-break space; YAML allows only ordinary spaces";
    }
    const char *odd_space = strstr(text, ":\xc2\xa0");
    if (odd_space && odd_space <= text + offset) {
        return "a colon at or before this has a no-break space after it; YAML needs an ordinary "
               "one";
    }
    if (strstr(problem, "mapping values are not allowed")) {
        return "YAML takes this colon for the end of a key; check the indentation, or if it is "
               "part of a script, put the script in quotes or under a |";
    }
    if (strstr(problem, "expected ','") && is_one_of(text[offset], "{[:")) {
        return "a comma or closing bracket is missing before this; or if it is part of a script "
               "inside { } or [ ], put the script in quotes";
    }
    if (strstr(problem, "cannot start any token") || strstr(problem, "alphabetic or numeric")) {
        return "YAML gives this character a meaning of its own; put the text in quotes";
    }
    return NULL;
}
