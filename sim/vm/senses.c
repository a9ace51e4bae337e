// The operations that look at the world.
#include "sim/vm/vm.h"

#include "sim/number/vec.h"
#include "sim/space/solids.h"

static void give_one(const fo_worker *worker, const fo_instruction *step, fo_cell value) {
    for (size_t i = 0; i < FO_LANE_GROUP; i++) {
        fo_out(&worker->frame, step, 0)[i] = value;
    }
}

typedef struct vec_output {
    fo_cell *x, *y, *z;
} vec_output;

static vec_output blank_vec_output(const fo_worker *worker, const fo_instruction *step) {
    return (vec_output){fo_blank_output(worker, step, 0), fo_blank_output(worker, step, 1),
                        fo_blank_output(worker, step, 2)};
}

static void give_vec(vec_output out, size_t lane, fo_vec value) {
    out.x[lane] = value.x;
    out.y[lane] = value.y;
    out.z[lane] = value.z;
}

static uint32_t own_space(const fo_worker *worker, size_t lane) {
    return worker->store ? fo_space_of(worker->world, fo_self(worker, lane)) : 0;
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
    give_one(worker, step, fo_get(fo_globals(worker->world), step->index));
}

void fo_op_now(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, worker->world->tick * FO_ONE);
}

void fo_op_players(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, worker->world->stores[FO_PLAYER_TABLE].count * FO_ONE);
}

void fo_op_signal(fo_worker *worker, const fo_instruction *step) {
    const fo_cell *column = worker->world->stores[FO_SIGNAL_TABLE].columns[step->index];
    const fo_cell *hearing = worker->store->columns[FO_HEARING];
    fo_cell *out = fo_out(&worker->frame, step, 0);
    for (size_t i = 0; i < worker->frame.lanes; i++) {
        out[i] = column[hearing[worker->rows[i]]];
    }
}

void fo_op_settled(fo_worker *worker, const fo_instruction *step) {
    give_one(worker, step, FO_TRUE_BITS);
    if (worker->has_entered) {
        uint64_t *bits = (uint64_t *)fo_out(&worker->frame, step, 0);
        for (size_t i = 0; i < worker->frame.lanes; i++) {
            fo_row self = fo_self(worker, i);
            uint64_t is_new = fo_get(self, step->index) == fo_clock_of(worker->world, self);
            bits[i / 64] ^= is_new << (i % 64);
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
            out[lane] = fo_whole(fo_get(fo_globals(worker->world), column));
        }
    }
}

void fo_op_bone(fo_worker *worker, const fo_instruction *step) {
    vec_output out = blank_vec_output(worker, step);
    FO_EACH_LANE (lane, worker, step) {
        give_vec(out, lane, fo_bone_position(fo_self(worker, lane), step->index));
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
    bool is_live =
        !worker->store || (other.store == worker->store && other.index == worker->rows[lane]);
    return is_live ? fo_get(other, column) : fo_get_before(other, column);
}

static size_t kind_index(const fo_worker *worker, fo_row entity) {
    return (size_t)(entity.store - fo_store_of(worker->world, 0));
}

void fo_op_read(fo_worker *worker, const fo_instruction *step) {
    fo_lanes ids = fo_in(&worker->frame, step, 0);
    const uint32_t *by_kind = step->data;
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_row other = fo_find(worker->world, fo_lane(ids, lane));
        if (other.store) {
            uint32_t column = step->index + (by_kind ? by_kind[kind_index(worker, other)] : 0);
            out[lane] = look(worker, lane, other, column);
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

// In a large world each of these is far from the last in memory. Short passes that decide nothing
// let the CPU wait for many at once.
static void find_others(const fo_worker *worker, const fo_instruction *step, fo_lanes ids,
                        fo_row *others) {
    const fo_directory *directory = &worker->world->directory;
    FO_EACH_LANE (lane, worker, step) {
        __builtin_prefetch(&directory->slots[(size_t)fo_lane(ids, lane) & directory->mask]);
    }
    FO_EACH_LANE (lane, worker, step) {
        others[lane] = fo_find(worker->world, fo_lane(ids, lane));
    }
}

void fo_op_way(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0);
    fo_lanes ids = fo_in(&worker->frame, step, 3);
    vec_output way = blank_vec_output(worker, step);
    fo_cell *there = fo_blank_output(worker, step, 3);
    fo_row others[FO_LANES];
    FO_ASSERT(worker->store);
    find_others(worker, step, ids, others);
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane), other = others[lane];
        if (!other.store || fo_space_of(world, other) != fo_space_of(world, self)) {
            continue;
        }
        there[lane] = 1;
        if (other.store != self.store || other.index != self.index) {
            fo_vec to = fo_get_vec_before(other, FO_POSITION);
            give_vec(way, lane, fo_vec_subtract(to, fo_vec_lane(from, lane)));
        }
    }
}

// Groups -----------------------------------------------------------------------------------------

static const fo_crowd *crowd_around(const fo_worker *worker, uint32_t group, size_t lane) {
    return &worker->world->rosters[group].crowds[own_space(worker, lane)];
}

