// The operations that read the entity, the world and other entities.
#include "sim/number/vec.h"
#include "sim/vm/vm.h"
#include "sim/world/players.h"
#include "sim/world/skeleton.h"

static void give_one(const fo_worker *worker, const fo_instruction *step, fo_cell value) {
    for (size_t i = 0; i < FO_LANE_GROUP; i++) {
        fo_out(&worker->frame, step, 0)[i] = value;
    }
}

// Itself and the world ---------------------------------------------------------------------------

void fo_op_load(fo_worker *worker, const fo_instruction *step) {
    const fo_cell *restrict column = worker->store->columns[step->index];
    const uint32_t *restrict rows = worker->rows;
    fo_cell *restrict out = fo_out(&worker->frame, step, 0);
    size_t lanes = worker->frame.lanes;
#pragma GCC unroll 4
    for (size_t i = 0; i < lanes; i++) {
        out[i] = column[rows[i]];
    }
}

void fo_op_global(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, fo_get(fo_world_row(worker->world), step->index));
}

void fo_op_now(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, worker->world->tick * FO_ONE);
}

void fo_op_players(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, worker->world->stores[FO_PLAYER_TABLE].count * FO_ONE);
}

void fo_op_parameter(fo_worker *worker, const fo_instruction *step) {
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_lane(worker->parameters[step->index], lane);
    }
}

void fo_op_signal(fo_worker *worker, const fo_instruction *step) {
    const fo_cell *column = worker->world->stores[FO_SIGNAL_TABLE].columns[step->index];
    const fo_cell *signal_rows = worker->store->columns[FO_SIGNAL_ROW];
    fo_cell *out = fo_out(&worker->frame, step, 0);
    for (size_t i = 0; i < worker->frame.lanes; i++) {
        out[i] = column[signal_rows[worker->rows[i]]];
    }
}

void fo_op_is_old_state(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, FO_TRUE_BITS);
    if (worker->has_entered) {
        uint64_t *bits = (uint64_t *)fo_out(&worker->frame, step, 0);
        const fo_cell *entered = worker->store->columns[step->index],
                      *lags = worker->store->columns[FO_LAG];
        fo_number now = worker->world->tick * FO_ONE;
        for (size_t i = 0, lanes = worker->frame.lanes; i < lanes; i++) {
            uint32_t row = worker->rows[i];
            if (entered[row] == now - (lags ? lags[row] : 0)) {
                bits[i / 64] ^= UINT64_C(1) << (i % 64);
            }
        }
    }
}

void fo_op_zone(fo_worker *worker, const fo_instruction *step) {
    const fo_game *game = worker->world->game;
    fo_lanes names = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        const fo_zone *zone = fo_zone_named(game, fo_lane(names, lane));
        if (zone) {
            uint32_t column = fo_zone_column(game, zone, step->index);
            out[lane] = fo_whole(fo_get(fo_world_row(worker->world), column));
        }
    }
}

void fo_op_bone(fo_worker *worker, const fo_instruction *step) {
    fo_vec_output out = fo_blank_vec_output(worker, step);
    FO_EACH_LANE (lane, worker, step) {
        fo_give_vec(out, lane, fo_bone_position(fo_self(worker, lane), step->index));
    }
}

void fo_op_finished(fo_worker *worker, const fo_instruction *step) {
    fo_lanes names = fo_in(&worker->frame, step, 0), played = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        const fo_animation *animation =
            fo_animation_named(worker->world->game, fo_lane(names, lane));
        out[lane] = animation && fo_is_finished(animation, fo_lane(played, lane));
    }
}

// Other entities ---------------------------------------------------------------------------------

// An entity sees its own changes at once, and every other as it stood before any stepped.
static fo_cell look(const fo_worker *worker, size_t lane, fo_row other, uint32_t column) {
    bool is_live = worker->view != FO_AS_TICK_BEGAN ||
                   (other.store == worker->store && other.index == worker->rows[lane]);
    return is_live ? fo_get(other, column) : fo_get_before(other, column);
}

static size_t kind_index(const fo_worker *worker, fo_row entity) {
    return (size_t)(entity.store - fo_store_of(worker->world, 0));
}

