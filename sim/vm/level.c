// The operations that ask about the solids, bounds and regions of the entity's space.
#include "sim/number/vec.h"
#include "sim/physics/colliders.h"
#include "sim/physics/paths.h"
#include "sim/space/box_queries.h"
#include "sim/space/ray.h"
#include "sim/vm/vm.h"
#include "sim/world/limits.h"
#include "sim/world/observe.h"

static fo_collider solids_of(const fo_worker *worker, size_t lane) {
    return worker->store ? fo_solids_around(worker->world, fo_self(worker, lane))
                         : worker->world->colliders[0];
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
        fo_collider solids = solids_of(worker, lane);
        out[lane] = fo_collider_holds(&solids, fo_vec_lane(points, lane));
    }
}

void fo_op_crosses(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0), to = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_collider solids = solids_of(worker, lane);
        out[lane] =
            fo_collider_blocks_line(&solids, fo_vec_lane(from, lane), fo_vec_lane(to, lane));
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
        fo_collider solids = solids_of(worker, lane);
        out[lane] = direction.axis[axis] ? fo_collider_clearance(&solids, box, axis,
                                                                 direction.axis[axis] < 0 ? -1 : 1,
                                                                 FO_NUMBER_MAX - 1)
                                         : FO_NUMBER_MAX;
    }
}

void fo_op_in_region(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes points = fo_in_vec(&worker->frame, step, 0);
    fo_lanes names = fo_in(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        const fo_space *space = &worker->world->game->spaces.items[fo_own_space(worker, lane)];
        const fo_region *region = fo_find_region(space, fo_lane(names, lane));
        out[lane] = region && fo_tree_holds(&region->tree, fo_vec_lane(points, lane));
    }
}

// Rays -------------------------------------------------------------------------------------------

typedef struct targets {
    const fo_local_group *group;
    fo_id asker;
} targets;

static fo_id identify_target(void *context, uint32_t item) {
    const targets *t = context;
    fo_id id = t->group->members[item].id;
    return id == t->asker ? FO_NONE : id;
}

// Tries the entity that is the instruction's last input, as the script sees it.
static void try_entity(const fo_worker *worker, const fo_instruction *step, size_t lane,
                       fo_ray *ray) {
    fo_id id = fo_lane(fo_in(&worker->frame, step, 6), lane);
    fo_row other = id ? fo_find(worker->world, id) : (fo_row){0};
    if (other.store && worker->view == FO_AS_TICK_BEGAN) {
        fo_vec half = fo_vec_divide(fo_get_vec_before(other, FO_SIZE), 2 * FO_ONE);
        fo_ray_try_box(ray, fo_box_around(fo_get_vec_before(other, FO_POSITION), half), id);
    } else if (other.store) {
        fo_ray_try_box(ray, fo_box_of(other), id);
    }
}

void fo_op_ray_left(fo_worker *worker, const fo_instruction *step) {
    const int64_t whole = INT64_C(1) << 60;
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0), to = fo_in_vec(&worker->frame, step, 3);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_ray ray = {fo_vec_lane(from, lane), fo_vec_lane(to, lane), solids_of(worker, lane)};
        try_entity(worker, step, lane, &ray);
        out[lane] = ray.found ? whole - fo_scale_by_ratio(whole, ray.when) : 0;
    }
}

static fo_ray_hit cast_ray(const fo_worker *worker, const fo_instruction *step, size_t lane) {
    const fo_world *world = worker->world;
    fo_collider solids = solids_of(worker, lane);
    fo_ray ray = fo_ray_cast(&solids, fo_vec_lane(fo_in_vec(&worker->frame, step, 0), lane),
                             fo_vec_lane(fo_in_vec(&worker->frame, step, 3), lane));
    const fo_local_group *group =
        step->index == FO_NO_INDEX
            ? NULL
            : &world->groups[worker->view][step->index].spaces[fo_own_space(worker, lane)];
    if (group && group->count) {
        fo_ray_try_tree(&ray, &group->trees[FO_AS_BOXES], identify_target,
                        &(targets){group, solids.asker});
    }
    try_entity(worker, step, lane, &ray);
    fo_ray_hit hit = fo_ray_result(&ray);
    if (worker->store && fo_is_watched(world, FO_NOTE_RAY, solids.asker)) {
        fo_vec points[] = {ray.from, ray.to, hit.point, hit.normal};
        fo_note note = {FO_NOTE_RAY, .other = hit.id, .points = points,
                        .point_count = 3U + hit.found};
        fo_notify(world, note, fo_self(worker, lane), step->site);
    }
    return hit;
}

void fo_op_ray(fo_worker *worker, const fo_instruction *step) {
    fo_cell *out[FO_MAX_OUTPUTS];
    for (size_t i = 0; i < FO_COUNT(out); i++) {
        out[i] = fo_blank_output(worker, step, i);
    }
    FO_EACH_LANE (lane, worker, step) {
        fo_ray_hit hit = cast_ray(worker, step, lane);
        out[0][lane] = hit.found;
        out[1][lane] = hit.id;
        fo_give_vec((fo_vec_output){out[2], out[3], out[4]}, lane, hit.point);
        fo_give_vec((fo_vec_output){out[5], out[6], out[7]}, lane, hit.normal);
    }
}

// Paths ------------------------------------------------------------------------------------------

void fo_op_path(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes from = fo_in_vec(&worker->frame, step, 0),
                 goals = fo_in_vec(&worker->frame, step, 3);
    fo_lanes there = fo_in(&worker->frame, step, 6);
    fo_vec_output directions = fo_blank_vec_output(worker, step);
    fo_cell *lengths = fo_blank_output(worker, step, 3);
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane);
        fo_vec start = fo_vec_lane(from, lane);
        fo_path_answer answer = {0};
        if (fo_lane(there, lane) && !fo_is_interrupted(worker)) {
            answer = fo_ask_for_path(worker, self, start, fo_vec_lane(goals, lane), step->site);
        }
        lengths[lane] = answer.found ? answer.length : FO_NUMBER_MAX;
        if (step->index) {
            fo_give_vec(directions, lane, fo_unit(answer.leg));
            fo_keep_path_corner(self, start, &answer);
        }
    }
}
