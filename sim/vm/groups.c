// The operations that search a group.
#include "sim/number/vec.h"
#include "sim/vm/vm.h"

static const fo_local_group *local_group(const fo_worker *worker, uint32_t group, size_t lane) {
    return &worker->world->groups[worker->view][group].spaces[fo_own_space(worker, lane)];
}

// Every search is done before any member is read, so that the CPU can wait for many at once.
static void search_trees(const fo_worker *worker, const fo_instruction *step,
                         const uint64_t mask[FO_MASK_WORDS]) {
    const fo_frame *frame = &worker->frame;
    fo_vec_lanes points = fo_in_vec(frame, step, 0);
    const fo_member *nearest[FO_LANES];
    FO_EACH_BIT (lane, mask) {
        const fo_local_group *local = local_group(worker, step->index, lane);
        fo_id self_id = fo_lane(fo_in(frame, step, 3), lane);
        uint32_t found = FO_NO_ITEM, except = self_id ? fo_place_in(local, self_id) : FO_NO_ITEM;
        if (local->count) {
            found = fo_tree_nearest(&local->trees[FO_AS_POINTS], fo_vec_lane(points, lane), except);
        }
        nearest[lane] = found == FO_NO_ITEM ? NULL : &local->members[found];
    }
    fo_vec_output offsets = {fo_out(frame, step, 0), fo_out(frame, step, 1),
                             fo_out(frame, step, 2)};
    FO_EACH_BIT (lane, mask) {
        const fo_member *member = nearest[lane];
        fo_vec from = fo_vec_lane(points, lane);
        fo_give_vec(offsets, lane, fo_vec_subtract(member ? member->position : from, from));
        fo_out(frame, step, 3)[lane] = member ? member->id : FO_NONE;
    }
}

void fo_op_nearest(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    const fo_frame *frame = &worker->frame;
    const fo_local_group *local = local_group(worker, step->index, 0);
    fo_lanes self_ids = fo_in(frame, step, 3);
    bool is_outsider = !self_ids.spread && !self_ids.cells[0];
    if (is_outsider && world->game->spaces.count == 1 && local->count &&
        local->count <= FO_SMALL_GROUP && frame->lanes >= FO_LANE_GROUP) {
        uint64_t unsure[FO_MASK_WORDS] = {0};
        world->kernels.nearest(frame, step, &local->small, unsure);
        // Those outside the mask too: the kernel left them unwritten, and arithmetic will use them.
        for (size_t word = 0; word < FO_MASK_WORDS; word++) {
            unsure[word] &= fo_first_lanes(frame->lanes, word);
        }
        search_trees(worker, step, unsure);
        return;
    }
    fo_blank_vec_output(worker, step);
    fo_blank_output(worker, step, 3);
    search_trees(worker, step, (const uint64_t *)frame->cells + step->mask);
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
