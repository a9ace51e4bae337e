// A compiled script. Each instruction runs over a whole batch of entities, one to a lane.
//
// There are no branches. An instruction has a mask of the lanes that it is for, and is skipped when
// that is empty. Arithmetic computes every lane regardless, since that is quicker than asking;
// whatever reads or changes the world keeps to the mask.
#pragma once

#include "foliot/value.h"
#include "sim/bytecode/ops.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    FO_LANES = 256,
    FO_LANE_GROUP = 4, // Kernels work in groups of this many lanes.
    FO_MASK_WORDS = FO_LANES / 64,
    FO_MAX_INPUTS = 7,
    FO_MAX_OUTPUTS = 8,
};

// A bool is a bit a lane, in a register's first cells. Constants are stored once for a group of
// lanes, which is also just enough for a mask.
_Static_assert(FO_MASK_WORDS == FO_LANE_GROUP, "a constant must be able to serve as a mask");
#define FO_TRUE_BITS INT64_C(-1)

typedef struct fo_operand {
    uint32_t offset; // In cells, from the start of the frame.
    int32_t spread;  // All ones if lanes differ; 0 if the first group of lanes stands for all.
} fo_operand;

typedef struct fo_instruction {
    fo_op op;
    uint32_t index;
    uint32_t guard; // It is skipped if this mask is empty: its own, or for some that of the batch.
    uint32_t skip_to; // The next instruction that has another guard.
    uint32_t mask, out[FO_MAX_OUTPUTS];
    fo_operand in[FO_MAX_INPUTS];
    const void *data;
    const struct fo_site *site; // Where in the game it came from.
} fo_instruction;

// A frame starts with the mask of all the batch's lanes, then the constants, then the registers.
typedef struct fo_program {
    const fo_instruction *instructions;
    size_t instruction_count;
    const fo_cell *constants;
    size_t constant_cells, frame_cells;
} fo_program;

typedef struct fo_frame {
    fo_cell *cells;
    size_t lanes; // Under FO_LANE_GROUP, or padded to a multiple of it.
} fo_frame;

typedef struct fo_lanes {
    const fo_cell *cells;
    size_t spread;
} fo_lanes;

static inline fo_lanes fo_in(const fo_frame *frame, const fo_instruction *step, size_t input) {
    fo_operand operand = step->in[input];
    return (fo_lanes){frame->cells + operand.offset, (size_t)(ptrdiff_t)operand.spread};
}

static inline fo_cell *fo_out(const fo_frame *frame, const fo_instruction *step, size_t output) {
    return frame->cells + step->out[output];
}

static inline fo_cell fo_lane(fo_lanes lanes, size_t lane) {
    return lanes.cells[lane & lanes.spread];
}

typedef struct fo_vec_lanes {
    fo_lanes x, y, z;
} fo_vec_lanes;

static inline fo_vec_lanes fo_in_vec(const fo_frame *frame, const fo_instruction *step,
                                     size_t first) {
    return (fo_vec_lanes){fo_in(frame, step, first), fo_in(frame, step, first + 1),
                          fo_in(frame, step, first + 2)};
}

static inline fo_vec fo_vec_lane(fo_vec_lanes lanes, size_t lane) {
    return (fo_vec){{fo_lane(lanes.x, lane), fo_lane(lanes.y, lane), fo_lane(lanes.z, lane)}};
}
