// Phase 4: motion, the one place where forces act.
#include "sim/world/core.h"

#include "sim/number/vec.h"
#include "sim/space/solids.h"

#include <string.h>

// What a rate per second comes to in one tick at this pace.
static fo_number per_tick(const fo_game *game, fo_number rate, fo_number pace) {
    return fo_multiply(rate, pace) / game->tick_rate;
}

static fo_vec vec_per_tick(const fo_game *game, fo_vec rate, fo_number pace) {
    return (fo_vec){
        {per_tick(game, rate.x, pace), per_tick(game, rate.y, pace), per_tick(game, rate.z, pace)}};
}

// max_speed holds back only acceleration, never knockback or a fall.
static fo_vec accelerated(const fo_kind *kind, fo_vec velocity, fo_vec gain) {
    fo_vec faster = fo_vec_add(velocity, gain);
    if (!kind->has_max_speed) {
        return faster;
    }
    fo_number speed = fo_length(velocity);
    if (speed <= kind->max_speed) {
        return fo_limit(faster, kind->max_speed);
    }
    return fo_length(faster) >= speed ? velocity : faster;
}

static fo_number fallen(const fo_kind *kind, fo_number velocity, fo_number pull) {
    fo_number faster = fo_add(velocity, pull);
    if (!kind->has_max_fall || !pull) {
        return faster;
    }
    return pull > 0 ? FO_MIN(faster, FO_MAX(velocity, kind->max_fall))
                    : FO_MAX(faster, FO_MIN(velocity, -kind->max_fall));
}

static fo_vec next_velocity(const fo_game *game, fo_row body, fo_number pace) {
    const fo_kind *kind = body.store->kind;
    fo_vec gain = vec_per_tick(game, fo_get_vec(body, FO_ACCELERATION), pace);
    fo_vec velocity = accelerated(kind, fo_get_vec(body, FO_VELOCITY), gain);
    fo_vec pull = fo_get(body, FO_FLYING) ? (fo_vec){{0}} : vec_per_tick(game, game->gravity, pace);
    for (size_t axis = 0; axis < 3; axis++) {
        velocity.axis[axis] = fallen(kind, velocity.axis[axis], pull.axis[axis]);
    }
    return fo_vec_multiply(velocity, FO_ONE - per_tick(game, kind->drag, pace));
}

static void note_bump(fo_worker *worker, fo_row body, unsigned axis, fo_number side) {
    fo_contact bump = {.row = body};
    bump.normal.axis[axis] = -side;
    if (fo_charge(worker, fo_blame_kind(worker->world->game, body.store->kind))) {
        worker->is_out_of_memory |= !FO_PUSH(worker->contacts, bump);
    }
}

// Most boxes are nowhere near a solid, which one query shows.
static bool is_in_the_open(const fo_tree *solids, fo_box box, fo_vec step) {
    for (size_t axis = 0; axis < 3; axis++) {
        box.min.axis[axis] += FO_MIN(step.axis[axis], 0) - 1;
        box.max.axis[axis] += FO_MAX(step.axis[axis], 0) + 1;
    }
    return !fo_solids_overlap(solids, box);
}

static void travel(fo_worker *worker, fo_row body, fo_number pace) {
    static const unsigned order[] = {1, 0, 2};
    const fo_game *game = worker->world->game;
    const fo_kind *kind = body.store->kind;
    const fo_tree *solids = &game->spaces.items[fo_space_of(worker->world, body)].tree;
    fo_vec position = fo_get_vec(body, FO_POSITION), velocity = fo_get_vec(body, FO_VELOCITY);
    fo_vec step = vec_per_tick(game, velocity, pace), half = kind->plan->half, stopped = {{0}};
    bool is_free = !kind->has_size || is_in_the_open(solids, fo_box_around(position, half), step);
    bool is_grounded = false;
    for (size_t i = 0; i < game->dimensions; i++) {
        unsigned axis = order[i];
        fo_number side = fo_sign(velocity.axis[axis]), reach = fo_abs(step.axis[axis]);
        int64_t gap = is_free || !side ? reach + 1
                                       : fo_solids_gap(solids, fo_box_around(position, half), axis,
                                                       side < 0 ? -1 : 1, reach);
        if (gap < reach || gap == 0) {
            step.axis[axis] = side < 0 ? -gap : gap;
            stopped.axis[axis] = side;
            is_grounded |= side == fo_sign(game->gravity.axis[axis]);
            fo_put(body, FO_VELOCITY + axis, 0);
            if (fo_get(body, FO_STOPPED + axis) != side) {
                note_bump(worker, body, axis, side);
            }
        }
        position.axis[axis] = fo_add(position.axis[axis], step.axis[axis]);
    }
    fo_put_vec(body, FO_POSITION, position);
    fo_put_vec(body, FO_STOPPED, stopped);
    fo_put(body, FO_GROUNDED, is_grounded && !fo_get(body, FO_FLYING));
}

