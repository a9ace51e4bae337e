// Writing a loop. Each is a count between two bounds that are read once, and the batch goes round
// until no lane has passes left. The members of a group, the items of a list and the rows of a
// table are all reached by that count.
//
//     fo_loop loop = fo_loop_over_group(c, node, group, NULL);
//     fo_ref total = fo_loop_variable(c, FO_REF_ZERO);
//     fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
//     fo_set_variable(c, &loop, total, FO_EMIT(code, ADD, total, ...loop.item...));
//     fo_end_loop(c, &loop);
#pragma once

#include "sim/script/compiler.h"

typedef enum fo_loop_source {
    FO_OVER_NUMBERS,
    FO_OVER_SEQUENCE,
    FO_OVER_PLAYERS,
    FO_OVER_MEMBERS,
    FO_OVER_CANDIDATES
} fo_loop_source;

typedef struct fo_loop {
    fo_term item; // What this pass is about, once the loop has been entered.

    fo_loop_source source;
    const fo_syntax *node;
    fo_ref counter, end;
    fo_term sequence;
    uint32_t group;
    fo_ref self_id;             // The id to leave out of a group.
    fo_ref first_candidate;     // Where a search has listed what it found.
    const fo_syntax *condition; // A `where` that is still to be judged.
    bool has_rejects;           // One has been judged, and those who failed it are none.
    uint32_t top, leave;        // Drafts.
    uint32_t outer_scope, pass_scope;
    size_t outer_bindings;
} fo_loop;

// The members whose boxes are within `radius` of `centre`.
typedef struct fo_area {
    fo_term centre;
    fo_ref radius;
    bool is_rough; // It only saves work, so a radius that has saturated must leave nobody out.
} fo_area;

// `node` is the group as written, with any `within` and `where`. `area` is optional, and only a
// hint: the loop may also reach members outside it.
fo_loop fo_loop_over_group(fo_compiler *c, const fo_syntax *node, uint32_t group,
                           const fo_area *area);
fo_loop fo_loop_over_sequence(fo_compiler *c, const fo_syntax *node, fo_term sequence);
fo_loop fo_loop_over_numbers(fo_compiler *c, const fo_syntax *node, fo_ref start, fo_ref end);
// Judges every member now, in a loop of its own, for a body that may change what `where` reads.
void fo_judge_first(fo_compiler *c, fo_loop *loop, const char *name);
// Gives how many members a loop would look at, in place of entering it.
fo_ref fo_count_passes(fo_compiler *c, const fo_loop *loop);

// A value that is carried from one pass to the next. Make it before entering the loop.
fo_ref fo_loop_variable(fo_compiler *c, fo_ref first);
// Starts the body. `name`, if given, is bound to the item. A lane stops early once the bool
// variable `is_done` holds. The scope narrows to the lanes whose item passes the group's `where`.
void fo_enter_loop(fo_compiler *c, fo_loop *loop, const char *name, fo_ref is_done);
// The same in two steps, for an `is_done` that has to be worked out again at the top of each pass.
void fo_start_pass(fo_compiler *c, fo_loop *loop);
void fo_enter_pass(fo_compiler *c, fo_loop *loop, const char *name, fo_ref is_done);
// Each changes a variable in the lanes of the present scope. The second is for a bool.
void fo_set_variable(fo_compiler *c, const fo_loop *loop, fo_ref variable, fo_ref value);
void fo_set_flag_where(fo_compiler *c, const fo_loop *loop, fo_ref variable, fo_ref bits);
void fo_end_loop(fo_compiler *c, const fo_loop *loop);

// Compiles a `where` condition or a score, with `other` bound. It may neither act nor draw.
fo_term fo_compile_about(fo_compiler *c, const fo_syntax *node, fo_term other, fo_type type,
                         const char *what);
// Whether one entity passes a group's `within` and `where`. True if `node` has neither.
fo_ref fo_passes_filter(fo_compiler *c, const fo_syntax *node, fo_term other);

// `return` and `break` clear their lanes out of the rest of a script by setting hidden variables,
// whose names no script can write.
#define FO_HAS_RETURNED "<returned>"
#define FO_RESULT "<result>"
#define FO_HAS_BROKEN "<broken>"

// Whether a statement holds one of this type. A `break` inside a loop of its own does not count.
bool fo_holds_statement(fo_compiler *c, const fo_syntax *node, fo_syntax_type type);
// The lanes that have left by `return` or `break`.
fo_ref fo_lanes_that_left(fo_compiler *c);
