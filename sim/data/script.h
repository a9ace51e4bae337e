// A script as text, with the place in its file of every byte, so that a mistake can be pointed out.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct fo_spot {
    uint32_t line, column;
} fo_spot;

typedef struct fo_script {
    const char *text; // NULL if the game gives none.
    const char *file;
    const fo_spot *spots;           // Where each byte of `text` stands, and then its end.
    bool is_folded;                 // YAML joined several lines into one, for want of a `|`.
    const struct fo_syntax *syntax; // Compiled.
} fo_script;
