// Finding the players whom this tick's move has taken into a portal, or over the edge of a zone.
#include "sim/physics/colliders.h"
#include "sim/physics/neighbours.h"
#include "sim/space/impact.h"
#include "sim/tick/phases.h"
#include "sim/world/players.h"

// A traveller must come in from outside, so one who arrives within a portal is not sent back.
static const fo_portal *portal_around_centre(fo_row traveller, const fo_zone *zone) {
    fo_moving_box move = fo_move_of(traveller);
    FO_EACH (portal, zone->portals) {
        if (fo_boxes_touch(&portal->box, &(fo_box){move.to, move.to}) &&
            !fo_boxes_touch(&portal->box, &(fo_box){move.from, move.from})) {
            return portal;
        }
    }
    return NULL;
}

static const fo_portal *first_portal_touched(fo_row traveller, const fo_zone *zone) {
    fo_moving_box move = fo_move_of(traveller);
    fo_hull hull = fo_hull_of(&move);
    const fo_portal *first = NULL;
    fo_fraction earliest = FO_AT_ONCE, when;
    FO_EACH (portal, zone->portals) {
        if (fo_hull_touches(&hull, &portal->box, &when) && when.part &&
            (!first || fo_compare_fractions(when, earliest) < 0)) {
            first = portal;
            earliest = when;
        }
    }
    return first;
}

static fo_teleport teleport_through(const fo_world *world, fo_row traveller,
                                    const fo_portal *portal) {
    const fo_game *game = world->game;
    fo_teleport teleport = {fo_get(traveller, FO_ID), portal->to};
    fo_vec position = fo_get_vec(traveller, FO_POSITION), centre = fo_box_centre(&portal->box);
    for (size_t axis = 0; axis < 3; axis++) {
        teleport.position.axis[axis] =
            fo_add(portal->at.axis[axis], position.axis[axis] - centre.axis[axis]);
    }
    if (game->rules.sweeps_portals && traveller.store->kind->has_size) {
        fo_collider solids = fo_collider_seen_by(
            &world->colliders[fo_zone_named(game, portal->to)->space], teleport.id);
        fo_box box = fo_box_around(teleport.position, fo_half_size(traveller));
        box = fo_collider_push_out(&solids, box);
        teleport.position = fo_box_centre(&box);
    }
    return teleport;
}

static bool find_exit(const fo_world *world, fo_row traveller, const fo_zone *zone,
                      fo_teleport *teleport) {
    const fo_portal *portal = world->game->rules.sweeps_portals
                                  ? first_portal_touched(traveller, zone)
                                  : portal_around_centre(traveller, zone);
    if (portal) {
        *teleport = teleport_through(world, traveller, portal);
        return true;
    }
    return fo_get(traveller, FO_PACE) && (fo_find_neighbour_entry(world, traveller, 1, teleport) ||
                                          fo_find_neighbour_entry(world, traveller, 0, teleport) ||
                                          fo_find_neighbour_entry(world, traveller, 2, teleport));
}

void fo_find_portals(fo_world *world) {
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity = fo_entity_of(world, player);
        const fo_zone *zone =
            entity.store ? fo_zone_named(world->game, fo_get(entity, FO_ZONE)) : NULL;
        fo_teleport teleport;
        if (zone && find_exit(world, entity, zone, &teleport)) {
            fo_check_memory(world, FO_PUSH(world->teleports, teleport));
        }
    }
}
