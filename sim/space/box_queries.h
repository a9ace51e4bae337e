// Queries that treat every box in a tree as solid. The collider is built from these. A shared edge
// is no overlap.
#pragma once

#include "sim/space/tree.h"

bool fo_tree_overlaps(const fo_tree *tree, fo_box box);

// Whether a point is in a solid. A solid holds its `min` edges and not its `max` ones, so that
// tiles leave no seam.
bool fo_tree_holds(const fo_tree *tree, fo_vec point);

// Whether the straight line between two points passes through a solid. One that runs along a face
// or grazes a corner does not.
bool fo_tree_crosses(const fo_tree *tree, fo_vec from, fo_vec to);

// How far `box` can go along `axis`, toward the sign of `direction`, before it is flush with a
// solid: 0 if it is flush now. Solids that it already overlaps do not count. Any distance over
// `reach` is given as `reach` + 1.
int64_t fo_tree_gap(const fo_tree *tree, fo_box box, unsigned axis, int direction, int64_t reach);
