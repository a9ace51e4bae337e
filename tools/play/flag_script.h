// Scripts given on the command line: a condition to stop at, and a choice of entity.
#pragma once

#include "sim/query.h"

#define FO_WHO "an id, a kind or tag (its first member), or a script such as first(orb).owner"

// It is compiled when first asked, and again whenever the game has changed.
typedef struct fo_flag_script {
    const char *flag, *text; // Such as "--until", for messages; and the flag's value.
    fo_query *query;
    uint64_t game_epoch;
} fo_flag_script;

// `game_epoch` is any number that changes when the world's game does.
bool fo_ask_condition(fo_flag_script *script, fo_world *world, uint64_t game_epoch, bool *holds,
                      fo_error *error);
// The text is FO_WHO. An id is given back as it is; anything else may give FO_NONE.
bool fo_ask_who(fo_flag_script *script, fo_world *world, uint64_t game_epoch, fo_id *entity,
                fo_error *error);
void fo_flag_script_free(fo_flag_script *script);

// For one look: fails unless --entity's `text` gives an id.
bool fo_choose_entity(const char *text, fo_world *world, fo_id *entity, fo_error *error);
