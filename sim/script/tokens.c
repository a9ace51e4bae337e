#include "sim/script/tokens.h"

#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80);
}

static size_t word_size(const char *text) {
    size_t size = 0;
    while (is_letter(text[size]) || is_digit(text[size])) {
        size++;
    }
    return size;
}

static size_t number_size(const char *text) {
    size_t size = word_size(text);
    if (text[size] == '.' && text[size + 1] != '.') { // Two dots make a range.
        size += 1 + word_size(text + size + 1);
    }
    bool in_exponent = text[size - 1] == 'e' || text[size - 1] == 'E';
    if (in_exponent && (text[size] == '-' || text[size] == '+')) {
        size += 1 + word_size(text + size + 1);
    }
    return size;
}

static size_t mark_size(const char *text) {
    static const char pairs[][3] = {
        "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "..", "&&", "||", "++", "//"};
    for (size_t i = 0; i < FO_COUNT(pairs); i++) {
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1]) {
            return 2;
        }
    }
    return 1;
}

fo_lexeme fo_read_token(const char *text, uint32_t offset) {
    const char *at = text + offset;
    at += strspn(at, " \t\r");
    if (*at == '#') {
        at += strcspn(at, "\n");
    }
    fo_token_type type = FO_TOKEN_MARK;
    size_t size = *at ? mark_size(at) : 0;
    if (!*at) {
        type = FO_TOKEN_END;
    } else if (*at == '\n') {
        type = FO_TOKEN_NEWLINE;
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        type = FO_TOKEN_NUMBER;
        size = number_size(at);
    } else if (is_letter(*at)) {
        type = FO_TOKEN_WORD;
        size = word_size(at);
    } else if (*at == '"' || *at == '\'') {
        size_t inside = strcspn(at + 1, *at == '"' ? "\"\n" : "'\n");
        if (at[1 + inside] == *at) {
            type = FO_TOKEN_TEXT;
            size = inside + 2;
        }
    }
    uint32_t start = (uint32_t)(at - text);
    return (fo_lexeme){type, start, start + (uint32_t)size};
}

bool fo_token_is(const char *text, fo_lexeme token, const char *spelling) {
    size_t size = token.end - token.start;
    return strncmp(text + token.start, spelling, size) == 0 && spelling[size] == '\0';
}
