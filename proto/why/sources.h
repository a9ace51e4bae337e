// Looking things up in a game by what a note says: its machine, its state and its place in a file.
#pragma once

#include "proto/msgpack.h"
#include "sim/model/game.h"
#include "sim/trace.h"

// Each gives NULL if the game has no such thing.
const fo_machine *fo_lookup_machine(const fo_game *game, const char *name);
const fo_state_def *fo_lookup_state(const fo_game *game, const char *machine, const char *path);
const fo_transition *fo_lookup_transition(const fo_game *game, const fo_note *note);

// One line of one of the game's files, without the space around it. Empty if there is none.
fo_bytes fo_source_line(const fo_game *game, const char *file, uint32_t line);

enum { FO_MOST_LISTED = 16 };

// The params and constants that some texts name, each once, with the values that they have for a
// kind. A zeroed list is empty.
typedef struct fo_named_settings {
    const fo_setting *items[FO_MOST_LISTED];
    size_t count;
} fo_named_settings;

void fo_find_named_settings(const fo_game *game, const char *kind, const char *machine,
                            fo_bytes text, fo_named_settings *found);

// The places of the `if`s that enclose the statement that gave a note, outermost first.
typedef struct fo_enclosing_ifs {
    fo_where items[FO_MOST_LISTED];
    size_t count;
} fo_enclosing_ifs;

fo_enclosing_ifs fo_find_enclosing_ifs(const fo_game *game, const fo_note *note);
bool fo_is_note_at(const fo_note *note, fo_where where);
