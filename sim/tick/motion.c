// Phase 4: motion, the one place where forces act.
#include "sim/tick/phases.h"

#include "sim/number/vec.h"
#include "sim/world/limits.h"

#include <string.h>

// What a rate per second comes to in one tick at this pace.
static fo_number per_tick(const fo_game *game, fo_number rate, fo_number pace) {
    return rate ? fo_multiply(rate, pace) / game->tick_rate : 0;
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

// Moving as if there were no solids --------------------------------------------------------------

static bool is_moving(fo_row body) {
    return fo_get(body, FO_PACE) && !fo_get(body, FO_SPENT) && !fo_get(body, FO_BONE);
}

static void move_one(const fo_game *game, fo_row body) {
    if (is_moving(body)) {
        fo_number pace = fo_get(body, FO_PACE);
        fo_vec velocity = next_velocity(game, body, pace);
        fo_put_vec(body, FO_VELOCITY, velocity);
        fo_put_vec(body, FO_POSITION,
                   fo_vec_add(fo_get_vec(body, FO_POSITION), vec_per_tick(game, velocity, pace)));
    }
    if (fo_keeps(body, FO_ACCELERATION)) {
        fo_put_vec(body, FO_ACCELERATION, (fo_vec){{0}});
    }
}

// Where the run of rows from `first` ends that all obey the same simple sum, which a kernel can do.
static uint32_t end_of_plain_rows(const fo_store *store, uint32_t first, uint32_t end) {
    static const uint32_t exceptions[] = {FO_SPENT, FO_BONE, FO_PACE, FO_FLYING};
    if (store->kind->has_max_speed || store->kind->has_max_fall) {
        return first;
    }
    for (uint32_t stop = first; stop < end;) {
        // A stretch at a time, so that no column is searched far past where another stops the run.
        uint32_t start = stop, limit = stop = FO_MIN(end, start + 64);
        for (size_t i = 0; i < FO_COUNT(exceptions); i++) {
            const fo_cell *cells = store->columns[exceptions[i]];
            fo_cell usual = store->schema->columns.items[exceptions[i]].first;
            for (uint32_t row = start; cells && row < stop; row++) {
                stop = cells[row] == usual ? stop : row;
            }
        }
        if (stop < limit) {
            return stop;
        }
    }
    return end;
}

static void move_freely(const fo_world *world, fo_store *store, uint32_t first, uint32_t end) {
    const fo_game *game = world->game;
    const fo_kind *kind = store->kind;
    fo_axis_motion axes[3];
    for (size_t axis = 0; axis < game->dimensions; axis++) {
        axes[axis] = (fo_axis_motion){
            .position = store->columns[FO_POSITION + axis],
            .velocity = store->columns[FO_VELOCITY + axis],
            .acceleration = store->columns[FO_ACCELERATION + axis],
            .gravity = kind->flying ? 0 : game->gravity.axis[axis] / game->tick_rate,
            .damping = FO_ONE - kind->drag / game->tick_rate,
            .tick_rate = game->tick_rate};
    }
    while (first < end) {
        uint32_t stop = end_of_plain_rows(store, first, end);
        for (size_t axis = 0; first < stop && axis < game->dimensions; axis++) {
            world->kernels.integrate(&axes[axis], first, stop);
        }
        if (stop < end) {
            move_one(game, (fo_row){store, stop});
        }
        first = stop + 1;
    }
}

// Solids -----------------------------------------------------------------------------------------

static void note_bump(fo_worker *worker, fo_row body, unsigned axis, fo_number side) {
    fo_contact bump = {.row = body};
    bump.normal.axis[axis] = -side;
    if (fo_charge(worker, fo_cost_of_kind(worker->world->game, body.store->kind))) {
        worker->is_out_of_memory |= !FO_PUSH(worker->contacts, bump);
    }
}

// Moves a box again from where it started, an axis at a time, up to whatever is in its way.
static void slide(fo_worker *worker, fo_row body, const fo_collider *solids) {
    static const unsigned order[] = {1, 0, 2};
    const fo_game *game = worker->world->game;
    fo_vec position = fo_get_vec(body, FO_MOVED_FROM), velocity = fo_get_vec(body, FO_VELOCITY);
    fo_vec step = vec_per_tick(game, velocity, fo_get(body, FO_PACE)), stopped = {{0}};
    bool is_grounded = false;
    for (size_t i = 0; i < FO_COUNT(order); i++) {
        unsigned axis = order[i];
        fo_number side = fo_sign(velocity.axis[axis]), reach = fo_abs(step.axis[axis]);
        fo_box box = fo_box_around(position, fo_half_size(body));
        int64_t gap = side ? fo_collider_clearance(solids, box, axis, side < 0 ? -1 : 1, reach) : 1;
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

// Most boxes go nowhere near a solid, and their free move stands.
static bool is_in_the_open(const fo_game *game, const fo_collider *solids, fo_row body) {
    fo_box swept = fo_swept_box(game, body);
    return !fo_collider_may_touch(solids, &swept) || !fo_collider_overlaps(solids, swept);
}

static void meet_solids(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    const fo_game *game = worker->world->game;
    for (fo_row body = {store, first}; body.index < end && !fo_is_interrupted(worker);
         body.index++) {
        const fo_collider *solids = &worker->world->colliders[fo_space_of(worker->world, body)];
        if (!is_moving(body)) {
            continue;
        }
        if (is_in_the_open(game, solids, body)) {
            fo_put_vec(body, FO_STOPPED, (fo_vec){{0}});
            fo_put(body, FO_GROUNDED, 0);
        } else {
            slide(worker, body, solids);
        }
    }
}

// The phase --------------------------------------------------------------------------------------

static void begin_axis(fo_store *store, size_t axis, uint32_t first, uint32_t end) {
    fo_cell *pushes = store->columns[FO_PUSHES + axis],
            *origins = store->columns[FO_MOVED_FROM + axis];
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
        fo_worker_rows(worker, store, &first, &end);
        if (first >= end) {
            continue;
        }
        for (size_t axis = 0; axis < worker->world->game->dimensions; axis++) {
            begin_axis(store, axis, first, end);
        }
        move_freely(worker->world, store, first, end);
        if (store->kind->has_size) {
            meet_solids(worker, store, first, end);
        }
    }
}

void fo_move_bodies(fo_world *world) {
    fo_run_on_workers(world, move_share);
    for (size_t w = 0; w < world->busy_workers && !fo_has_failed(world); w++) {
        FO_EACH (bump, world->workers[w].contacts) {
            fo_queue_signal(world, fo_get(bump->row, FO_ID),
                            (fo_signal){.name = FO_BUMP, .vector = bump->normal});
        }
    }
    fo_place_parts(world, true);
    fo_find_portals(world);
}
