// The rows of ops.h that ask about the solids and bounds of the entity's space.
#pragma once

// clang-format off
#define FO_LEVEL_OPS(X)                                                                            \
    X(BOUND, bound, 1, 0)         /* By `index`, the bounds' min x, y or z, or max x, y or z. */   \
    X(SOLID_AT, solid_at, 1, 0)   /* Whether a point is in a solid. */                             \
    X(CROSSES, crosses, 1, 0)     /* Whether the line between two points crosses a solid. */       \
    X(CLEARANCE, clearance, 1, 0) /* How far the box at a point can go in a direction. */
// clang-format on
