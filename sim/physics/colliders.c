#include "sim/physics/colliders.h"

#include "sim/number/vec.h"
#include "sim/physics/physics.h"

static bool add_mover(fo_world *world, fo_row entity) {
    bool is_still = fo_vec_is_zero(fo_get_vec(entity, FO_VELOCITY));
    fo_mover mover = {fo_get(entity, FO_ID), entity.store->kind->solid_type,
                      is_still && !fo_asks_for_paths(entity.store)};
    return fo_collider_add_mover(&world->colliders[fo_space_of(world, entity)], mover,
                                 fo_box_of(entity));
}

// Puts the solid entities in the world's sorter, in id order.
static bool list_solids(fo_world *world) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    FO_EACH_KIND_IN_USE (store, world) {
        for (fo_row row = {store, 0}; fo_keeps(row, FO_SOLID) && row.index < store->count;
             row.index++) {
            if (fo_is_solid(row) &&
                !FO_PUSH(*sorter, (fo_sort_item){(uint64_t)fo_get(row, FO_ID)})) {
                return false;
            }
        }
    }
    return fo_sort(sorter);
}

bool fo_has_solid_kinds(const fo_game *game) {
    for (size_t i = 0; game->format > 1 && i < game->kinds.count; i++) {
        if (fo_has_column(game->kinds.items[i].plan, FO_SOLID)) {
            return true;
        }
    }
    return false;
}

void fo_update_colliders(fo_world *world) {
    // Scripts are about to run, and their workers may make pathfinders that will need freeing.
    world->free_physics = fo_free_physics;
    if (!fo_has_solid_kinds(world->game)) {
        return;
    }
    size_t spaces = world->game->spaces.count;
    for (size_t i = 0; i < spaces; i++) {
        fo_collider_clear_movers(&world->colliders[i]);
    }
    bool has_memory = list_solids(world);
    FO_EACH (item, world->sorter) {
        has_memory = has_memory && add_mover(world, fo_find_present(world, (fo_id)item->key));
    }
    for (size_t i = 0; i < spaces; i++) {
        has_memory = has_memory && fo_collider_index_movers(&world->colliders[i]);
    }
    for (size_t i = 0; i < spaces && !fo_check_memory(world, has_memory); i++) {
        fo_collider_clear_movers(&world->colliders[i]);
    }
}
