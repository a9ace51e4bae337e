// Phase 4: motion, the one place where forces act. This file turns them into velocities, and
// sim/physics/ takes boxes through the solids.
#include "sim/tick/phases.h"

#include "sim/number/vec.h"
#include "sim/physics/apart.h"
#include "sim/physics/boxes.h"
#include "sim/physics/colliders.h"
#include "sim/physics/paths.h"
#include "sim/physics/solids.h"
#include "sim/vm/kind_keys.h"

#include <string.h>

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
    fo_vec gain = fo_vec_per_tick(game, fo_get_vec(body, FO_ACCELERATION), pace);
    fo_vec velocity = accelerated(kind, fo_get_vec(body, FO_VELOCITY), gain);
    fo_vec pull =
        fo_get(body, FO_FLYING) ? (fo_vec){{0}} : fo_vec_per_tick(game, game->gravity, pace);
    for (size_t axis = 0; axis < 3; axis++) {
        velocity.axis[axis] = fallen(kind, velocity.axis[axis], pull.axis[axis]);
    }
    return fo_vec_multiply(velocity, FO_ONE - fo_per_tick(game, kind->drag, pace));
}

// Moving as if there were no solids --------------------------------------------------------------

static void move_one(const fo_game *game, fo_row body) {
    if (fo_has_move(body)) {
        fo_number pace = fo_get(body, FO_PACE);
        fo_vec velocity = next_velocity(game, body, pace);
        fo_put_vec(body, FO_VELOCITY, velocity);
        fo_put_vec(
            body, FO_POSITION,
            fo_vec_add(fo_get_vec(body, FO_POSITION), fo_vec_per_tick(game, velocity, pace)));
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

static void begin_rows(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    for (size_t axis = 0; axis < worker->world->game->dimensions; axis++) {
        begin_axis(store, axis, first, end);
    }
    move_freely(worker->world, store, first, end);
}

// Without solid entities, each row's whole move is made while the row is at hand.
static void move_rows(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    begin_rows(worker, store, first, end);
    if (store->kind->has_size) {
        fo_move_boxes(worker, store, first, end, false);
    }
}

// With them, boxes keep their new velocities but wait where they were until the solids have moved.
static void accelerate_rows(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    begin_rows(worker, store, first, end);
    for (size_t axis = 0; store->kind->has_size && axis < worker->world->game->dimensions; axis++) {
        memcpy(store->columns[FO_POSITION + axis] + first,
               store->columns[FO_MOVED_FROM + axis] + first, (end - first) * sizeof(fo_cell));
    }
}

static void move_waiting_rows(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    if (store->kind->has_size) {
        fo_move_boxes(worker, store, first, end, true);
    }
}

typedef void row_job(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end);

static void do_share(fo_worker *worker, row_job *job) {
    FO_EACH_KIND_IN_USE (store, worker->world) {
        uint32_t first, end;
        fo_worker_rows(worker, store, &first, &end);
        if (first < end) {
            job(worker, store, first, end);
        }
    }
}

static void move_share(fo_worker *worker) {
    do_share(worker, move_rows);
}

static void accelerate_share(fo_worker *worker) {
    do_share(worker, accelerate_rows);
}

static void move_waiting_share(fo_worker *worker) {
    do_share(worker, move_waiting_rows);
}

static void send_bumps(fo_world *world) {
    for (size_t w = 0; w < world->busy_workers && !fo_has_failed(world); w++) {
        FO_EACH (bump, world->workers[w].contacts) {
            fo_id sender = bump->victim.store ? fo_get(bump->victim, FO_ID) : FO_NONE;
            fo_queue_signal(world, fo_get(bump->row, FO_ID),
                            (fo_signal){.name = FO_BUMP, .sender = sender, .vector = bump->normal});
        }
    }
}

static bool keeps_apart_from(fo_worker *worker, fo_row self, fo_id other) {
    return fo_passes(worker, &self.store->kind->apart, self, other);
}

static void move_apart(fo_world *world) {
    FO_EACH_KIND_IN_USE (store, world) {
        if (store->kind->apart.condition) {
            fo_prepare_kind_keys(world);
            break;
        }
    }
    fo_move_apart(world, keeps_apart_from);
}

void fo_move_bodies(fo_world *world) {
    fo_count_paths(world);
    for (size_t w = 0; w < world->worker_count; w++) {
        world->workers[w].contacts.count = 0;
    }
    if (fo_has_solid_kinds(world->game)) {
        fo_update_colliders(world);
        fo_run_on_workers(world, accelerate_share);
        fo_move_solids(world);
        fo_run_on_workers(world, move_waiting_share);
    } else {
        fo_run_on_workers(world, move_share);
    }
    send_bumps(world);
    move_apart(world);
    if (!fo_has_failed(world)) {
        fo_place_parts(world, true);
        fo_find_portals(world);
    }
}
