// The names that a game uses. Each is stored once, and state and scripts hold only its index.
#pragma once

#include "sim/base/arena.h"
#include "sim/base/text.h"
#include "sim/game.h"

#define FO_NO_INDEX UINT32_MAX

enum { FO_MAX_NAME_SIZE = 128 }; // Bytes.

// A name that the game uses, as an index into its list of them. 0 is none.
typedef uint32_t fo_symbol;

// Every game's first symbols are the built-in signals. Format 1 has no `crushed`.
enum { FO_HURT = 1, FO_LANDED, FO_DIED, FO_BUMP, FO_TOUCHED, FO_CRUSHED };

// All that one name stands for. Each index is FO_NO_INDEX where it stands for no such thing.
typedef struct fo_meaning {
    uint32_t kind, group, zone, animation, input;
    bool is_heard; // A transition waits for it as a signal.
    bool is_sent;  // An input, animation, zone or script sends it.
    bool is_label; // An input's option, or the name of a table's row.
} fo_meaning;

typedef struct fo_symbols {
    FO_LIST(const char *) texts;
    FO_LIST(fo_meaning) meanings;
    fo_symbol *slots; // A hash table over `texts`.
    size_t slot_count;
} fo_symbols;

typedef enum fo_role {
    FO_AS_KIND,
    FO_AS_GROUP,
    FO_AS_ZONE,
    FO_AS_ANIMATION,
    FO_AS_INPUT,
    FO_AS_SIGNAL
} fo_role;

// What has this name in that role, as an index into the game's list, or for a signal its symbol; or
// FO_NO_INDEX.
uint32_t fo_index_named(const fo_game *game, const char *name, fo_role role);
// The name in that role that is nearest to a wrong one.
fo_guess fo_guess_name(const fo_game *game, const char *wrong, fo_role role);
const char *fo_role_word(fo_role role); // "kind or tag"

fo_symbol fo_intern(fo_game *game, const char *text);            // Adds it if it is new.
fo_symbol fo_find_symbol(const fo_game *game, const char *text); // 0 if the game lacks it.
