// The operations that search a group.
#include "sim/number/vec.h"
#include "sim/vm/vm.h"
#include "sim/world/group_search.h"
#include "sim/world/limits.h"

static const fo_local_group *local_group(const fo_worker *worker, uint32_t group, size_t lane) {
    return &worker->world->groups[worker->view][group].spaces[fo_own_space(worker, lane)];
}

// Every search is done before any member is read, so that the CPU can wait for many at once.
static void search_each(fo_worker *worker, const fo_instruction *step,
                        const uint64_t mask[FO_MASK_WORDS]) {
    const fo_frame *frame = &worker->frame;
    fo_vec_lanes points = fo_in_vec(frame, step, 0);
    const fo_member *nearest[FO_LANES];
    FO_EACH_BIT (lane, mask, frame->lanes) {
        const fo_local_group *local = local_group(worker, step->index, lane);
        fo_id self_id = fo_lane(fo_in(frame, step, 3), lane);
        uint32_t except = self_id ? fo_place_in(local, self_id) : FO_NO_ITEM;
        uint32_t found = fo_nearest_member(worker, local, fo_vec_lane(points, lane), except);
        nearest[lane] = found == FO_NO_ITEM ? NULL : &local->members[found];
    }
    fo_vec_output offsets = {fo_out(frame, step, 0), fo_out(frame, step, 1),
                             fo_out(frame, step, 2)};
    FO_EACH_BIT (lane, mask, frame->lanes) {
        const fo_member *member = nearest[lane];
        fo_vec from = fo_vec_lane(points, lane);
        fo_give_vec(offsets, lane, fo_vec_subtract(member ? member->position : from, from));
        fo_out(frame, step, 3)[lane] = member ? member->id : FO_NONE;
    }
}

static bool is_one_zone(const fo_worker *worker) {
    const fo_cell *zones = worker->store->columns[FO_ZONE];
    fo_cell differences = 0;
    for (size_t lane = 0; zones && lane < worker->frame.lanes; lane++) {
        differences |= zones[worker->rows[lane]] ^ zones[worker->rows[0]];
    }
    return !differences;
}

void fo_op_nearest(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    const fo_frame *frame = &worker->frame;
    const fo_local_group *local = local_group(worker, step->index, 0);
    fo_lanes self_ids = fo_in(frame, step, 3);
    bool is_outsider = !self_ids.spread && !self_ids.cells[0];
    if (is_outsider && local->count && local->count <= FO_SMALL_GROUP &&
        frame->lanes >= FO_LANE_GROUP && is_one_zone(worker)) {
        uint64_t unsure[FO_MASK_WORDS] = {0};
        world->kernels.nearest(frame, step, &local->small, unsure);
        // Those outside the mask too: the kernel left them unwritten, and arithmetic will use them.
        for (size_t word = 0; word < FO_MASK_WORDS; word++) {
            unsure[word] &= fo_first_lanes(frame->lanes, word);
        }
        search_each(worker, step, unsure);
        return;
    }
    fo_blank_vec_output(worker, step);
    fo_blank_output(worker, step, 3);
    search_each(worker, step, (const uint64_t *)frame->cells + step->mask);
}

void fo_op_group_size(fo_worker *worker, const fo_instruction *step) {
    fo_lanes self_ids = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        uint32_t count = local_group(worker, step->index, lane)->count;
        out[lane] = (count - (fo_lane(self_ids, lane) != FO_NONE)) * FO_ONE;
    }
}

void fo_op_member(fo_worker *worker, const fo_instruction *step) {
    fo_lanes places = fo_in(&worker->frame, step, 0), self_ids = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        const fo_local_group *local = local_group(worker, step->index, lane);
        size_t place = (size_t)(fo_lane(places, lane) / FO_ONE);
        fo_id self_id = fo_lane(self_ids, lane);
        place += self_id && place < local->count && local->members[place].id >= self_id;
        out[lane] = place < local->count ? local->members[place].id : FO_NONE;
    }
}

// Groups with conditions -------------------------------------------------------------------------

