// The rows of ops.h that ask about the solids, bounds and regions of the entity's space.
#pragma once

// clang-format off
#define FO_LEVEL_OPS(X)                                                                            \
    X(BOUND, bound, 1, 0)         /* By `index`, the bounds' min x, y or z, or max x, y or z. */   \
    X(SOLID_AT, solid_at, 1, 0)   /* Whether a point is in a solid. */                             \
    X(CROSSES, crosses, 1, 0)     /* Whether the line between two points crosses a solid. */       \
    X(IN_REGION, in_region, 1, 0) /* Whether a point is in the region with a name. */              \
    /* How far the entity's box, at a point, can go in a direction. */                             \
    X(CLEARANCE, clearance, 1, FO_READS_SELF)                                                      \
    /* The first solid on the line between two points, or member of group `index` if that is */    \
    /* one, or the entity that is its last input. It gives whether it found any, the entity, */    \
    /* the point and the normal. */                                                                \
    X(RAY, ray, 8, 0)                                                                              \
    /* How much of such a line is left where it hits an entity's box, in 2^-60ths rounded up; */   \
    /* or 0 if it misses. */                                                                       \
    X(RAY_LEFT, ray_left, 1, 0)                                                                    \
    /* The shortest way for the entity's box from a point to a goal: the direction in which it */  \
    /* begins, and its length. There is none unless its last input is set. `index` is set if */    \
    /* the script asks for the direction. */                                                       \
    X(PATH, path, 4, FO_READS_SELF)
// clang-format on
