// The virtual machine's operations. Each is one row:
//
//     X(NAME, function, outputs, traits)
//
// An arithmetic operation's function is a kernel in sim/kernels/. Any other's is fo_op_FUNCTION in
// sim/vm/. A vec is three inputs or outputs, and `index` and `data` are the instruction's own.
#pragma once

#include "sim/bytecode/level_ops.h"

// What the compiler may assume about an operation.
enum {
    FO_GIVES_BITS = 1, // Its result is a bool: one bit for each lane.
    FO_GIVES_ONE = 2,  // Its result is the same in every lane.
    FO_UNMASKED = 4,   // It runs even when its mask is empty, since it may be making a mask.
    FO_READS_SELF = 8, // Its result can change when the entity writes one of its own columns.
    FO_UNSHARED = 16,  // Two of them with the same inputs may not be merged into one.
    FO_ACTS = 16 | 32, // It has a side effect, so it is kept even if nothing uses its result.
};

// clang-format off
#define FO_ARITHMETIC_OPS(X)                                                                       \
    X(ADD, add, 1, 0)                   /* The sum of two numbers. */                              \
    X(SUBTRACT, subtract, 1, 0)         /* The first number less the second. */                    \
    X(MULTIPLY, multiply, 1, 0)         /* The product of two numbers. */                          \
    X(DIVIDE, divide, 1, 0)             /* The first number over the second. */                    \
    X(REMAINDER, modulo, 1, 0)          /* What is left after that division. */                    \
    X(MIN, least, 1, 0)                 /* The smaller of two numbers. */                          \
    X(MAX, most, 1, 0)                  /* The larger of two numbers. */                           \
    X(FLOOR, round_down, 1, 0)          /* A number rounded down to a whole one. */                \
    X(POWER, power, 1, 0)               /* A number to the power of a whole number. */             \
    X(SQRT, root, 1, 0)                 /* The square root of a number. */                         \
    X(SIN, sine, 1, 0)                  /* The sine of an angle in degrees. */                     \
    X(COS, cosine, 1, 0)                /* The cosine of an angle in degrees. */                   \
    X(ATAN2, angle, 1, 0)               /* The angle of a direction, given as y and then x. */     \
    X(DOT, dot, 1, 0)                   /* The dot product of two vecs. */                         \
    X(ROTATE, rotate, 2, 0)             /* An x and a y, turned by an angle in degrees. */         \
    /* The length of a vec; or the largest number if the fourth input is zero, which stands for */ \
    /* a target that does not exist. */                                                            \
    X(LENGTH, length, 1, 0)                                                                        \
    /* Whether LENGTH of the same inputs is under a fifth, a constant above 0. It takes no root. */\
    X(SHORTER, shorter, 1, FO_GIVES_BITS)                                                          \
    /* Whether a vec is no longer than a fourth input, exactly. */                                 \
    X(WITHIN, within, 1, FO_GIVES_BITS)                                                            \
    X(LESS, less, 1, FO_GIVES_BITS)     /* Whether the first cell is below the second. */          \
    X(EQUAL, equal, 1, FO_GIVES_BITS)   /* Whether two cells are the same. */                      \
    X(SELECT, select_by, 1, 0)          /* The second input where a bool holds, else the third. */

// These make masks. The dispatcher does them itself.
#define FO_MASK_OPS(X)                                                                             \
    X(AND, both, 1, FO_GIVES_BITS | FO_UNMASKED)           /* Whether both bools hold. */          \
    X(OR, either, 1, FO_GIVES_BITS | FO_UNMASKED)          /* Whether either bool holds. */        \
    X(AND_NOT, only_first, 1, FO_GIVES_BITS | FO_UNMASKED) /* Whether only the first holds. */

// These read the entity that runs the script, the world, or other entities.
#define FO_READ_OPS(X)                                                                             \
    X(LOAD, load, 1, FO_UNSHARED)        /* The entity's own column `index`. */                    \
    X(GLOBAL, global, 1, FO_GIVES_ONE)   /* Column `index` of the world's row. */                  \
    X(NOW, now, 1, FO_GIVES_ONE)         /* The tick that is being computed. */                    \
    X(PLAYERS, players, 1, FO_GIVES_ONE) /* How many players have joined. */                       \
    X(PARAMETER, parameter, 1, 0)        /* Cell `index` of what the program's caller passed. */   \
    X(SIGNAL, signal, 1, 0)              /* Column `index` of the signal that is being read. */    \
    /* Whether the state whose entry time is in column `index` was entered before this step. */    \
    X(IS_OLD_STATE, is_old_state, 1, FO_GIVES_BITS)                                                \
    /* Column `index` of an entity, or zero if it is gone. If there is `data`, the column counts */\
    /* from what that gives for the entity's kind. A second input moves it on by so many. */       \
    X(READ, read, 1, FO_READS_SELF)                                                                \
    X(READ_PLAYER, read_player, 1, 0)    /* The same for the player with a number. */              \
    /* Whether that player's last place is in the entity's own space. */                           \
    X(IS_NEARBY_PLAYER, is_nearby_player, 1, 0)                                                    \
    X(NTH_PLAYER, nth_player, 1, 0)      /* The number of the player with a place, from 0. */      \
    /* The row of the table `data` that has a name, or -1. */                                      \
    X(TABLE_ROW, table_row, 1, 0)                                                                  \
    /* The cell in a row of the column `data`, which has `index` rows; zero outside it. */         \
    X(TABLE_CELL, table_cell, 1, 0)                                                                \
    /* Whether an entity is in the state that `data` describes, and its ticks there. */            \
    X(IN_STATE, in_state, 2, FO_READS_SELF)                                                        \
    /* The vector from a point to an entity, and whether that entity is still in this space. */    \
    X(OFFSET_TO, offset_to, 4, 0)                                                                  \
    X(ZONE, zone, 1, 0)                  /* Field `index` of the zone with a name. */              \
    X(BONE, bone, 3, FO_READS_SELF)      /* Where the entity's bone `index` is. */                 \
    X(FINISHED, finished, 1, 0)          /* Whether an animation has ended after so many ticks. */

