// Inputs: the only way in which anything outside a world changes it.
#pragma once

#include "foliot/game.h"
#include "foliot/value.h"

FO_BEGIN_API

#define FO_MAX_JOIN_VARS 8192 // Bytes in the text of an FO_JOIN.

typedef enum fo_input_type {
    // From a player.
    FO_JOIN,   // player, name (the player's, at most FO_TEXT_MAX bytes), text (optional: first
               // values for the vars that players keep, as a JSON object)
    FO_LEAVE,  // player
    FO_SET,    // player, name (of a held input), value
    FO_SIGNAL, // player, name (of a signal input), value (a number), vector, text (its label)
    // From an operator or a scenario.
    FO_SPAWN, // name (of a kind), vector (where), text (optional: a zone)
    FO_SEND,  // entity, name (of a signal), value (a number), vector, text (optional: a label)
    // entity (FO_NONE for the world), name (a field's path), value, text (a name, or a list as
    // JSON, for which the value has the type FO_TEXT)
    FO_EDIT,
} fo_input_type;

// It holds names and not indexes, so it means the same to an edited game. Unused members are zero.
typedef struct fo_input {
    fo_input_type type;
    int64_t tick; // The stamp, for logs and queues. A step applies what it is given.
    int64_t player;
    fo_id entity;
    const char *name, *text; // Borrowed.
    fo_value value;
    fo_vec vector;
} fo_input;

// Refuses, as FO_BAD_INPUT and with a suggestion, an input that no world of this game could take.
bool fo_game_check_input(const fo_game *game, const fo_input *input, fo_error *error);

FO_END_API