void fo_op_read(fo_worker *worker, const fo_instruction *step) {
    fo_lanes ids = fo_in(&worker->frame, step, 0), offsets = fo_in(&worker->frame, step, 1);
    const uint32_t *by_kind = step->data;
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_row other = fo_find(worker->world, fo_lane(ids, lane));
        if (other.store) {
            uint32_t column = step->index + (by_kind ? by_kind[kind_index(worker, other)] : 0);
            out[lane] = look(worker, lane, other, column + (uint32_t)fo_lane(offsets, lane));
        }
    }
}

void fo_op_in_state(fo_worker *worker, const fo_instruction *step) {
    fo_lanes ids = fo_in(&worker->frame, step, 0);
    const fo_state_range *const *by_kind = step->data;
    fo_cell *is_in = fo_blank_output(worker, step, 0), *ticks = fo_blank_output(worker, step, 1);
    FO_EACH_LANE (lane, worker, step) {
        fo_row other = fo_find(worker->world, fo_lane(ids, lane));
        if (!other.store) {
            continue;
        }
        const fo_state_range *range = by_kind[kind_index(worker, other)];
        for (; range->end && !is_in[lane]; range++) {
            fo_cell state = look(worker, lane, other, range->state_column);
            if (state >= range->first && state < range->end) {
                is_in[lane] = 1;
                ticks[lane] = fo_clock_of(worker->world, other) -
                              look(worker, lane, other, range->entered_column);
            }
        }
    }
}

// Where a table's entities are, as a script sees them.
typedef struct positions {
    const fo_store *store;
    const fo_cell *axes[3];
} positions;

static positions positions_in(const fo_worker *worker, const fo_store *store) {
    positions found = {store};
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t column = FO_POSITION + axis;
        found.axes[axis] = store->columns[worker->view == FO_AS_TICK_BEGAN
                                              ? store->schema->columns.items[column].before
                                              : column];
    }
    return found;
}

// In a large world each of these is far from the last in memory. Short passes that decide nothing
// let the CPU wait for many at once.
void fo_op_offset_to(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0);
    fo_lanes ids = fo_in(&worker->frame, step, 3);
    fo_vec_output offset = fo_blank_vec_output(worker, step);
    fo_cell *there = fo_blank_output(worker, step, 3);
    fo_row others[FO_LANES];
    FO_ASSERT(worker->store);
    FO_EACH_LANE (lane, worker, step) {
        others[lane] = fo_find(world, fo_lane(ids, lane));
    }
    const bool has_spaces = world->game->spaces.count > 1;
    const fo_store *const own = worker->store;
    positions at = {0};
    FO_EACH_LANE (lane, worker, step) {
        fo_row other = others[lane];
        if (!other.store ||
            (has_spaces && fo_space_of(world, other) != fo_own_space(worker, lane))) {
            continue;
        }
        there[lane] = 1;
        if (other.store == own && other.index == worker->rows[lane]) {
            continue;
        }
        if (other.store != at.store) {
            at = positions_in(worker, other.store);
        }
        offset.x[lane] = fo_subtract(at.axes[0][other.index], fo_lane(from.x, lane));
        offset.y[lane] = fo_subtract(at.axes[1][other.index], fo_lane(from.y, lane));
        if (at.axes[2]) {
            offset.z[lane] = fo_subtract(at.axes[2][other.index], fo_lane(from.z, lane));
        }
    }
}

// Players ----------------------------------------------------------------------------------------

void fo_op_read_player(fo_worker *worker, const fo_instruction *step) {
    fo_lanes numbers = fo_in(&worker->frame, step, 0), offsets = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_row player = fo_find_player(worker->world, fo_lane(numbers, lane));
        out[lane] =
            player.store ? fo_get(player, step->index + (uint32_t)fo_lane(offsets, lane)) : 0;
    }
}

void fo_op_is_nearby_player(fo_worker *worker, const fo_instruction *step) {
    fo_lanes numbers = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_row player = fo_find_player(worker->world, fo_lane(numbers, lane));
        if (player.store) {
            const fo_zone *zone =
                fo_zone_named(worker->world->game, fo_get(player, FO_PLAYER_ZONE));
            out[lane] = (zone ? zone->space : 0) == fo_own_space(worker, lane);
        }
    }
}

void fo_op_nth_player(fo_worker *worker, const fo_instruction *step) {
    const fo_cell *numbers = worker->world->stores[FO_PLAYER_TABLE].columns[FO_PLAYER_NUMBER];
    fo_lanes places = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = numbers[fo_lane(places, lane) / FO_ONE];
    }
}
