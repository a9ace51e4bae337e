// The words of a script.
#pragma once

#include "sim/model/game.h"

typedef enum fo_token_type {
    FO_TOKEN_END,
    FO_TOKEN_NEWLINE,
    FO_TOKEN_WORD,   // A name or a keyword.
    FO_TOKEN_NUMBER, // With any letters that follow it, such as a duration's unit.
    FO_TOKEN_TEXT,   // With its quotes.
    FO_TOKEN_MARK,   // An operator or punctuation, known or not.
} fo_token_type;

typedef struct fo_lexeme {
    fo_token_type type;
    uint32_t start, end; // Offsets into the text.
} fo_lexeme;

// The first token at or after `offset`, past spaces and comments.
fo_lexeme fo_read_token(const char *text, uint32_t offset);

bool fo_token_is(const char *text, fo_lexeme token, const char *spelling);
