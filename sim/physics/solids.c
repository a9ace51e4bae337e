#include "sim/physics/solids.h"

#include "sim/number/vec.h"
#include "sim/physics/boxes.h"
#include "sim/physics/colliders.h"
#include "sim/physics/physics.h"
#include "sim/world/limits.h"

static bool is_under_way(fo_row solid) {
    return fo_has_move(solid) && !fo_vec_is_zero(fo_get_vec(solid, FO_VELOCITY));
}

static fo_row row_of_mover(const fo_world *world, const fo_collider *collider, size_t index) {
    return fo_find_present(world, collider->movers->list.items[index].id);
}

// Tells the solids at rest that nothing stopped them. False if all of them are at rest.
static bool settle_still_solids(fo_world *world, const fo_collider *collider) {
    bool any_moves = false;
    for (size_t i = 0; i < fo_collider_mover_count(collider); i++) {
        fo_row solid = row_of_mover(world, collider, i);
        any_moves |= is_under_way(solid);
        if (fo_has_move(solid) && !is_under_way(solid)) {
            fo_finish_move(world->workers, solid, &(fo_move){fo_box_of(solid)});
        }
    }
    return any_moves;
}

// Puts the boxes that can be carried or pushed in the world's sorter, by space.
static bool list_loose_boxes(fo_world *world) {
    fo_sorter *sorter = &world->sorter;
    sorter->count = 0;
    if (!FO_RESERVE(*sorter, world->entity_count)) {
        return false;
    }
    FO_EACH_KIND_IN_USE (store, world) {
        for (fo_row row = {store, 0}; store->kind->has_size && row.index < store->count;
             row.index++) {
            if (!fo_is_solid(row) && !fo_get(row, FO_BONE) && !fo_get(row, FO_SPENT)) {
                sorter->items[sorter->count++] =
                    (fo_sort_item){fo_space_of(world, row), (uint64_t)fo_get(row, FO_ID)};
            }
        }
    }
    return world->game->spaces.count == 1 || fo_sort(sorter);
}

// Counts the work since the last call toward the limit on effects. False if the tick stops.
static bool charge_work(fo_world *world, fo_platforms *platforms, fo_row solid) {
    fo_worker *worker = world->workers;
    worker->costs[fo_cost_of_kind(world->game, solid.store->kind)] += platforms->work;
    worker->load += platforms->work;
    platforms->most_work -= platforms->work;
    platforms->work = 0;
    if (worker->load > world->game->limits.effects || fo_is_interrupted(worker)) {
        fo_collect_charges(world);
    }
    return fo_check_memory(world, !platforms->is_out_of_memory) && !fo_has_failed(world);
}

static void send_crushed(fo_world *world, const fo_crush *crush) {
    fo_signal signal = {FO_CRUSHED, crush->solid};
    signal.vector.axis[crush->way.axis] = crush->way.sign * FO_ONE;
    const fo_kind *kind = fo_find_present(world, crush->solid).store->kind;
    fo_raise_signal(world, crush->victim, signal, fo_cost_of_kind(world->game, kind));
}

static void move_in_space(fo_world *world, fo_collider *collider, const fo_sort_item *loose,
                          size_t loose_count) {
    fo_platforms *platforms = &world->physics->platforms;
    fo_platforms_begin(platforms, collider, world->game->limits.effects - world->workers->load);
    for (size_t i = 0; i < loose_count; i++) {
        fo_id id = (fo_id)loose[i].value;
        fo_platforms_add_loose(platforms, id, fo_box_of(fo_find_present(world, id)));
    }
    fo_platforms_find_riders(platforms);
    for (uint32_t i = 0; i < fo_collider_mover_count(collider); i++) {
        fo_row solid = row_of_mover(world, collider, i);
        if (is_under_way(solid)) {
            fo_move move = fo_plan_move(world, solid, fo_get_vec(solid, FO_POSITION));
            fo_platforms_move(platforms, i, &move);
            fo_finish_move(world->workers, solid, &move);
            if (!charge_work(world, platforms, solid)) {
                return;
            }
        }
    }
    for (size_t i = 0; i < fo_collider_mover_count(collider); i++) {
        fo_put_vec(row_of_mover(world, collider, i), FO_POSITION,
                   fo_box_centre(&collider->movers->index.boxes.items[i]));
    }
    for (size_t i = 0; i < loose_count; i++) {
        fo_put_vec(fo_find_present(world, (fo_id)loose[i].value), FO_POSITION,
                   fo_box_centre(&platforms->loose.boxes.items[i]));
    }
    FO_EACH (crush, platforms->crushes) {
        send_crushed(world, crush);
    }
}

void fo_move_solids(fo_world *world) {
    const fo_sorter *loose = &world->sorter;
    bool is_listed = false;
    size_t first = 0;
    for (uint32_t space = 0; space < world->game->spaces.count && !fo_has_failed(world); space++) {
        if (!settle_still_solids(world, &world->colliders[space])) {
            continue;
        }
        if (!is_listed &&
            !(fo_physics_of(world) && fo_check_memory(world, list_loose_boxes(world)))) {
            return;
        }
        is_listed = true;
        while (first < loose->count && loose->items[first].key < space) {
            first++;
        }
        size_t end = first;
        while (end < loose->count && loose->items[end].key == space) {
            end++;
        }
        move_in_space(world, &world->colliders[space], loose->items + first, end - first);
    }
}
