// A visibility graph. A shortest path bends only at the corners of obstacles, so the graph holds
// those corners, and the straight legs between the ones that can see each other.
//
// A path that goes round a corner comes from the quadrant on one *side* of the obstacle and leaves
// by the quadrant on the other. Side 0 is the one beside the obstacle's edge that runs along x,
// and side 1 is beside its edge along y.
#pragma once

#include "sim/space/path_sight.h"

typedef struct fo_corner {
    fo_point point;
    int inward[2]; // The signs of x and y that lead into its obstacle.
} fo_corner;

typedef struct fo_leg {
    uint32_t to;
    float opening; // How far it turns from the obstacle's edge: 0 along it, and 1 square to it.
    int64_t length;
} fo_leg;

// A corner's sight of a cell.
typedef struct fo_corner_view {
    uint32_t flank; // The corner * 2 + the side that it looks out of.
    fo_beam beam;
} fo_corner_view;

// A zeroed graph is ready. Set the area and obstacles of `grid`, and build.
typedef struct fo_path_graph {
    fo_path_grid grid;
    FO_LIST(fo_corner) corners;
    FO_LIST(fo_leg) legs; // Each is listed from both its ends, by opening.
    FO_LIST(fo_corner_view) views;
    fo_indices corner_starts, view_starts; // By cell.
    fo_indices leg_starts;                 // By flank.
} fo_path_graph;

// The graph is whole only if the effort can go on afterwards.
void fo_path_graph_build(fo_path_graph *graph, fo_effort *effort);
void fo_path_graph_free(fo_path_graph *graph);

// The sign of x or y in the quadrant on one side of a corner.
static inline int fo_corner_side_sign(const fo_corner *corner, unsigned side, unsigned axis) {
    return axis == side ? corner->inward[axis] : -corner->inward[axis];
}

// The side of a corner that a point is on, edges included. It is -1 for the corner's own point,
// and for one that is straight behind or before its obstacle.
static inline int fo_corner_side(const fo_corner *corner, fo_point point) {
    int64_t x = (point.at[0] - corner->point.at[0]) * corner->inward[0];
    int64_t y = (point.at[1] - corner->point.at[1]) * corner->inward[1];
    bool is_first = x >= 0 && y <= 0, is_second = x <= 0 && y >= 0;
    return is_first == is_second ? -1 : is_second;
}

// An estimate of the opening of the line from a corner to a point on one of its sides.
static inline float fo_corner_opening(const fo_corner *corner, unsigned side, fo_point point) {
    double along = fabs((double)(point.at[side] - corner->point.at[side]));
    double across = fabs((double)(point.at[!side] - corner->point.at[!side]));
    return (float)(across / (along + across));
}

// The distance between two points, rounded up so that no detour is shorter than a straight leg.
int64_t fo_leg_length(fo_point from, fo_point to);
