// What a game's `format` means. A rule that a format changes is one named flag, and code asks for
// the flag, never for the number. Old saves and recordings carry their game, and so their rules.
#pragma once

#include <stdbool.h>

enum { FO_LATEST_FORMAT = 2 };

// X(flag, the first format that has it)
// clang-format off
#define FO_RULE_FLAGS(X)                                                                           \
    /* A var may not have the name of a built-in field. Without it, the var hides the field. */    \
    X(reserves_field_names, 2)                                                                     \
    /* After despawn(), an entity reads no later signal. */                                        \
    X(despawn_ends_signals, 2)                                                                     \
    /* Each slow lasts its own time, and the slowest holds. Without it, the latest replaces all. */\
    X(slows_stack, 2)                                                                              \
    /* A press expires on time even while its entity is frozen. */                                 \
    X(presses_expire_when_frozen, 2)                                                               \
    /* A line does not pass between two solids that touch. */                                      \
    X(seals_seams, 2)                                                                              \
    /* A box that begins its move inside solids is first put out of them. */                       \
    X(ejects_from_solids, 2)                                                                       \
    /* A player enters a portal that its box touches anywhere along its move. */                   \
    X(sweeps_portals, 2)                                                                           \
    /* A constant in an including file replaces one in an included file. */                        \
    X(includer_overrides_constants, 2)

#define FO_DECLARE_RULE(flag, format) bool flag;
typedef struct fo_rules {
    FO_RULE_FLAGS(FO_DECLARE_RULE)
} fo_rules;
// clang-format on

fo_rules fo_rules_of_format(unsigned format);

// How a message ends when a game uses something that its format lacks.
#define FO_NEEDS_FORMAT_2 "needs format 2; add the line `format: 2` to the game"
