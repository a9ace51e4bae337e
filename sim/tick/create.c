// Making tick 0: the game's placements, and the zones that start at once.
#include "sim/tick/phases.h"
#include "sim/world/entities.h"
#include "sim/world/links.h"

// Growing by halves would, for a moment, need over twice the memory of a very large table.
static void reserve_for_placements(fo_world *world) {
    const fo_placements *placements = &world->game->entities;
    for (size_t i = placements->count; i-- > 0;) { // A kind's last ordinal says how many there are.
        const fo_placement *placement = &placements->items[i];
        fo_store *store = fo_store_of(world, placement->kind);
        fo_check_memory(world, fo_store_reserve(store, (size_t)placement->ordinal + 1));
    }
}

fo_world *fo_world_create(const fo_world_def *def, fo_error *error) {
    fo_world *world = fo_world_allocate(def, error);
    if (!world) {
        return NULL;
    }
    fo_store_add(&world->stores[FO_WORLD_TABLE]); // There is always room for one row.
    reserve_for_placements(world);
    fo_place_all(world, &world->game->entities, 0, NULL, false);
    fo_set_links(world, NULL);
    fo_update_zones(world);
    return fo_world_unless_failed(world, error);
}
