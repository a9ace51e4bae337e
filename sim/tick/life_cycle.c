// Phase 6: the life cycle. It comes last, so that no phase loses an entity in the middle of a loop.
#include "sim/actions/become.h"
#include "sim/actions/spawn.h"
#include "sim/tick/phases.h"
#include "sim/world/entities.h"
#include "sim/world/parked_signals.h"
#include "sim/world/players.h"

static void make_teleport(fo_world *world, const fo_teleport *teleport) {
    fo_row entity = fo_find(world, teleport->id);
    if (!entity.store || (teleport->zone && !fo_zone_named(world->game, teleport->zone))) {
        return;
    }
    if (fo_get(entity, FO_PLAYER) && fo_get(entity, FO_ZONE) != teleport->zone) {
        fo_check_memory(world, FO_PUSH(world->arrivals, teleport->id));
    }
    fo_put_if_kept(entity, FO_ZONE, teleport->zone);
    fo_put_vec(entity, FO_POSITION, teleport->position);
    fo_put(entity, FO_TELEPORTED, world->tick);
}

static void respawn_players(fo_world *world) {
    if (!world->game->respawns || fo_get(fo_world_row(world), FO_OUTCOME)) {
        return;
    }
    FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
        fo_number waited = (world->tick - fo_get(player, FO_PLAYER_LOST)) * FO_ONE;
        if (!fo_get(player, FO_PLAYER_ENTITY) && waited >= world->game->respawn) {
            fo_spawn_player(world, player);
        }
    }
}

void fo_run_life_cycle(fo_world *world) {
    fo_note_unseen_emitters(world);
    fo_replace_entities(world);
    fo_remove_despawned(world);
    fo_make_spawns(world);
    FO_EACH (teleport, world->teleports) {
        make_teleport(world, teleport);
    }
    if (world->teleports.count) {
        fo_place_parts(world, false);
    }
    respawn_players(world);
    fo_update_zones(world);
    fo_keep_all_vars(world);
    fo_sort_signals(world);
    fo_reserve_for_parked_signals(world);
}