// Each candidate counts as a pass of a loop before it is stored, so that the limit bounds the
// memory.
static bool make_room(fo_worker *worker, const fo_instruction *step, fo_ids *list, size_t more) {
    if (!fo_charge_passes(worker, (int64_t)more, step->site)) {
        return false;
    }
    worker->is_out_of_memory |= !FO_RESERVE(*list, list->count + more);
    return !worker->is_out_of_memory;
}

static void list_players(fo_worker *worker, const fo_instruction *step, fo_ids *list) {
    fo_store *players = &worker->world->stores[FO_PLAYER_TABLE];
    if (make_room(worker, step, list, players->count)) {
        FO_EACH_ROW (player, players) {
            list->items[list->count++] = fo_get(player, FO_PLAYER_NUMBER);
        }
    }
}

static void list_members(fo_worker *worker, const fo_instruction *step, size_t lane, fo_ids *list) {
    const fo_search *how = step->data;
    const fo_frame *frame = &worker->frame;
    const fo_local_group *local = local_group(worker, step->index, lane);
    fo_vec centre = fo_vec_lane(fo_in_vec(frame, step, 0), lane);
    fo_number radius = fo_lane(fo_in(frame, step, 3), lane);
    bool takes_all = how->shape == FO_INDEX_SHAPES || (how->is_rough && radius == FO_NUMBER_MAX);
    if (!local->count || radius < 0) {
        return;
    }
    if (!takes_all && !fo_members_within(local, how->shape, centre, radius, &worker->searched)) {
        worker->is_out_of_memory = true;
        return;
    }
    size_t count = takes_all ? local->count : worker->searched.count;
    if (!make_room(worker, step, list, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        list->items[list->count] = local->members[takes_all ? i : worker->searched.items[i]].id;
        list->count += list->items[list->count] != fo_lane(fo_in(frame, step, 4), lane);
    }
}

void fo_op_search(fo_worker *worker, const fo_instruction *step) {
    const fo_search *how = step->data;
    fo_ids *list = &worker->candidates[how->depth];
    fo_cell *firsts = fo_blank_output(worker, step, 0), *counts = fo_blank_output(worker, step, 1);
    list->count = 0;
    FO_EACH_LANE (lane, worker, step) {
        size_t first = list->count;
        if (step->index == FO_ALL_PLAYERS) {
            list_players(worker, step, list);
        } else {
            list_members(worker, step, lane, list);
        }
        firsts[lane] = (fo_cell)first;
        counts[lane] = (fo_cell)(list->count - first) * FO_ONE;
    }
}

static fo_id *candidate(const fo_worker *worker, const fo_instruction *step, size_t lane) {
    fo_cell first = fo_lane(fo_in(&worker->frame, step, 0), lane);
    return &worker->candidates[step->index]
                .items[first + fo_lane(fo_in(&worker->frame, step, 1), lane) / FO_ONE];
}

void fo_op_candidate(fo_worker *worker, const fo_instruction *step) {
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = *candidate(worker, step, lane);
    }
}

void fo_op_reject(fo_worker *worker, const fo_instruction *step) {
    FO_EACH_LANE (lane, worker, step) {
        *candidate(worker, step, lane) = FO_NONE;
    }
}

// Not saturated, so that it agrees with the spatial trees at the ends of the range.
static fo_vec offset_to_member(const fo_worker *worker, fo_vec from, fo_id id) {
    fo_row row = fo_find_present(worker->world, id);
    fo_vec to = worker->view == FO_AS_TICK_BEGAN ? fo_get_vec_before(row, FO_POSITION)
                                                 : fo_get_vec(row, FO_POSITION);
    return (fo_vec){{to.x - from.x, to.y - from.y, to.z - from.z}};
}

void fo_op_nearer(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes points = fo_in_vec(&worker->frame, step, 0);
    fo_lanes firsts = fo_in(&worker->frame, step, 3), seconds = fo_in(&worker->frame, step, 4);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_vec from = fo_vec_lane(points, lane);
        fo_id first = fo_lane(firsts, lane), second = fo_lane(seconds, lane);
        bool keeps_first = first && fo_compare_lengths(offset_to_member(worker, from, first),
                                                       offset_to_member(worker, from, second)) <= 0;
        out[lane] = keeps_first ? first : second;
    }
}
