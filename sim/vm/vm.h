// Running a program over a batch.
#pragma once

#include "sim/tick/core.h"

#include <string.h>

// `rows` are of the worker's store, and have room to be padded to a whole group of lanes.
void fo_run(fo_worker *worker, const fo_program *program, uint32_t *rows, size_t count);

// The operations that look at or change the world.
typedef void fo_world_op(fo_worker *worker, const fo_instruction *step);
#define FO_DECLARE_OP(name, function, outputs, traits) fo_world_op fo_op_##function;
FO_WORLD_OPS(FO_DECLARE_OP)

// Runs its statement with `lane` as each lane of the instruction's mask.
#define FO_EACH_LANE(lane, worker, step) FO_EACH_BIT (lane, (worker)->frame.cells + (step)->mask)
#define FO_EACH_BIT(bit, words)                                                    \
    for (size_t word_ = 0, bit; word_ < FO_MASK_WORDS; word_++)                    \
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
    return memset(fo_out(&worker->frame, step, index), 0, worker->frame.lanes * sizeof(fo_cell));
}

// What TAKE leaves for the machine's driver, beside the row. Sorting by it brings together the
// rows that run the same scripts.
typedef struct fo_move {
    uint32_t leaf, holder, transition, target;
} fo_move;

enum { FO_STATE_BITS = 13 };
_Static_assert(FO_MAX_STATES < 1 << FO_STATE_BITS, "a move must fit in a sort key");

static inline uint64_t fo_pack_move(fo_move move) {
    uint64_t states = (uint64_t)move.leaf << FO_STATE_BITS | move.holder;
    return (uint64_t)move.transition << 3 * FO_STATE_BITS | states << FO_STATE_BITS | move.target;
}

static inline fo_move fo_unpack_move(uint64_t key) {
    const uint32_t mask = (1 << FO_STATE_BITS) - 1;
    return (fo_move){.leaf = (uint32_t)(key >> 2 * FO_STATE_BITS) & mask,
                     .holder = (uint32_t)(key >> FO_STATE_BITS) & mask,
                     .transition = (uint32_t)(key >> 3 * FO_STATE_BITS),
                     .target = (uint32_t)key & mask};
}
