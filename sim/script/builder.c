#include "sim/script/builder.h"

#include "sim/kernels/kernels.h"

#include <string.h>

// How far back to look for the same value, so that a huge script still compiles in linear time.
enum { MEMORY = 256 };

#define FACTS(name, function, outputs, traits) {outputs, traits},
const fo_op_facts fo_ops[] = {FO_ARITHMETIC_OPS(FACTS) FO_MASK_OPS(FACTS) FO_WORLD_OPS(FACTS)
                                  FO_LOOP_OPS(FACTS)};

static fo_ref add_value(fo_builder *code, uint32_t draft, fo_cell constant) {
    *FO_ADD(code->arena, code->values) = (fo_origin){draft, constant};
    return (fo_ref)code->values.count - 1;
}

void fo_start_program(fo_builder *code, fo_arena *arena) {
    *code = (fo_builder){.arena = arena};
    add_value(code, FO_NO_INDEX, 0);
    add_value(code, FO_NO_INDEX, FO_TRUE_BITS);
    add_value(code, FO_NO_INDEX, 0);
    *FO_ADD(arena, code->scopes) = (fo_lane_scope){.mask = FO_REF_ALL_LANES, .is_open = true};
}

bool fo_is_constant(const fo_builder *code, fo_ref ref, fo_cell *value) {
    if (value) {
        *value = code->values.items[ref].constant;
    }
    return code->values.items[ref].draft == FO_NO_INDEX && ref != FO_REF_ALL_LANES;
}

static bool equals(const fo_builder *code, fo_ref ref, fo_cell wanted) {
    fo_cell value;
    return fo_is_constant(code, ref, &value) && value == wanted;
}

fo_ref fo_constant(fo_builder *code, fo_cell value) {
    if (value == 0 || value == FO_TRUE_BITS) {
        return value ? FO_REF_TRUE : FO_REF_ZERO;
    }
    for (size_t ref = code->values.count; ref-- > 0 && code->values.count - ref < MEMORY;) {
        if (equals(code, (fo_ref)ref, value)) {
            return (fo_ref)ref;
        }
    }
    return add_value(code, FO_NO_INDEX, value);
}

const fo_draft *fo_maker_of(const fo_builder *code, fo_ref ref) {
    uint32_t draft = code->values.items[ref].draft;
    return draft == FO_NO_INDEX ? NULL : &code->drafts.items[draft];
}

static fo_ref constant_outputs(fo_builder *code, const fo_cell *values, unsigned count) {
    if (count <= 1) {
        return fo_constant(code, values[0]);
    }
    fo_ref first = (fo_ref)code->values.count;
    for (unsigned i = 0; i < count; i++) {
        add_value(code, FO_NO_INDEX, values[i]);
    }
    return first;
}

