// Phase 6: the life cycle. It comes last, so that no phase loses an entity in the middle of a loop.
#include "sim/tick/core.h"

#include "sim/number/vec.h"

static void give_birth(fo_world *world, const fo_birth *birth) {
    const fo_effect *spawn = fo_effect_at(world, birth->effect);
    world->creator = spawn->site->culprit;
    fo_row child = fo_create(world, spawn->site->subject, birth->key, spawn->vector, birth->zone);
    if (!child.store) {
        return;
    }
    fo_put(child, FO_OWNER, spawn->actor);
    fo_put(child, FO_FACING, birth->facing);
    for (size_t next = birth->effect + 1; next < world->effect_order.count; next++) {
        const fo_effect *dress = fo_effect_at(world, next);
        if (dress->type != FO_EFFECT_DRESS) {
            break;
        }
        fo_put_value(child, dress->site->subject,
                     (fo_value){dress->site->type, .vec = dress->vector});
    }
    fo_tell_of_effect(world, spawn, child);
    fo_create_parts(world, child);
}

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
            !holds(&portal->box, fo_get_vec(traveller, FO_ORIGIN))) {
            fo_trip trip = {fo_get(traveller, FO_ID), portal->to};
            for (size_t axis = 0; axis < 3; axis++) {
                fo_number centre = (portal->box.min.axis[axis] + portal->box.max.axis[axis]) / 2;
                trip.position.axis[axis] =
                    fo_add(portal->at.axis[axis], position.axis[axis] - centre);
            }
            fo_check_memory(world, FO_PUSH(world->trips, trip));
            return;
        }
    }
}

void fo_find_portals(fo_world *world) {
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_row entity = fo_find(world, fo_get(player, FO_PLAYER_ENTITY));
        const fo_zone *zone =
            entity.store ? fo_zone_named(world->game, fo_get(entity, FO_ZONE)) : NULL;
        if (zone) {
            try_portals(world, entity, zone);
        }
    }
}

static void make_trip(fo_world *world, const fo_trip *trip) {
    fo_row entity = fo_find(world, trip->id);
    if (!entity.store || (trip->zone && !fo_zone_named(world->game, trip->zone))) {
        return;
    }
    if (fo_get(entity, FO_PLAYER) && fo_get(entity, FO_ZONE) != trip->zone) {
        fo_check_memory(world, FO_PUSH(world->arrivals, trip->id));
    }
    fo_put(entity, FO_ZONE, trip->zone);
    fo_put_vec(entity, FO_POSITION, trip->position);
    fo_put(entity, FO_TELEPORTED, world->tick);
}

static void respawn_players(fo_world *world) {
    if (!world->game->respawns || fo_get(fo_globals(world), FO_OUTCOME)) {
        return;
    }
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_number waited = (world->tick - fo_get(player, FO_PLAYER_LOST)) * FO_ONE;
        if (!fo_get(player, FO_PLAYER_ENTITY) && waited >= world->game->respawn) {
            fo_embody(world, player);
        }
    }
}

void fo_turn_life_cycle(fo_world *world) {
    fo_remove_doomed(world);
    FO_EACH (birth, world->births) {
        give_birth(world, birth);
    }
    world->births.count = 0;
    FO_EACH (trip, world->trips) {
        make_trip(world, trip);
    }
    if (world->trips.count) {
        fo_place_parts(world, false);
    }
    respawn_players(world);
    fo_turn_zones(world);
    fo_sort_signals(world);
}
