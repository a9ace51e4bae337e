// The earlier names of box_queries.h, kept until their callers have moved to collider.h.
#pragma once

#include "sim/space/box_queries.h"

#define fo_solids_overlap fo_tree_overlaps
#define fo_solids_hold fo_tree_holds
#define fo_solids_cross fo_tree_crosses
#define fo_solids_gap fo_tree_gap
