#include "sim/physics/colliders.h"

static bool add_mover(fo_world *world, fo_row entity) {
    fo_vec velocity = fo_get_vec(entity, FO_VELOCITY);
    bool is_still = !velocity.x && !velocity.y && !velocity.z;
    fo_mover mover = {fo_get(entity, FO_ID), entity.store->kind->solid_type, is_still};
    return fo_collider_add_mover(&world->colliders[fo_space_of(world, entity)], mover,
                                 fo_box_of(entity));
}

// Puts the solid entities in the world's sorter, in id order.
static bool list_solids(fo_world *world) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    FO_EACH_KIND (store, world) {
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

void fo_update_colliders(fo_world *world) {
    bool has_solid_kinds = false;
    FO_EACH (kind, world->game->kinds) {
        has_solid_kinds |= fo_has_column(kind->plan, FO_SOLID);
    }
    if (!has_solid_kinds) {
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
