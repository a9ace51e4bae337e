#include "sim/physics/apart.h"

#include "sim/number/vec.h"
#include "sim/physics/boxes.h"
#include "sim/physics/colliders.h"
#include "sim/physics/physics.h"
#include "sim/world/limits.h"

static inline fo_circle circle_of(fo_floor_plane floor, fo_row body) {
    fo_cell *const *position = &body.store->columns[FO_POSITION];
    fo_vec half = fo_half_size(body);
    int64_t level = fo_get(body, FO_POSITION + floor.up), reach = half.axis[floor.up];
    return (fo_circle){{position[floor.axes[0]][body.index], position[floor.axes[1]][body.index]},
                       FO_MIN(half.axis[floor.axes[0]], FO_WIDEST_CIRCLE / 2),
                       level - reach,
                       level + reach,
                       body.store->kind->mass,
                       (uint64_t)fo_get(body, FO_RANDOM_KEY),
                       fo_get(body, FO_ID)};
}

// The largest radius among those who yield to the group.
static int64_t widest_asker(const fo_world *world, fo_floor_plane floor, uint32_t group) {
    int64_t widest = 0;
    FO_EACH_KIND_IN_USE (store, world) {
        uint32_t rows = store->columns[FO_SIZE] ? store->count : FO_MIN(store->count, 1);
        for (uint32_t i = 0; store->kind->apart.group == group && i < rows; i++) {
            int64_t radius = circle_of(floor, (fo_row){store, i}).radius;
            widest = FO_MAX(widest, radius);
        }
    }
    return widest;
}

static bool index_group(fo_world *world, uint32_t group) {
    const fo_game *game = world->game;
    fo_floor_plane floor = fo_floor_plane_of(world->colliders->terrain);
    fo_crowd_index *crowds = world->physics->crowds;
    for (size_t space = 0; space < game->spaces.count; space++) {
        crowds[space].circles.count = 0;
    }
    FO_EACH (kind, game->groups.items[group].kinds) {
        FO_EACH_ROW (member, fo_store_of(world, *kind)) {
            fo_crowd_index *crowd = &crowds[fo_space_of(world, member)];
            if (fo_is_alive(member) && !FO_PUSH(crowd->circles, circle_of(floor, member))) {
                return false;
            }
        }
    }
    int64_t widest = widest_asker(world, floor, group);
    for (size_t space = 0; space < game->spaces.count; space++) {
        if (crowds[space].circles.count &&
            !fo_crowd_index_build(&crowds[space], widest, game->dimensions == 2)) {
            return false;
        }
    }
    world->physics->crowd_group = group;
    return true;
}

static void find_nudge(fo_worker *worker, fo_floor_plane floor, fo_row body) {
    fo_physics *physics = worker->world->physics;
    const fo_crowd_index *crowd = &physics->crowds[fo_space_of(worker->world, body)];
    if (!crowd->circles.count || !fo_has_move(body) || !fo_is_alive(body) || fo_is_solid(body)) {
        return;
    }
    fo_circle self = circle_of(floor, body);
    fo_neighbours near = fo_find_neighbours(crowd, &self);
    for (unsigned i = near.count; body.store->kind->apart.condition && i-- > 0;) {
        if (!physics->judge(worker, body, crowd->circles.items[near.items[i]].id)) {
            near.items[i] = near.items[--near.count];
        }
    }
    if (!near.count) {
        return;
    }
    fo_vec yield = fo_separation(crowd, &self, &near);
    fo_nudge nudge = {body};
    for (unsigned axis = 0; axis < 2; axis++) {
        nudge.step.axis[floor.axes[axis]] = fo_multiply(yield.axis[axis], fo_get(body, FO_PACE));
    }
    worker->is_out_of_memory |= !FO_PUSH(physics->nudges[worker->index], nudge);
}

static void find_share_of_nudges(fo_worker *worker) {
    fo_floor_plane floor = fo_floor_plane_of(worker->world->colliders->terrain);
    FO_EACH_KIND_IN_USE (store, worker->world) {
        uint32_t first, end;
        fo_worker_rows(worker, store, &first, &end);
        bool yields = store->kind->apart.group == worker->world->physics->crowd_group;
        for (uint32_t i = first; yields && i < end && !fo_is_interrupted(worker); i++) {
            find_nudge(worker, floor, (fo_row){store, i});
        }
    }
}

static void make_nudges(fo_worker *worker) {
    const fo_world *world = worker->world;
    fo_nudges *nudges = &world->physics->nudges[worker->index];
    FO_EACH (nudge, *nudges) {
        const fo_collider *solids = &world->colliders[fo_space_of(world, nudge->body)];
        fo_vec from = fo_get_vec(nudge->body, FO_POSITION), half = fo_half_size(nudge->body);
        fo_vec to = fo_vec_add(from, nudge->step);
        fo_box swept = fo_box_round_move(from, to, half);
        if (fo_is_near_solids(solids, &swept)) {
            fo_move move = {fo_box_around(from, half), nudge->step, nudge->step};
            fo_move_box(solids, &move);
            to = fo_box_centre(&move.box);
        }
        fo_put_vec(nudge->body, FO_POSITION, to);
    }
}

// Whether this is the first kind with entities that yields to its group.
static bool is_first_to_yield(const fo_world *world, const fo_store *store) {
    const fo_store *first = world->first_in_use;
    while (first->kind->apart.group != store->kind->apart.group) {
        first = first->next_in_use;
    }
    return first == store;
}

void fo_move_apart(fo_world *world, fo_judge_neighbour *judge) {
    bool has_crowds = false;
    for (size_t w = 0; world->physics && world->physics->nudges && w < world->worker_count; w++) {
        world->physics->nudges[w].count = 0; // A tick that failed may have left some.
    }
    FO_EACH_KIND_IN_USE (store, world) {
        uint32_t group = store->kind->apart.group;
        if (group != FO_NO_INDEX && is_first_to_yield(world, store) && !fo_has_failed(world) &&
            fo_physics_of(world) && fo_check_memory(world, index_group(world, group))) {
            world->physics->judge = judge;
            fo_run_on_workers(world, find_share_of_nudges);
            has_crowds = true;
        }
    }
    if (has_crowds) {
        fo_run_on_workers(world, make_nudges);
    }
}