// Every search is done before any member is read, so that the CPU can wait for many at once.
static void search_trees(const fo_worker *worker, const fo_instruction *step,
                         const uint64_t mask[FO_MASK_WORDS]) {
    const fo_frame *frame = &worker->frame;
    fo_vec_lanes points = fo_in_vec(frame, step, 0);
    const fo_member *nearest[FO_LANES];
    FO_EACH_BIT (lane, mask) {
        const fo_crowd *crowd = crowd_around(worker, step->index, lane);
        fo_id asker = fo_lane(fo_in(frame, step, 3), lane);
        uint32_t found = FO_NO_ITEM, except = asker ? fo_place_in(crowd, asker) : FO_NO_ITEM;
        if (crowd->count) {
            found = fo_tree_nearest(&crowd->trees[FO_AS_POINTS], fo_vec_lane(points, lane), except);
        }
        nearest[lane] = found == FO_NO_ITEM ? NULL : &crowd->members[found];
    }
    vec_output ways = {fo_out(frame, step, 0), fo_out(frame, step, 1), fo_out(frame, step, 2)};
    FO_EACH_BIT (lane, mask) {
        const fo_member *member = nearest[lane];
        fo_vec from = fo_vec_lane(points, lane);
        give_vec(ways, lane, fo_vec_subtract(member ? member->position : from, from));
        fo_out(frame, step, 3)[lane] = member ? member->id : FO_NONE;
    }
}

void fo_op_nearest(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    const fo_frame *frame = &worker->frame;
    const fo_crowd *crowd = crowd_around(worker, step->index, 0);
    fo_lanes askers = fo_in(frame, step, 3);
    bool is_outsider = !askers.spread && !askers.cells[0];
    if (is_outsider && world->game->spaces.count == 1 && crowd->count && crowd->count <= FO_FEW &&
        frame->lanes >= FO_LANE_GROUP) {
        uint64_t unsure[FO_MASK_WORDS] = {0};
        world->kernels.nearest(frame, step, &crowd->few, unsure);
        // Those outside the mask too: the kernel left them unwritten, and arithmetic will use them.
        for (size_t word = 0; word < FO_MASK_WORDS; word++) {
            unsure[word] &= fo_first_lanes(frame->lanes, word);
        }
        search_trees(worker, step, unsure);
        return;
    }
    blank_vec_output(worker, step);
    fo_blank_output(worker, step, 3);
    search_trees(worker, step, (const uint64_t *)frame->cells + step->mask);
}

void fo_op_group_size(fo_worker *worker, const fo_instruction *step) {
    fo_lanes askers = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        uint32_t count = crowd_around(worker, step->index, lane)->count;
        out[lane] = (count - (fo_lane(askers, lane) != FO_NONE)) * FO_ONE;
    }
}

void fo_op_member(fo_worker *worker, const fo_instruction *step) {
    fo_lanes places = fo_in(&worker->frame, step, 0), askers = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        const fo_crowd *crowd = crowd_around(worker, step->index, lane);
        size_t place = (size_t)(fo_lane(places, lane) / FO_ONE);
        fo_id asker = fo_lane(askers, lane);
        place += asker && place < crowd->count && crowd->members[place].id >= asker;
        out[lane] = place < crowd->count ? crowd->members[place].id : FO_NONE;
    }
}

// The level --------------------------------------------------------------------------------------

static const fo_space *space_around(const fo_worker *worker, size_t lane) {
    return &worker->world->game->spaces.items[own_space(worker, lane)];
}

void fo_op_bound(fo_worker *worker, const fo_instruction *step) {
    fo_cell *out = fo_blank_output(worker, step, 0);
    bool is_max = step->index >= 3;
    FO_EACH_LANE (lane, worker, step) {
        const fo_space *space = space_around(worker, lane);
        const fo_vec *corner = is_max ? &space->bounds.max : &space->bounds.min;
        fo_number endless = is_max ? FO_NUMBER_MAX : -FO_NUMBER_MAX;
        out[lane] = space->has_bounds ? corner->axis[step->index % 3] : endless;
    }
}

void fo_op_solid_at(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes points = fo_in_vec(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_solids_hold(&space_around(worker, lane)->tree, fo_vec_lane(points, lane));
    }
}

void fo_op_crosses(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0), to = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_solids_cross(&space_around(worker, lane)->tree, fo_vec_lane(from, lane),
                                    fo_vec_lane(to, lane));
    }
}

void fo_op_clearance(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0),
                 ways = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_vec way = fo_vec_lane(ways, lane);
        unsigned axis = fo_abs(way.y) > fo_abs(way.x) ? 1 : 0;
        axis = fo_abs(way.z) > fo_abs(way.axis[axis]) ? 2 : axis;
        fo_box box = fo_box_around(fo_vec_lane(from, lane), worker->store->kind->plan->half);
        out[lane] = way.axis[axis] ? fo_solids_gap(&space_around(worker, lane)->tree, box, axis,
                                                   way.axis[axis] < 0 ? -1 : 1, FO_NUMBER_MAX - 1)
                                   : FO_NUMBER_MAX;
    }
}

void fo_op_random(fo_worker *worker, const fo_instruction *step) {
    fo_lanes low = fo_in(&worker->frame, step, 0), high = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] =
            fo_draw(worker->world, fo_self(worker, lane), fo_lane(low, lane), fo_lane(high, lane));
    }
}
