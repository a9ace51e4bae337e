// Warnings about portals that format 1's rule makes useless. That rule looks only at the centre of
// the player's box, and does not put a traveller out of solids.
#include "sim/load/space.h"
#include "sim/number/vec.h"
#include "sim/space/collider.h"

enum {
    MOST_WARNINGS = 10,
    MOST_TRIES = 4096, // Of places in one portal. Past this it gets the benefit of the doubt.
    MOST_DEPTH = 64,
};

typedef struct door {
    const fo_game *game;
    const fo_portal *portal;
    fo_collider solids;
    fo_vec half; // Of the player's box.
    unsigned tries;
    fo_box body, obstacle;
} door;

static bool is_clear_of(void *context, const fo_solid *solid, fo_id id) {
    door *d = context;
    (void)id;
    d->obstacle = solid->box;
    return !fo_boxes_overlap(&d->body, &solid->box, d->game->dimensions);
}

// Whether the player fits with its centre anywhere in `places`. If a solid is in the way at one
// place, that leaves only the parts of `places` on each side of that solid.
static bool has_room(door *d, fo_box places, unsigned depth) {
    d->body = fo_box_around(fo_box_centre(&places), d->half);
    if (++d->tries > MOST_TRIES || depth > MOST_DEPTH ||
        fo_collider_visit(&d->solids, &d->body, is_clear_of, d)) {
        return true;
    }
    fo_box obstacle = d->obstacle;
    for (unsigned axis = 0; axis < d->game->dimensions; axis++) {
        fo_number *min = &places.min.axis[axis], *max = &places.max.axis[axis];
        fo_box before = places, after = places;
        before.max.axis[axis] = obstacle.min.axis[axis] - d->half.axis[axis];
        after.min.axis[axis] = obstacle.max.axis[axis] + d->half.axis[axis];
        if ((*min <= before.max.axis[axis] && has_room(d, before, depth + 1)) ||
            (*max >= after.min.axis[axis] && has_room(d, after, depth + 1))) {
            return true;
        }
        *min = FO_MAX(*min, before.max.axis[axis] + 1);
        *max = FO_MIN(*max, after.min.axis[axis] - 1);
    }
    return false;
}

// Where a player who comes in by the middle of one face is, having fallen to any floor there.
// False if nobody can come in there.
static bool find_entry(const door *d, fo_direction side, fo_vec *entry) {
    const fo_terrain *terrain = d->solids.terrain;
    const fo_box *box = &d->portal->box;
    fo_vec point = fo_box_centre(box);
    point.axis[side.axis] = fo_box_face(box, side);
    fo_box body = fo_box_around(point, d->half);
    if (fo_collider_overlaps(&d->solids, body) ||
        fo_collider_sweep(&d->solids, body, side, 0, false).gap == 0) {
        return false;
    }
    if (terrain->has_gravity && side.axis != terrain->down.axis) {
        int64_t depth = fo_abs(fo_box_face(box, terrain->down) - point.axis[terrain->down.axis]);
        int64_t fall = fo_collider_sweep(&d->solids, body, terrain->down, depth, false).gap;
        body = fo_box_moved(body, terrain->down, fall > depth ? 0 : fall);
    }
    *entry = fo_box_centre(&body);
    return true;
}

// With gravity, players walk in by the sides, so the top and bottom count only if no side is open.
static bool leads_into_solid(const door *d) {
    const fo_game *game = d->game;
    const fo_terrain *terrain = d->solids.terrain;
    fo_collider beyond = {&game->spaces.items[fo_zone_named(game, d->portal->to)->space].terrain};
    fo_vec carried = fo_vec_subtract(d->portal->at, fo_box_centre(&d->portal->box)), entry;
    bool is_open[2] = {false}, is_stuck[2] = {false};
    for (unsigned face = 0; face < 2 * game->dimensions; face++) {
        fo_direction side = {face / 2, face % 2 ? 1 : -1};
        bool is_lid = terrain->has_gravity && side.axis == terrain->down.axis;
        if (find_entry(d, side, &entry)) {
            fo_box body = fo_box_around(fo_vec_add(entry, carried), d->half);
            is_open[is_lid] = true;
            is_stuck[is_lid] |= fo_collider_overlaps(&beyond, body);
        }
    }
    return is_stuck[!is_open[0]];
}

void fo_warn_of_useless_portals(fo_loader *loader) {
    const fo_game *game = loader->game;
    const fo_kind *kind = game->has_player ? &game->kinds.items[game->player.kind] : NULL;
    unsigned count = 0;
    if (game->rules.sweeps_portals || !kind || !kind->has_size) {
        return;
    }
    FO_EACH (zone, game->zones) {
        FO_EACH (portal, zone->portals) {
            door d = {game,
                      portal,
                      {&game->spaces.items[zone->space].terrain},
                      fo_vec_divide(kind->size, 2 * FO_ONE)};
            const char *fault =
                !has_room(&d, portal->box, 0) ? "cannot be entered, because solids keep the "
                                                "player's centre out of it; entering by touch"
                : leads_into_solid(&d) ? "leads into a solid, because a player keeps its offset "
                                         "from the portal's centre; coming out clear of solids"
                                       : NULL;
            if (fault && count++ < MOST_WARNINGS) {
                fo_report_warning(loader->reader->report, portal->where,
                                  "the portal from %s to %s %s " FO_NEEDS_FORMAT_2, zone->name,
                                  fo_game_spell(game, portal->to), fault);
            }
        }
    }
}