// These search group `index`. Their last input is an id to leave out, which is the entity's own.
#define FO_GROUP_OPS(X)                                                                            \
    X(NEAREST, nearest, 4, 0)       /* The vector from a point to the nearest member; its id. */   \
    X(GROUP_SIZE, group_size, 1, 0) /* How many members there are. */                              \
    X(MEMBER, member, 1, 0)         /* The member with a place in id order, counted from 0. */ \
    /* Lists the members that the fo_search `data` finds around a point, within a radius. It */    \
    /* gives where they start among the worker's candidates, and how many there are. */            \
    X(SEARCH, search, 2, FO_ACTS)                                                                  \
    /* The rest name no group. This is candidate number n from a start, in list `index`. */        \
    X(CANDIDATE, candidate, 1, FO_UNSHARED)                                                        \
    X(REJECT, reject, 0, FO_ACTS)   /* Replaces that candidate by none. */                         \
    /* Of two entities, the one nearer to a point: the first on a tie, unless it is none. */       \
    X(NEARER, nearer, 1, 0)

// These leave the script for something outside it.
#define FO_CALL_OPS(X)                                                                             \
    /* Sets a value aside as argument `index` of a call. Its fourth input is the result of the */  \
    /* ARGUMENT before it, so that the compiler keeps or drops the whole chain together. */        \
    X(ARGUMENT, argument, 1, FO_UNSHARED)                                                          \
    /* Calls the host function `data` on the arguments whose chain ends in its input. */           \
    X(CALL, call, 3, FO_UNSHARED)                                                                  \
    /* The same, but asks the query `data` of the world as it was at an earlier tick. */           \
    /* Its fourth output says whether that world is still kept. */                                 \
    X(WAS, was, 4, FO_UNSHARED)

// These change something.
#define FO_WRITE_OPS(X)                                                                            \
    X(RANDOM, random, 1, FO_ACTS)         /* The entity's next draw between two numbers. */        \
    X(STORE, store, 0, FO_ACTS)           /* Writes a cell to the entity's own column `index`. */  \
    /* Writes a value as item n of the list var at column `index`, if it has such an item. */      \
    X(SET_ITEM, set_item, 0, FO_ACTS)                                                              \
    X(REMOVE_ITEM, remove_item, 0, FO_ACTS) /* Removes that item, and closes the gap. */           \
    X(ACCELERATE, accelerate, 0, FO_ACTS) /* Adds a vec to its acceleration for this tick. */      \
    X(PLAY, play, 0, FO_ACTS)             /* Starts the animation with a name. */                  \
    /* Queues the site's action, from a vec, a target, a value, an extra number and a label. It */ \
    /* counts toward the limit on effects unless `index` is set. */                                \
    X(EFFECT, effect, 0, FO_ACTS)                                                                  \
    X(TAKE, take, 0, FO_ACTS)             /* Chooses the site's transition, to be taken next. */   \
    /* Marks the signal as used by the site's transition, which has no `to`. */                    \
    X(HANDLE_SIGNAL, handle_signal, 0, FO_ACTS)                                                    \
    X(REPORT, report, 0, FO_ACTS)         /* Gives a value to the observer, as note `index`. */    \
    X(ANSWER, answer, 0, FO_ACTS)         /* Hands a value back to the program's caller. */

#define FO_WORLD_OPS(X) \
    FO_READ_OPS(X) FO_GROUP_OPS(X) FO_LEVEL_OPS(X) FO_CALL_OPS(X) FO_WRITE_OPS(X)

// A loop's variables are the only registers that are written twice.
#define FO_LOOP_OPS(X)                                                                             \
    X(COPY, copy, 1, FO_UNSHARED)               /* Makes a variable that starts as a value. */     \
    X(MOVE, move, 0, FO_ACTS)                   /* Writes a value to such a variable. */           \
    X(LEAVE, leave, 0, FO_ACTS | FO_UNMASKED)   /* Jumps to `index` if no lane is left. */         \
    X(REPEAT, repeat, 0, FO_ACTS | FO_UNMASKED) /* Jumps back to `index`. */

#define FO_OP_CONSTANT(name, function, outputs, traits) FO_OP_##name,
typedef enum fo_op {
    FO_ARITHMETIC_OPS(FO_OP_CONSTANT) FO_MASK_OPS(FO_OP_CONSTANT)
    FO_WORLD_OPS(FO_OP_CONSTANT) FO_LOOP_OPS(FO_OP_CONSTANT)
} fo_op;
// clang-format on

enum { FO_ARITHMETIC_OP_COUNT = FO_OP_AND };
