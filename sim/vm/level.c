// The operations that ask about the solids and bounds of the entity's space.
#include "foliot/number.h"
#include "sim/vm/vm.h"

static const fo_collider *collider_of(const fo_worker *worker, size_t lane) {
    return &worker->world->colliders[fo_own_space(worker, lane)];
}

void fo_op_bound(fo_worker *worker, const fo_instruction *step) {
    fo_cell *out = fo_blank_output(worker, step, 0);
    bool is_max = step->index >= 3;
    FO_EACH_LANE (lane, worker, step) {
        const fo_space *space = &worker->world->game->spaces.items[fo_own_space(worker, lane)];
        const fo_vec *corner = is_max ? &space->bounds.max : &space->bounds.min;
        fo_number endless = is_max ? FO_NUMBER_MAX : -FO_NUMBER_MAX;
        out[lane] = space->has_bounds ? corner->axis[step->index % 3] : endless;
    }
}

void fo_op_solid_at(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes points = fo_in_vec(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_collider_holds(collider_of(worker, lane), fo_vec_lane(points, lane));
    }
}

void fo_op_crosses(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0), to = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_collider_blocks_line(collider_of(worker, lane), fo_vec_lane(from, lane),
                                            fo_vec_lane(to, lane));
    }
}

void fo_op_clearance(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0),
                 directions = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_vec direction = fo_vec_lane(directions, lane);
        unsigned axis = fo_abs(direction.y) > fo_abs(direction.x) ? 1 : 0;
        axis = fo_abs(direction.z) > fo_abs(direction.axis[axis]) ? 2 : axis;
        fo_box box = fo_box_around(fo_vec_lane(from, lane), fo_half_size(fo_self(worker, lane)));
        out[lane] =
            direction.axis[axis]
                ? fo_collider_clearance(collider_of(worker, lane), box, axis,
                                        direction.axis[axis] < 0 ? -1 : 1, FO_NUMBER_MAX - 1)
                : FO_NUMBER_MAX;
    }
}
