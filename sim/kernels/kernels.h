// The inner loops, in a portable set and in faster ones for some CPUs. All give the same bits.
//
// A kernel that uses floating point either proves it exact, or notices when it might not be and
// redoes those lanes with integers.
#pragma once

#include "sim/base/list.h"
#include "sim/bytecode/program.h"
#include "sim/space/clearances.h"
#include "sim/space/grid.h"

#include <string.h>

#define FO_RARELY(claim) __builtin_expect(!!(claim), 0)
#define FO_INLINE static inline __attribute__((always_inline))

// Whether z is 0 in every lane, as it always is in two dimensions.
static inline bool fo_is_flat(fo_vec_lanes v) {
    return !v.z.spread && !v.z.cells[0];
}

typedef void fo_kernel(const fo_frame *frame, const fo_instruction *step);

// Few enough candidates that trying them all beats any index.
enum { FO_SMALL_GROUP = 32 };

typedef struct fo_small_group {
    size_t count; // At least 1.
    fo_cell ids[FO_SMALL_GROUP], axes[3][FO_SMALL_GROUP];
    bool is_flat; // Every z is 0, and so is that of whoever asks.
} fo_small_group;

// Motion along one axis, for bodies with no speed limit.
typedef struct fo_axis_motion {
    fo_cell *position, *velocity;
    fo_cell *acceleration; // Zeroed as it is used. May be NULL.
    fo_number gravity;     // In a tick.
    fo_number damping;     // From 0 to 1.
    unsigned tick_rate;
} fo_axis_motion;

// The moves that a run of rows has made in this tick, on the floor plane.
typedef struct fo_plane_moves {
    const fo_cell *from[2], *to[2];
    const fo_cell *sizes[2]; // NULL if they all have `size`.
    fo_number size[2];
} fo_plane_moves;

// Sorting rows into a queue for each of a few states.
enum {
    FO_BUCKET_STATES = 8,
    FO_BUCKET_ROWS = 64,                        // At a time.
    FO_BUCKET_FULL = FO_LANES - FO_BUCKET_ROWS, // A queue this long may not have room for them.
    FO_QUEUE_STRIDE = FO_LANES + 8,             // A kernel may write a little past a queue's end.
};

typedef struct fo_state_buckets {
    const fo_cell *states;
    const fo_cell *halted, *paces; // Optional. A halted or frozen row goes to queue 0, or nowhere.
    uint32_t state_count;
    uint32_t *queues, *sizes;
} fo_state_buckets;

// Reads a block of rows. Any from `end` on are in state 0.
static inline void fo_read_states(const fo_state_buckets *buckets, uint32_t first, uint32_t end,
                                  uint8_t *restrict states) {
    size_t count = FO_MIN(end - first, FO_BUCKET_ROWS);
    memset(states, 0, FO_BUCKET_ROWS);
    for (size_t i = 0; i < count; i++) {
        states[i] = (uint8_t)buckets->states[first + i];
    }
    for (size_t i = 0; buckets->halted && i < count; i++) {
        states[i] &= (uint8_t)(buckets->halted[first + i] - 1);
    }
    for (size_t i = 0; buckets->paces && i < count; i++) {
        states[i] = buckets->paces[first + i] ? states[i] : 0;
    }
}

// Multiplying a number by this and truncating divides it exactly. It errs high, so that a whole
// quotient is never missed, by too little to carry a number under 2^47 over the next one.
static inline double fo_reciprocal(unsigned divisor) {
    return (1 + 0x1p-50) / divisor;
}

typedef struct fo_kernels {
    fo_kernel *arithmetic[FO_ARITHMETIC_OP_COUNT];
    // Does FO_OP_NEAREST, but leaves the lanes that it sets in `unsure` to the caller.
    void (*nearest)(const fo_frame *frame, const fo_instruction *step, const fo_small_group *small,
                    uint64_t unsure[FO_MASK_WORDS]);
    // Sorts rows into the queues until one is full or no row is left. Gives the first row that it
    // has not sorted, or one past that.
    uint32_t (*sort_by_state)(const fo_state_buckets *buckets, uint32_t first, uint32_t end);
    void (*integrate)(const fo_axis_motion *motion, size_t first, size_t end);
    // A box round each whole move, and one step more on each side, for bodies that end flush. It
    // may write three boxes too many.
    void (*box_moves)(const fo_plane_moves *moves, size_t count, fo_grid_box *boxes);
    // A bit for each of 1 to 64 moves of one size, which is set if it may come near a solid.
    uint64_t (*mark_near_solids)(const fo_plane_moves *moves, size_t count,
                                 const fo_clearances *map);
    uint64_t (*digest)(const void *bytes, size_t size); // XXH3
} fo_kernels;

extern const fo_kernels fo_portable_kernels;

fo_kernels fo_fastest_kernels(void); // For this CPU.

// Replaces those that it has faster. Only for a CPU with AVX2 and FMA.
void fo_use_avx2(fo_kernels *kernels);
