// Writing a program. Every value is made once and never changed, so the builder can fold constants
// and hand back an earlier value in place of computing it again.
#pragma once

#include "sim/model/layout.h"

// A value. An instruction's outputs have consecutive refs.
typedef uint32_t fo_ref;
enum { FO_REF_ZERO, FO_REF_TRUE, FO_REF_ALL_LANES };

// An instruction before it has registers. Inputs that are left out are zero.
typedef struct fo_draft {
    fo_op op;
    fo_ref in[FO_MAX_INPUTS];
    uint32_t index;
    const void *data;
    const fo_site *site;
    // The builder fills in the rest.
    uint32_t scope;
    fo_ref out;
} fo_draft;

typedef struct fo_origin {
    uint32_t draft; // FO_NO_INDEX for a constant, and for the mask of all lanes.
    fo_cell constant;
} fo_origin;

// The lanes for which code is being written. What is computed in a scope can only be used again
// while it is open, since it is not computed at all if the scope has no lanes.
typedef struct fo_lane_scope {
    fo_ref mask;
    uint32_t parent;
    bool is_open;
} fo_lane_scope;

typedef struct fo_builder {
    fo_arena *arena;
    FO_LIST(fo_draft) drafts;
    FO_LIST(fo_origin) values;
    FO_LIST(fo_lane_scope) scopes;
    uint32_t scope;
    size_t barrier; // What drafts before this knew of the entity's columns may be stale.
} fo_builder;

typedef struct fo_op_facts {
    unsigned outputs, traits;
} fo_op_facts;

extern const fo_op_facts fo_ops[];

void fo_start_program(fo_builder *code, fo_arena *arena);
// Drops what is unused, gives out registers, and puts the result in `arena`. NULL if nothing is
// left.
const fo_program *fo_assemble(const fo_builder *code, fo_arena *arena);

fo_ref fo_constant(fo_builder *code, fo_cell value);
bool fo_is_constant(const fo_builder *code, fo_ref ref, fo_cell *value); // `value` may be NULL.
const fo_draft *fo_maker_of(const fo_builder *code, fo_ref ref);         // NULL for a constant.

// Gives the first output.
fo_ref fo_emit(fo_builder *code, fo_draft draft);
#define FO_EMIT(code, op, ...) fo_emit(code, (fo_draft){FO_OP_##op, {__VA_ARGS__}})

static inline fo_ref fo_not(fo_builder *code, fo_ref bits) {
    return FO_EMIT(code, AND_NOT, FO_REF_TRUE, bits);
}

static inline fo_ref fo_is_set(fo_builder *code, fo_ref cell) {
    return fo_not(code, FO_EMIT(code, EQUAL, cell, FO_REF_ZERO));
}

static inline fo_ref fo_mask(const fo_builder *code) {
    return code->scopes.items[code->scope].mask;
}

// Keeps only the lanes in `bits`, and gives the scope to return to.
uint32_t fo_narrow(fo_builder *code, fo_ref bits);
void fo_widen(fo_builder *code, uint32_t scope);

// Marks a point across which nothing is known about the entity's columns.
void fo_forget(fo_builder *code);

// If any draft from `start` on is one that acts, takes them all back and gives true.
bool fo_undo_if_acting(fo_builder *code, size_t start);
