// From drafts to instructions: drops what nothing uses, and shares out as few registers as it can,
// so that a batch's frame stays in the nearest cache.
#include "sim/script/builder.h"

// Not a power of two, or the same lane of every register would compete for one set of the cache.
enum { REGISTER_CELLS = FO_LANES + 8 };

typedef struct value {
    uint32_t last_use; // One past the last draft that needs it; 0 if none does.
    fo_operand operand;
    bool is_in_register;
} value;

typedef struct loop {
    uint32_t top, end;
} loop;

typedef struct assembler {
    const fo_builder *code;
    value *values;
    bool *is_kept;
    FO_LIST(loop) loops; // Those around the draft in hand, outermost first.
    fo_indices spare_registers;
    size_t frame_cells;
} assembler;

static fo_ref mask_of(const fo_builder *code, const fo_draft *draft) {
    return code->scopes.items[draft->scope].mask;
}

static void use(assembler *a, fo_ref ref, uint32_t at) {
    // What a loop takes from outside must last through all its passes.
    uint32_t made_at = a->code->values.items[ref].draft;
    FO_EACH (around, a->loops) {
        if (made_at < around->top) {
            at = around->end;
            break;
        }
    }
    a->values[ref].last_use = FO_MAX(a->values[ref].last_use, at + 1);
}

static bool is_needed(const assembler *a, const fo_draft *draft) {
    fo_op_facts facts = fo_ops[draft->op];
    if (mask_of(a->code, draft) == FO_REF_ZERO && !(facts.traits & FO_UNMASKED) && !facts.outputs) {
        return false;
    }
    bool needed = (facts.traits & FO_ACTS) == FO_ACTS;
    for (unsigned i = 0; i < facts.outputs; i++) {
        needed |= a->values[draft->out + i].last_use != 0;
    }
    return needed;
}

static size_t find_uses(assembler *a) {
    size_t kept = 0;
    for (uint32_t at = (uint32_t)a->code->drafts.count; at-- > 0;) {
        const fo_draft *draft = &a->code->drafts.items[at];
        while (a->loops.count && at < a->loops.items[a->loops.count - 1].top) {
            a->loops.count--;
        }
        if (draft->op == FO_OP_REPEAT) {
            *FO_ADD(a->code->arena, a->loops) = (loop){draft->index, at};
        }
        a->is_kept[at] = is_needed(a, draft);
        if (a->is_kept[at]) {
            kept++;
            use(a, mask_of(a->code, draft), at);
            for (size_t i = 0; i < FO_MAX_INPUTS; i++) {
                use(a, draft->in[i], at);
            }
        }
    }
    return kept;
}

static void place_constants(assembler *a, fo_program *program, fo_arena *arena) {
    FO_LIST(fo_cell) cells = {0};
    for (fo_ref ref = 0; ref < a->code->values.count; ref++) {
        fo_cell constant;
        if (a->values[ref].last_use && fo_is_constant(a->code, ref, &constant)) {
            a->values[ref].operand.offset = FO_MASK_WORDS + (uint32_t)cells.count;
            for (size_t lane = 0; lane < FO_LANE_GROUP; lane++) {
                *FO_ADD(a->code->arena, cells) = constant;
            }
        }
    }
    program->constants = fo_arena_copy(arena, cells.items, cells.count, sizeof(fo_cell));
    program->constant_cells = cells.count;
    a->frame_cells = FO_MASK_WORDS + cells.count;
}

// A mask, or a value that is the same in every lane, is small enough to have a place of its own.
static uint32_t place_output(assembler *a, value *out, unsigned traits) {
    out->is_in_register = !(traits & (FO_GIVES_BITS | FO_GIVES_ONE));
    out->operand.spread = out->is_in_register ? -1 : 0;
    if (out->is_in_register && a->spare_registers.count) {
        out->operand.offset = a->spare_registers.items[--a->spare_registers.count];
    } else {
        out->operand.offset = (uint32_t)a->frame_cells;
        a->frame_cells += out->is_in_register ? REGISTER_CELLS : FO_LANE_GROUP;
    }
    return out->operand.offset;
}

static void release_if_done(assembler *a, fo_ref ref, uint32_t at) {
    value *done = &a->values[ref];
    if (done->is_in_register && done->last_use <= at + 1) {
        *FO_ADD(a->code->arena, a->spare_registers) = done->operand.offset;
        done->is_in_register = false;
    }
}

static fo_instruction translate(assembler *a, const fo_draft *draft, uint32_t at) {
    fo_op_facts facts = fo_ops[draft->op];
    fo_instruction step = {.op = draft->op,
                           .index = draft->index,
                           .mask = a->values[mask_of(a->code, draft)].operand.offset,
                           .data = draft->data,
                           .site = draft->site};
    step.guard = facts.traits & FO_UNMASKED ? 0 : step.mask;
    // Outputs are placed before inputs are released, so that no kernel writes over its own input.
    for (unsigned i = 0; i < facts.outputs; i++) {
        step.out[i] = place_output(a, &a->values[draft->out + i], facts.traits);
    }
    for (size_t i = 0; i < FO_MAX_INPUTS; i++) {
        step.in[i] = a->values[draft->in[i]].operand;
        release_if_done(a, draft->in[i], at);
    }
    for (unsigned i = 0; i < facts.outputs; i++) {
        release_if_done(a, draft->out + i, at);
    }
    if (draft->op == FO_OP_REPEAT) {
        for (fo_ref ref = 0; ref < a->code->drafts.items[draft->index].out; ref++) {
            release_if_done(a, ref, at);
        }
    }
    return step;
}

static void link_skips(fo_instruction *steps, size_t count) {
    for (size_t i = count; i-- > 0;) {
        bool is_alike = i + 1 < count && steps[i + 1].guard == steps[i].guard;
        steps[i].skip_to = is_alike ? steps[i + 1].skip_to : (uint32_t)i + 1;
    }
}

const fo_program *fo_assemble(const fo_builder *code, fo_arena *arena) {
    assembler a = {.code = code,
                   .values = FO_NEW(code->arena, value, code->values.count),
                   .is_kept = FO_NEW(code->arena, bool, code->drafts.count)};
    size_t count = find_uses(&a);
    if (!count) {
        return NULL;
    }
    fo_program *program = FO_NEW(arena, fo_program, 1);
    fo_instruction *steps = FO_NEW(arena, fo_instruction, count);
    uint32_t *moved_to = FO_NEW(code->arena, uint32_t, code->drafts.count + 1);
    place_constants(&a, program, arena);
    for (uint32_t at = 0; at < code->drafts.count; at++) {
        if (a.is_kept[at]) {
            steps[moved_to[at]] = translate(&a, &code->drafts.items[at], at);
        }
        moved_to[at + 1] = moved_to[at] + a.is_kept[at];
    }
    for (size_t i = 0; i < count; i++) {
        if (steps[i].op == FO_OP_LEAVE || steps[i].op == FO_OP_REPEAT) {
            steps[i].index = moved_to[steps[i].index];
        }
    }
    link_skips(steps, count);
    program->instructions = steps;
    program->instruction_count = count;
    program->frame_cells = a.frame_cells;
    return program;
}
