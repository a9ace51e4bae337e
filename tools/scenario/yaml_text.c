#include "tools/scenario/yaml_text.h"

#include "tools/cli/files.h"

#include <stdio.h>
#include <string.h>

static fo_yaml_character escaped(unsigned code, size_t size) {
    fo_yaml_character character = {.size = size};
    (void)snprintf(character.text, sizeof character.text, "\\u%04x", code & 0xffff);
    return character;
}

// Escapes control characters, the line and paragraph separators, the byte-order mark, U+FFFE and
// U+FFFF. Any other byte stands for itself.
static fo_yaml_character escape_unprintable(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] < ' ' || at[0] == 0x7f) {
        return escaped(at[0], 1);
    }
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] <= 0x9f) {
        return escaped(at[1], 2);
    }
    if (at[0] >> 4 == 0xe && at[1] && at[2]) {
        unsigned code = (at[0] & 0xfU) << 12 | (at[1] & 0x3fU) << 6 | (at[2] & 0x3fU);
        if (code == 0x2028 || code == 0x2029 || code == 0xfeff || code >= 0xfffe) {
            return escaped(code, 3);
        }
    }
    return (fo_yaml_character){{text[0]}, 1};
}

fo_yaml_character fo_escape_for_yaml(const char *text) {
    if (*text == '"' || *text == '\\' || *text == '\n') {
        return (fo_yaml_character){{'\\', (char)(*text == '\n' ? 'n' : *text)}, 1};
    }
    return escape_unprintable(text);
}

static void add_each(fo_buffer *out, const char *text, fo_yaml_character (*escape)(const char *)) {
    while (*text) {
        fo_yaml_character character = escape(text);
        fo_buffer_text(out, character.text);
        text += character.size;
    }
}

void fo_add_json_as_yaml(fo_buffer *out, const char *json) {
    add_each(out, json, escape_unprintable);
}

static bool can_be_plain(const char *text) {
    for (const char *at = text; *at; at++) {
        if (*at == ':' || *at == '#' || escape_unprintable(at).text[1]) {
            return false;
        }
    }
    return *text && !strchr("-?,[]{}&*!|>'\"%@`~ ", *text) && !fo_ends_with(text, " ") &&
           strcasecmp(text, "null") != 0;
}

void fo_add_yaml_text(fo_buffer *out, const char *text) {
    if (can_be_plain(text)) {
        fo_buffer_text(out, text);
    } else {
        fo_buffer_text(out, "\"");
        add_each(out, text, fo_escape_for_yaml);
        fo_buffer_text(out, "\"");
    }
}
