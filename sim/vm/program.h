// A compiled script. Each instruction runs over a whole batch of entities, one to a lane.
//
// There are no branches. An instruction has a mask of the lanes that it is for, and is skipped when
// that is empty. Arithmetic computes every lane regardless, since that is quicker than asking;
// whatever reads or changes the world keeps to the mask.
#pragma once

#include "sim/model/game.h"

enum {
    FO_LANES = 256,
    FO_LANE_GROUP = 4, // Kernels work in groups of this many lanes.
    FO_MASK_WORDS = FO_LANES / 64,
    FO_MAX_INPUTS = 7,
    FO_MAX_OUTPUTS = 4,
};

// A bool is a bit a lane, in a register's first cells. Constants are stored once for a group of
// lanes, which is also just enough for a mask.
_Static_assert(FO_MASK_WORDS == FO_LANE_GROUP, "a constant must be able to serve as a mask");
#define FO_TRUE_BITS INT64_C(-1)

enum {
    FO_GIVES_BITS = 1,
    FO_GIVES_ONE = 2,  // Its result is the same in every lane.
    FO_UNMASKED = 4,   // It runs even when its mask is empty, since it may be making one.
    FO_READS_SELF = 8, // It may see the entity's own stores.
    FO_UNSHARED = 16,  // Two with the same inputs are still two.
    FO_ACTS = 16 | 32, // It matters even if nothing uses its result.
};

// X(NAME, function, outputs, traits), then inputs -> outputs. `i` is the instruction's index.
// clang-format off
#define FO_ARITHMETIC_OPS(X)                                                                      \
    X(ADD,       add,       1, 0)                                                                 \
    X(SUBTRACT,  subtract,  1, 0)                                                                 \
    X(MULTIPLY,  multiply,  1, 0)                                                                 \
    X(DIVIDE,    divide,    1, 0)                                                                 \
    X(REMAINDER, modulo,    1, 0)                                                                 \
    X(LEAST,     least,     1, 0)                                                                 \
    X(MOST,      most,      1, 0)                                                                 \
    X(FLOOR,     round_down, 1, 0)                                                                \
    X(SQRT,      root,      1, 0)                                                                 \
    X(SIN,       sine,      1, 0)                                                                 \
    X(COS,       cosine,    1, 0)                                                                 \
    X(ATAN2,     angle,     1, 0)                                                                 \
    X(DOT,       dot,       1, 0)             /* vec, vec */                                      \
    X(ROTATE,    rotate,    2, 0)             /* x, y, degrees -> x, y */                         \
    X(LENGTH,    length,    1, 0)             /* vec, there; the largest number if not there */   \
    X(SHORTER,   shorter,   1, FO_GIVES_BITS) /* vec, there, a constant above 0 */                \
    X(LESS,      less,      1, FO_GIVES_BITS)                                                     \
    X(EQUAL,     equal,     1, FO_GIVES_BITS)                                                     \
    X(SELECT,    select_by, 1, 0)             /* bits, if set, if clear */                        \
    X(AND,       both,      1, FO_GIVES_BITS | FO_UNMASKED)                                       \
    X(OR,        either,    1, FO_GIVES_BITS | FO_UNMASKED)                                       \
    X(AND_NOT,   only_first, 1, FO_GIVES_BITS | FO_UNMASKED)

