// The built-in functions, each of which is a row and a function that compiles a call of it. Actions
// that land on others have their rows in sim/actions/, and effects.c compiles all of them alike.
#pragma once

#include "sim/actions/actions.h"
#include "sim/script/compiler.h"

enum { FO_MAX_ARGUMENTS = 6 };

// A call whose arguments have been checked. Those left out are zero.
typedef struct fo_call {
    const fo_syntax *node;
    const struct fo_builtin *builtin;
    size_t count;
    const fo_syntax *nodes[FO_MAX_ARGUMENTS];
    fo_term terms[FO_MAX_ARGUMENTS];
    uint32_t indexes[FO_MAX_ARGUMENTS]; // Of a group; the symbol of a signal.
    const fo_syntax *named;             // The first `name: value` argument.
} fo_call;

// The value of an argument that is not a vec.
static inline fo_ref fo_argument(const fo_call *call, size_t index) {
    return call->terms[index].parts[0];
}

// Where a built-in may be called: in any script, in one that has an entity, or in one that may act.
enum { FO_ANYWHERE, FO_NEEDS_SELF, FO_ACTION };

typedef struct fo_builtin {
    const char *name;
    // A letter for each argument, as for an fo_action. There are also these:
    //   b  a bool     x  any value     a  an animation     G  a group, or `players`
    //   l  anything, even a list or a table
    //   w  a word, which is left to the function           *  any number of `name: value`
    const char *takes;
    unsigned place;
    fo_term (*compile)(fo_compiler *c, const fo_call *call);
    int variant;     // For a function that serves several rows.
    unsigned format; // The first that has it, if that is not 1.
} fo_builtin;

typedef struct fo_builtins {
    const fo_builtin *items;
    size_t count;
} fo_builtins;

extern const fo_builtins fo_math_functions, fo_query_functions, fo_level_functions,
    fo_group_functions, fo_list_functions, fo_own_actions;

// name_arguments.c -------------------------------------------------------------------------------

// Each gives FO_WRONG or false after reporting a mistake. A group's `within` and `where` are left
// to the caller.
fo_term fo_compile_kind(fo_compiler *c, const fo_syntax *node);
fo_term fo_compile_zone(fo_compiler *c, const fo_syntax *node);
fo_term fo_compile_animation(fo_compiler *c, const fo_syntax *node);
fo_term fo_compile_label(fo_compiler *c, const fo_syntax *node);
bool fo_compile_signal(fo_compiler *c, const fo_syntax *node, uint32_t *symbol);
bool fo_compile_group_or_players(fo_compiler *c, const fo_syntax *node, uint32_t *group);
bool fo_compile_group(fo_compiler *c, const fo_syntax *node, uint32_t *group);
bool fo_compile_fixed_name(fo_compiler *c, const fo_syntax *node, const char *what,
                           const char **text);

// Has a tree built for a group that the script has named, before the script runs.
void fo_need_tree(fo_compiler *c, uint32_t group, fo_index_shape shape);

// Shared by several functions --------------------------------------------------------------------

// The script's own id in lanes where it belongs to the group, and so must be left out; else none.
fo_ref fo_self_if_in(fo_compiler *c, uint32_t group);
fo_ref fo_sign_of(fo_builder *code, fo_ref number);
fo_ref fo_length_of(fo_builder *code, fo_term vec, fo_ref there);

// Sets values aside as the arguments of a CALL or a WAS, and gives the input for that operation.
fo_ref fo_pass_arguments(fo_compiler *c, const fo_term *arguments, size_t count);

// effects.c --------------------------------------------------------------------------------------

// The members of an fo_effect. Those left out are zero.
typedef struct fo_effect_inputs {
    fo_term vector;
    fo_ref target, value, extra, label;
    bool is_free; // It does not count toward the limit on effects.
} fo_effect_inputs;

// A site for a call of the action with this name. The kinds get the columns that it needs.
fo_site *fo_action_site(fo_compiler *c, fo_where where, const char *name);
fo_term fo_queue_effect(fo_compiler *c, const fo_site *site, fo_effect_inputs inputs);
// Compiles a call of any action that has `takes`.
fo_term fo_compile_action(fo_compiler *c, const fo_call *call);
fo_term fo_compile_spawn(fo_compiler *c, const fo_call *call);