// Folding runs the real kernel on one lane, so it cannot disagree with it.
static bool fold(fo_builder *code, const fo_draft *draft, fo_ref *result) {
    fo_cell cells[(FO_MAX_INPUTS + FO_MAX_OUTPUTS) * FO_LANE_GROUP] = {0};
    fo_instruction step = {.op = draft->op};
    for (size_t i = 0; i < FO_MAX_INPUTS; i++) {
        step.in[i].offset = (uint32_t)i * FO_LANE_GROUP;
        if (!fo_is_constant(code, draft->in[i], &cells[step.in[i].offset])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < FO_MAX_OUTPUTS; i++) {
        step.out[i] = (FO_MAX_INPUTS + i) * FO_LANE_GROUP;
    }
    fo_portable_kernels.arithmetic[draft->op](&(fo_frame){cells, 1}, &step);
    fo_cell values[FO_MAX_OUTPUTS] = {cells[step.out[0]], cells[step.out[1]]};
    if (fo_ops[draft->op].traits & FO_GIVES_BITS) {
        values[0] = values[0] & 1 ? FO_TRUE_BITS : 0;
    }
    *result = constant_outputs(code, values, fo_ops[draft->op].outputs);
    return true;
}

// A length is under `bound` just when its square is under the bound's, which needs no root.
static bool compare_squares(fo_builder *code, fo_ref length, fo_cell bound, fo_ref *result) {
    const fo_draft *maker = fo_maker_of(code, length);
    if (!maker || maker->op != FO_OP_LENGTH || bound <= 0 || bound > FO_NUMBER_MAX) {
        return false;
    }
    fo_draft shorter = {FO_OP_SHORTER, {maker->in[0], maker->in[1], maker->in[2], maker->in[3]}};
    shorter.in[4] = fo_constant(code, bound);
    *result = fo_emit(code, shorter);
    return true;
}

static bool simplify_less(fo_builder *code, fo_ref a, fo_ref b, fo_ref *result) {
    fo_cell bound;
    if (fo_is_constant(code, a, &bound) && compare_squares(code, b, bound + 1, result)) {
        *result = fo_not(code, *result);
        return true;
    }
    return fo_is_constant(code, b, &bound) && compare_squares(code, a, bound, result);
}

// Constants that decide an operation: with `side` equal to `value`, it gives input `gives`.
static const struct {
    fo_op op;
    unsigned side, gives;
    fo_cell value;
} identities[] = {
    {FO_OP_ADD, 0, 1, 0},
    {FO_OP_ADD, 1, 0, 0},
    {FO_OP_SUBTRACT, 1, 0, 0},
    {FO_OP_MULTIPLY, 0, 0, 0},
    {FO_OP_MULTIPLY, 1, 1, 0},
    {FO_OP_MULTIPLY, 0, 1, FO_ONE},
    {FO_OP_MULTIPLY, 1, 0, FO_ONE},
    {FO_OP_DIVIDE, 0, 0, 0},
    {FO_OP_DIVIDE, 1, 0, FO_ONE},
    {FO_OP_SELECT, 0, 1, FO_TRUE_BITS},
    {FO_OP_SELECT, 0, 2, 0},
    {FO_OP_AND, 0, 1, FO_TRUE_BITS},
    {FO_OP_AND, 1, 0, FO_TRUE_BITS},
    {FO_OP_AND, 0, 0, 0},
    {FO_OP_AND, 1, 1, 0},
    {FO_OP_OR, 0, 1, 0},
    {FO_OP_OR, 1, 0, 0},
    {FO_OP_AND_NOT, 1, 0, 0},
    {FO_OP_AND_NOT, 0, 0, 0},
};

static bool simplify(fo_builder *code, const fo_draft *draft, fo_ref *result) {
    for (size_t i = 0; i < FO_COUNT(identities); i++) {
        if (identities[i].op == draft->op &&
            equals(code, draft->in[identities[i].side], identities[i].value)) {
            *result = draft->in[identities[i].gives];
            return true;
        }
    }
    if (draft->op == FO_OP_SELECT && draft->in[1] == draft->in[2]) {
        *result = draft->in[1];
        return true;
    }
    if (draft->op >= FO_OP_AND) { // Of two constant bools, the identities leave only two trues.
        *result = draft->op == FO_OP_OR ? draft->in[0] : FO_REF_ZERO;
        return equals(code, draft->in[0], FO_TRUE_BITS) && equals(code, draft->in[1], FO_TRUE_BITS);
    }
    return fold(code, draft, result) ||
           (draft->op == FO_OP_LESS && simplify_less(code, draft->in[0], draft->in[1], result));
}

static bool is_same(const fo_draft *a, const fo_draft *b) {
    return a->op == b->op && a->index == b->index && a->data == b->data &&
           memcmp(a->in, b->in, sizeof a->in) == 0;
}

static bool recall(const fo_builder *code, const fo_draft *draft, fo_ref *result) {
    bool is_load = draft->op == FO_OP_LOAD;
    bool reads_self = is_load || fo_ops[draft->op].traits & FO_READS_SELF;
    if (!is_load && fo_ops[draft->op].traits & FO_UNSHARED) {
        return false;
    }
    size_t oldest = code->drafts.count - FO_MIN(code->drafts.count, MEMORY);
    oldest = reads_self ? FO_MAX(oldest, code->barrier) : oldest;
    for (size_t i = code->drafts.count; i-- > oldest;) {
        const fo_draft *earlier = &code->drafts.items[i];
        bool is_usable = code->scopes.items[earlier->scope].is_open;
        if (earlier->op == FO_OP_STORE && reads_self &&
            (!is_load || earlier->index == draft->index)) {
            *result = earlier->in[0];
            return is_load && is_usable;
        }
        if (is_usable && is_same(earlier, draft)) {
            *result = earlier->out;
            return true;
        }
    }
    return false;
}

fo_ref fo_emit(fo_builder *code, fo_draft draft) {
    fo_ref result;
    unsigned outputs = fo_ops[draft.op].outputs;
    if (draft.op < FO_OP_LOAD && simplify(code, &draft, &result)) {
        return result;
    }
    if (recall(code, &draft, &result)) {
        return result;
    }
    draft.scope = code->scope;
    draft.out = (fo_ref)code->values.count;
    for (unsigned i = 0; i < outputs; i++) {
        add_value(code, (uint32_t)code->drafts.count, 0);
    }
    *FO_ADD(code->arena, code->drafts) = draft;
    return draft.out;
}

uint32_t fo_narrow(fo_builder *code, fo_ref bits) {
    uint32_t outer = code->scope;
    fo_ref mask = FO_EMIT(code, AND, fo_mask(code), bits);
    code->scope = (uint32_t)code->scopes.count;
    *FO_ADD(code->arena, code->scopes) = (fo_lane_scope){mask, outer, true};
    return outer;
}

void fo_widen(fo_builder *code, uint32_t scope) {
    for (; code->scope != scope; code->scope = code->scopes.items[code->scope].parent) {
        code->scopes.items[code->scope].is_open = false;
    }
}

void fo_forget(fo_builder *code) {
    code->barrier = code->drafts.count;
}

bool fo_undo_if_acting(fo_builder *code, size_t start) {
    for (size_t i = start; i < code->drafts.count; i++) {
        if ((fo_ops[code->drafts.items[i].op].traits & FO_ACTS) == FO_ACTS) {
            code->drafts.count = start;
            code->barrier = FO_MIN(code->barrier, start);
            return true;
        }
    }
    return false;
}