#define FO_WORLD_OPS(X)                                                                           \
    X(LOAD,       load,       1, FO_UNSHARED)   /* -> own column i */                             \
    X(GLOBAL,     global,     1, FO_GIVES_ONE)  /* -> the world's column i */                     \
    X(NOW,        now,        1, FO_GIVES_ONE)                                                    \
    X(PLAYERS,    players,    1, FO_GIVES_ONE)                                                    \
    X(SIGNAL,     signal,     1, 0)             /* -> column i of the signal being read */        \
    X(SETTLED,    settled,    1, FO_GIVES_BITS) /* -> entered column i is before this step */     \
    X(READ,       read,       1, FO_READS_SELF) /* entity -> its column i, or data[kind] + i */   \
    X(IN_STATE,   in_state,   2, FO_READS_SELF) /* entity -> is in the state, ticks there */      \
    X(WAY,        way,        4, 0)             /* from, entity -> way, there */                  \
    X(NEAREST,    nearest,    4, 0)             /* from -> way, entity; in group i */             \
    X(GROUP_SIZE, group_size, 1, 0)                                                               \
    X(MEMBER,     member,     1, 0)             /* number -> that member of group i */            \
    X(ZONE,       zone,       1, 0)             /* name -> that zone's column i */                \
    X(BOUND,      bound,      1, 0)             /* -> min x, y, z, max x, y, z, by i */           \
    X(SOLID_AT,   solid_at,   1, 0)             /* point */                                       \
    X(CROSSES,    crosses,    1, 0)             /* point, point */                                \
    X(CLEARANCE,  clearance,  1, 0)             /* from, direction */                             \
    X(BONE,       bone,       3, FO_READS_SELF) /* -> where bone i is */                          \
    X(FINISHED,   finished,   1, 0)             /* animation, played */                           \
    X(ARGUMENT,   argument,   1, FO_UNSHARED)   /* value, the last one -> a link; as argument i */ \
    X(CALL,       call,       3, FO_UNSHARED)   /* the last link -> the host function's value */  \
    X(RANDOM,     random,     1, FO_ACTS)       /* low, high */                                   \
    X(STORE,      store,      0, FO_ACTS)       /* value; to own column i */                      \
    X(ACCELERATE, accelerate, 0, FO_ACTS)       /* vec */                                         \
    X(PLAY,       play,       0, FO_ACTS)       /* animation */                                   \
    X(EFFECT,     effect,     0, FO_ACTS)       /* vec, target, value, extra; of type i */        \
    X(TAKE,       take,       0, FO_ACTS)       /* the site's transition */                       \
    X(HEARD,      heard,      0, FO_ACTS)       /* the same, if it has no `to` */                 \
    X(REPORT,     report,     0, FO_ACTS)       /* value; as a note of type i */                  \
    X(ANSWER,     answer,     0, FO_ACTS)       /* value */

// A loop's variables are the only registers that are written twice.
#define FO_LOOP_OPS(X)                                                                            \
    X(COPY,   copy,   1, FO_UNSHARED)           /* value -> a new variable */                     \
    X(MOVE,   move,   0, FO_ACTS)               /* value, variable */                             \
    X(LEAVE,  leave,  0, FO_ACTS | FO_UNMASKED) /* goes to i if the mask is empty */              \
    X(REPEAT, repeat, 0, FO_ACTS | FO_UNMASKED) /* goes to i */

#define FO_OP_CONSTANT(name, function, outputs, traits) FO_OP_##name,
typedef enum fo_op {
    FO_ARITHMETIC_OPS(FO_OP_CONSTANT) FO_WORLD_OPS(FO_OP_CONSTANT) FO_LOOP_OPS(FO_OP_CONSTANT)
} fo_op;
// clang-format on

enum { FO_ARITHMETIC_OP_COUNT = FO_OP_LOAD };

// Where in the game an instruction came from, for blame and explanations.
typedef struct fo_site {
    fo_where where;
    const char *text;
    const fo_machine *machine; // NULL in a query.
    uint32_t state, transition;
    uint32_t culprit; // Who is blamed for its load.
    uint32_t subject; // The signal, kind or column that an effect is about.
    uint32_t group;
    fo_type type; // Of a value that is reported.
} fo_site;

typedef struct fo_operand {
    uint32_t offset; // In cells, from the start of the frame.
    int32_t spread;  // All ones if lanes differ; 0 if the first group of lanes stands for all.
} fo_operand;

typedef struct fo_instruction {
    fo_op op;
    uint32_t index;
    bool is_unmasked;
    uint32_t mask, out[FO_MAX_OUTPUTS];
    fo_operand in[FO_MAX_INPUTS];
    const void *data;
    const fo_site *site;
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
