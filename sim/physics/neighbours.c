#include "sim/physics/neighbours.h"

#include "sim/number/vec.h"
#include "sim/physics/colliders.h"

static bool try_neighbour(const fo_world *world, fo_row traveller, const fo_neighbour *neighbour,
                          fo_vec outside, fo_teleport *teleport) {
    uint32_t space = fo_zone_named(world->game, neighbour->zone)->space;
    const fo_box *bounds = &world->game->spaces.items[space].bounds;
    fo_vec centre = fo_vec_subtract(outside, neighbour->offset);
    if (!fo_boxes_touch(bounds, &(fo_box){centre, centre})) {
        return false;
    }
    fo_box box = fo_box_moved_into(fo_box_around(centre, fo_half_size(traveller)), bounds);
    *teleport = (fo_teleport){fo_get(traveller, FO_ID), neighbour->zone, fo_box_centre(&box)};
    return !traveller.store->kind->has_size || !fo_collider_overlaps(&world->colliders[space], box);
}

bool fo_find_neighbour_entry(const fo_world *world, fo_row traveller, unsigned axis,
                             fo_teleport *teleport) {
    const fo_zone *zone = fo_zone_named(world->game, fo_get(traveller, FO_ZONE));
    fo_number speed = fo_get(traveller, FO_VELOCITY + axis);
    if (!zone || !zone->neighbours.count || !speed) {
        return false;
    }
    fo_direction way = {axis, speed < 0 ? -1 : 1};
    fo_box box = fo_box_of(traveller);
    int64_t edge = fo_box_face(&world->game->spaces.items[zone->space].bounds, way);
    if ((fo_box_face(&box, way) - edge) * way.sign < 0) {
        return false;
    }
    int64_t inside = (edge - fo_box_face(&box, fo_opposite(way))) * way.sign;
    box = fo_box_moved(box, way, FO_MAX(inside, 0));
    FO_EACH (neighbour, zone->neighbours) {
        if (try_neighbour(world, traveller, neighbour, fo_box_centre(&box), teleport)) {
            return true;
        }
    }
    return false;
}