static void move_one(fo_worker *worker, fo_row body) {
    fo_number pace = fo_get(body, FO_PACE);
    if (pace && !fo_get(body, FO_SPENT) && !fo_get(body, FO_BONE)) {
        fo_put_vec(body, FO_VELOCITY, next_velocity(worker->world->game, body, pace));
        travel(worker, body, pace);
    }
    fo_put_vec(body, FO_ACCELERATION, (fo_vec){{0}});
}

// Whether every row obeys the same simple sum, so that a kernel can do whole columns.
static bool can_drift(const fo_store *store) {
    fo_cell *const *columns = store->columns;
    return !store->kind->has_max_speed && !store->kind->has_max_fall && !columns[FO_PACE] &&
           !columns[FO_FLYING] && !columns[FO_SPENT] && !columns[FO_BONE];
}

static void drift_all(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    const fo_game *game = worker->world->game;
    const fo_kind *kind = store->kind;
    const fo_space *world_space = &game->spaces.items[0];
    bool may_collide = kind->has_size && (game->spaces.count > 1 || world_space->has_bounds ||
                                          world_space->solids.count);
    for (size_t axis = 0; axis < game->dimensions; axis++) {
        fo_drift drift = {.position = may_collide ? NULL : store->columns[FO_POSITION + axis],
                          .velocity = store->columns[FO_VELOCITY + axis],
                          .acceleration = store->columns[FO_ACCELERATION + axis],
                          .gravity = kind->flying ? 0 : game->gravity.axis[axis] / game->tick_rate,
                          .damping = FO_ONE - kind->drag / game->tick_rate,
                          .tick_rate = game->tick_rate};
        worker->world->kernels.drift(&drift, first, end);
    }
    for (fo_row body = {store, first}; may_collide && body.index < end; body.index++) {
        travel(worker, body, FO_ONE);
    }
}

static void begin_axis(fo_store *store, size_t axis, uint32_t first, uint32_t end) {
    fo_cell *pushes = store->columns[FO_PUSHES + axis], *origins = store->columns[FO_ORIGIN + axis];
    fo_cell *velocities = store->columns[FO_VELOCITY + axis];
    for (uint32_t row = first; pushes && row < end; row++) {
        velocities[row] = fo_add(velocities[row], pushes[row]);
        pushes[row] = 0;
    }
    if (origins) {
        memcpy(origins + first, store->columns[FO_POSITION + axis] + first,
               (end - first) * sizeof *origins);
    }
}

static void move_share(fo_worker *worker) {
    worker->contacts.count = 0;
    FO_EACH_KIND (store, worker->world) {
        uint32_t first, end;
        fo_share_of(worker, store, &first, &end);
        if (first >= end) {
            continue;
        }
        for (size_t axis = 0; axis < worker->world->game->dimensions; axis++) {
            begin_axis(store, axis, first, end);
        }
        if (can_drift(store)) {
            drift_all(worker, store, first, end);
            continue;
        }
        for (fo_row body = {store, first}; body.index < end; body.index++) {
            move_one(worker, body);
        }
    }
}

void fo_move_bodies(fo_world *world) {
    fo_share_out(world, move_share);
    for (size_t w = 0; w < world->busy_workers && !fo_has_failed(world); w++) {
        FO_EACH (bump, world->workers[w].contacts) {
            fo_queue_signal(world, fo_get(bump->row, FO_ID),
                            (fo_signal){.name = FO_BUMP, .vector = bump->normal});
        }
    }
    fo_place_parts(world, true);
    fo_find_portals(world);
}
