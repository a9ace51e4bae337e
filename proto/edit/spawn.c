#include "proto/edit/spawn.h"

#include "sim/base/mix.h"
#include "sim/world/entities.h"
#include "sim/world/limits.h"
#include "sim/world/random.h"

fo_id fo_world_add(fo_world *world, const fo_input *spawn, fo_error *error) {
    const fo_game *game = world->game;
    if (!fo_game_check_input(game, spawn, error)) {
        return FO_NONE;
    }
    // An operator's spawns count up from 0, so counting down keeps the two sets of keys apart.
    uint64_t ordinal = ~(uint64_t)fo_get(fo_world_row(world), FO_LAST_ID);
    uint64_t key = fo_mix(fo_mix(FO_OPERATORS_KEY, (uint64_t)world->tick), ordinal);
    world->creator = FO_COST_OF_INPUTS;
    fo_row entity = fo_create(world, fo_index_named(game, spawn->name, FO_AS_KIND), key,
                              spawn->vector, spawn->text ? fo_find_symbol(game, spawn->text) : 0);
    fo_id id = entity.store ? fo_get(entity, FO_ID) : FO_NONE;
    if (id) {
        fo_finish_entity(world, entity);
    }
    if (fo_has_failed(world) || !fo_rebuild_indexes(world)) {
        fo_pass_on(error, &world->failure);
        return FO_NONE;
    }
    return id;
}
