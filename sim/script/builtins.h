// The built-in functions and actions. Each is a row and a function.
#pragma once

#include "sim/script/compiler.h"
#include "sim/tick/effect.h"

enum { FO_MAX_ARGUMENTS = 4 };

// A call whose arguments have been checked. Those left out are zero.
typedef struct fo_call {
    const fo_syntax *node;
    const struct fo_builtin *builtin;
    size_t count;
    const fo_syntax *nodes[FO_MAX_ARGUMENTS];
    fo_term terms[FO_MAX_ARGUMENTS];
    uint32_t indexes[FO_MAX_ARGUMENTS]; // Of a group or kind; the symbol of a signal.
    const fo_syntax *named;             // The first `name: value` argument.
} fo_call;

enum { FO_ANYWHERE, FO_NEEDS_SELF, FO_ACTION };

typedef struct fo_builtin {
    const char *name;
    // A letter an argument; those after `?` may be left out.
    //   n number   v vec    b bool     e entity   d duration   x any value   z zone   a animation
    //   g group    k kind   s signal   w a word, which is left to the function   * `name: value`...
    const char *takes;
    unsigned place;
    fo_term (*compile)(fo_compiler *c, const fo_call *call);
    int variant; // For a function that serves several rows.
} fo_builtin;

typedef struct fo_builtins {
    const fo_builtin *items;
    size_t count;
} fo_builtins;

extern const fo_builtins fo_maths, fo_senses, fo_actions;

// These give false after reporting a mistake.
bool fo_compile_group(fo_compiler *c, const fo_syntax *node, uint32_t *group);
bool fo_compile_fixed_name(fo_compiler *c, const fo_syntax *node, const char *what,
                           const char **text);

// The script's own id in lanes where it belongs to the group, and so must be left out; else none.
fo_ref fo_asker_in(fo_compiler *c, uint32_t group);
fo_ref fo_sign_of(fo_builder *code, fo_ref number);
fo_ref fo_length_of(fo_builder *code, fo_term vec, fo_ref there);

typedef struct fo_effect_inputs {
    fo_term vector;
    fo_ref target, value, extra;
} fo_effect_inputs;

fo_term fo_note_effect(fo_compiler *c, fo_effect_type type, const fo_site *site,
                       fo_effect_inputs inputs);
