#include "sim/physics/boxes.h"

#include "sim/number/vec.h"
#include "sim/physics/colliders.h"
#include "sim/physics/neighbours.h"
#include "sim/physics/paths.h"
#include "sim/world/limits.h"

#include <string.h>

fo_move fo_plan_move(const fo_world *world, fo_row body, fo_vec from) {
    fo_vec velocity = fo_get_vec(body, FO_VELOCITY);
    return (fo_move){.box = fo_box_around(from, fo_half_size(body)),
                     .step = fo_vec_per_tick(world->game, velocity, fo_get(body, FO_PACE)),
                     .velocity = velocity,
                     .climbs = world->colliders->terrain->has_gravity && !fo_get(body, FO_FLYING),
                     .drops = fo_get(body, FO_DROPPING)};
}

static void note_bump(fo_worker *worker, fo_row body, const fo_move *move, unsigned axis) {
    fo_contact bump = {body, move->stoppers[axis] ? fo_find(worker->world, move->stoppers[axis])
                                                  : (fo_row){0}};
    bump.normal.axis[axis] = -move->stopped.axis[axis];
    if (fo_charge(worker, fo_cost_of_kind(worker->world->game, body.store->kind))) {
        worker->is_out_of_memory |= !FO_PUSH(worker->contacts, bump);
    }
}

void fo_finish_move(fo_worker *worker, fo_row body, const fo_move *move) {
    static const unsigned order[] = {1, 0, 2};
    const fo_world *world = worker->world;
    fo_vec stopped = {0};
    bool is_grounded = false;
    fo_put_vec(body, FO_POSITION, fo_box_centre(&move->box));
    for (size_t i = 0; i < FO_COUNT(order); i++) {
        unsigned axis = order[i];
        fo_number side = move->stopped.axis[axis];
        fo_teleport unused;
        if (!side ||
            (fo_get(body, FO_PLAYER) && fo_find_neighbour_entry(world, body, axis, &unused))) {
            continue;
        }
        stopped.axis[axis] = side;
        is_grounded |= side == fo_sign(world->game->gravity.axis[axis]);
        fo_put(body, FO_VELOCITY + axis, 0);
        if (fo_get(body, FO_STOPPED + axis) != side) {
            note_bump(worker, body, move, axis);
        }
    }
    fo_put_vec(body, FO_STOPPED, stopped);
    fo_put(body, FO_GROUNDED, is_grounded && !fo_get(body, FO_FLYING));
}

static void move_among_solids(fo_worker *worker, fo_row body, const fo_collider *solids,
                              fo_vec from) {
    fo_move move = fo_plan_move(worker->world, body, from);
    // A door at rest stays where it was placed, even while it is open.
    bool is_fixture = fo_keeps(body, FO_SOLID) && fo_vec_is_zero(move.velocity);
    if (worker->world->game->rules.ejects_from_solids && !is_fixture) {
        move.box = fo_collider_push_out(solids, move.box);
        from = fo_box_centre(&move.box);
    }
    fo_move_box(solids, &move);
    fo_finish_move(worker, body, &move);
    if (fo_get(body, FO_PATH_WALL)) {
        fo_stop_at_narrow_gap(solids, body, from);
    }
}

// Makes the move as if nothing were in the way. Gives a box round it, and one step more.
static fo_box move_freely(const fo_game *game, fo_row body, fo_vec from) {
    fo_vec step = fo_vec_per_tick(game, fo_get_vec(body, FO_VELOCITY), fo_get(body, FO_PACE));
    fo_vec to = fo_vec_add(from, step);
    fo_put_vec(body, FO_POSITION, to);
    return fo_box_round_move(from, to, fo_half_size(body));
}

static void clear_column(fo_store *store, uint32_t column, uint32_t first, uint32_t end) {
    if (store->columns[column]) {
        memset(store->columns[column] + first, 0, (end - first) * sizeof(fo_cell));
    }
}

static void move_box(fo_worker *worker, fo_row body, const fo_collider *solids, bool is_at_start) {
    const fo_game *game = worker->world->game;
    if (!fo_has_move(body) || (is_at_start && fo_is_solid(body))) {
        return;
    }
    fo_vec from = fo_get_vec(body, is_at_start ? FO_POSITION : FO_MOVED_FROM);
    fo_box swept = is_at_start ? move_freely(game, body, from) : fo_swept_box(game, body);
    if (fo_is_near_solids(solids, &swept)) {
        move_among_solids(worker, body, solids, from);
    } else {
        fo_put_vec(body, FO_STOPPED, (fo_vec){0});
        fo_put(body, FO_GROUNDED, 0);
    }
}

static void clear_stops(fo_store *store, uint32_t first, uint32_t end, uint64_t except) {
    const fo_cell *x = store->columns[FO_STOPPED], *y = store->columns[FO_STOPPED + 1];
    if (fo_are_all(x + first, end - first, 0) && fo_are_all(y + first, end - first, 0)) {
        return;
    }
    for (fo_row body = {store, first}; body.index < end; body.index++, except >>= 1) {
        if ((x[body.index] || y[body.index]) && !(except & 1) && fo_has_move(body)) {
            fo_put_vec(body, FO_STOPPED, (fo_vec){0});
            fo_put(body, FO_GROUNDED, 0);
        }
    }
}

void fo_move_boxes(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end,
                   bool is_at_start) {
    const fo_world *world = worker->world;
    bool is_plain = !is_at_start && world->game->dimensions == 2 && !store->columns[FO_SIZE];
    for (uint32_t start = first, stop; start < end && !fo_is_interrupted(worker); start = stop) {
        stop = fo_end_of_zone(store, start, FO_MIN(end, start + 64));
        const fo_collider *solids = &world->colliders[fo_space_of(world, (fo_row){store, start})];
        uint64_t marks = UINT64_MAX >> (64 - (stop - start));
        if (is_plain) { // Most boxes go nowhere near a solid, and their free move stands.
            fo_plane_moves moves = fo_plane_moves_of(world, (fo_row){store, start});
            marks =
                world->kernels.mark_near_solids(&moves, stop - start, &solids->terrain->clearances);
            clear_stops(store, start, stop, marks);
        }
        for (; marks; marks &= marks - 1) {
            move_box(worker, (fo_row){store, start + (uint32_t)__builtin_ctzll(marks)}, solids,
                     is_at_start);
        }
    }
    clear_column(store, FO_DROPPING, first, end);
    clear_column(store, FO_PATH_WALL, first, end);
}
