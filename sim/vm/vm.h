// The virtual machine: it runs a compiled script over a batch of entities, one to a lane.
// sim/bytecode/ops.h lists the operations. Those that touch the world are in this folder.
#pragma once

#include "sim/world/world.h"

#include <string.h>

// `rows` are of the worker's store, and have room to be padded to a whole group of lanes.
void fo_run(fo_worker *worker, const fo_program *program, uint32_t *rows, size_t count);

// The operations that look at or change the world.
typedef void fo_world_op(fo_worker *worker, const fo_instruction *step);
#define FO_DECLARE_OP(name, function, outputs, traits) fo_world_op fo_op_##function;
FO_WORLD_OPS(FO_DECLARE_OP)

// Runs its statement with `lane` as each lane of the instruction's mask.
#define FO_EACH_LANE(lane, worker, step) \
    FO_EACH_BIT (lane, (worker)->frame.cells + (step)->mask, (worker)->frame.lanes)
// The same for the bits that are set in some words, of which there are none from `count` on.
#define FO_EACH_BIT(bit, words, count)                                             \
    for (size_t word_ = 0, end_ = (count), bit; word_ * 64 < end_; word_++)        \
        for (uint64_t left_ = (uint64_t)(words)[word_];                            \
             left_ && ((bit) = word_ * 64 + (size_t)__builtin_ctzll(left_), true); \
             left_ &= left_ - 1)

// One word of the mask that holds the first `count` lanes.
static inline uint64_t fo_first_lanes(size_t count, size_t word) {
    size_t bits = count - FO_MIN(count, word * 64);
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline fo_row fo_self(const fo_worker *worker, size_t lane) {
    return (fo_row){worker->store, worker->rows[lane]};
}

// An output that starts as zeros, since arithmetic goes on to use the lanes outside the mask too.
static inline fo_cell *fo_blank_output(const fo_worker *worker, const fo_instruction *step,
                                       size_t index) {
    fo_cell *out = fo_out(&worker->frame, step, index);
    return worker->frame.lanes <= FO_LANE_GROUP ? memset(out, 0, FO_LANE_GROUP * sizeof *out)
                                                : memset(out, 0, worker->frame.lanes * sizeof *out);
}

typedef struct fo_vec_output {
    fo_cell *x, *y, *z;
} fo_vec_output;

static inline fo_vec_output fo_blank_vec_output(const fo_worker *worker,
                                                const fo_instruction *step) {
    return (fo_vec_output){fo_blank_output(worker, step, 0), fo_blank_output(worker, step, 1),
                           fo_blank_output(worker, step, 2)};
}

static inline void fo_give_vec(fo_vec_output out, size_t lane, fo_vec value) {
    out.x[lane] = value.x;
    out.y[lane] = value.y;
    out.z[lane] = value.z;
}

// The space of a lane's entity. A query is asked in space 0.
static inline uint32_t fo_own_space(const fo_worker *worker, size_t lane) {
    return worker->store ? fo_space_of(worker->world, fo_self(worker, lane)) : 0;
}

// A transition that TAKE has chosen, for phase 2 to carry out: from the active `leaf`, by the given
// `transition` of the state `holder`, to `target`. Sorting rows by it brings together those that
// will run the same scripts.
typedef struct fo_state_change {
    uint32_t leaf, holder, transition, target;
} fo_state_change;

enum { FO_STATE_BITS = 13 };
_Static_assert(FO_MAX_STATES < 1 << FO_STATE_BITS, "a change must fit in a sort key");

static inline uint64_t fo_pack_change(fo_state_change change) {
    uint64_t states = (uint64_t)change.leaf << FO_STATE_BITS | change.holder;
    return (uint64_t)change.transition << 3 * FO_STATE_BITS | states << FO_STATE_BITS |
           change.target;
}

static inline fo_state_change fo_unpack_change(uint64_t key) {
    const uint32_t mask = (1 << FO_STATE_BITS) - 1;
    return (fo_state_change){.leaf = (uint32_t)(key >> 2 * FO_STATE_BITS) & mask,
                             .holder = (uint32_t)(key >> FO_STATE_BITS) & mask,
                             .transition = (uint32_t)(key >> 3 * FO_STATE_BITS),
                             .target = (uint32_t)key & mask};
}
