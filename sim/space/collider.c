#include "sim/space/collider.h"

#include "sim/space/box_queries.h"

void fo_collider_free(fo_collider *collider) {
    *collider = (fo_collider){0};
}

bool fo_collider_overlaps(const fo_collider *collider, fo_box box) {
    return fo_tree_overlaps(&collider->terrain->full, box);
}

bool fo_collider_holds(const fo_collider *collider, fo_vec point) {
    return fo_tree_holds(&collider->terrain->full, point);
}

bool fo_collider_blocks_line(const fo_collider *collider, fo_vec from, fo_vec to) {
    return fo_tree_crosses(&collider->terrain->full, from, to);
}

int64_t fo_collider_clearance(const fo_collider *collider, fo_box box, unsigned axis, int direction,
                              int64_t reach) {
    return fo_tree_gap(&collider->terrain->full, box, axis, direction, reach);
}
