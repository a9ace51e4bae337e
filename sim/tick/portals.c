// Finding the players whom this tick's move has taken into a portal.
#include "sim/number/vec.h"
#include "sim/tick/phases.h"
#include "sim/world/players.h"

static bool holds(const fo_box *box, fo_vec point) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (point.axis[axis] < box->min.axis[axis] || point.axis[axis] > box->max.axis[axis]) {
            return false;
        }
    }
    return true;
}

// A traveller must come in from outside, so one who arrives within a portal is not sent back.
static void try_portals(fo_world *world, fo_row traveller, const fo_zone *zone) {
    fo_vec position = fo_get_vec(traveller, FO_POSITION);
    FO_EACH (portal, zone->portals) {
        if (holds(&portal->box, position) &&
            !holds(&portal->box, fo_get_vec(traveller, FO_MOVED_FROM))) {
            fo_teleport teleport = {fo_get(traveller, FO_ID), portal->to};
            for (size_t axis = 0; axis < 3; axis++) {
                fo_number centre = (portal->box.min.axis[axis] + portal->box.max.axis[axis]) / 2;
                teleport.position.axis[axis] =
                    fo_add(portal->at.axis[axis], position.axis[axis] - centre);
            }
            fo_check_memory(world, FO_PUSH(world->teleports, teleport));
            return;
        }
    }
}

void fo_find_portals(fo_world *world) {
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity = fo_entity_of(world, player);
        const fo_zone *zone =
            entity.store ? fo_zone_named(world->game, fo_get(entity, FO_ZONE)) : NULL;
        if (zone) {
            try_portals(world, entity, zone);
        }
    }
}
