#include "sim/vm/ask.h"

#include "sim/physics/colliders.h"
#include "sim/vm/vm.h"
#include "sim/world/limits.h"

fo_value fo_ask(fo_world *world, const fo_query *query, fo_observer observer) {
    fo_worker *worker = &world->workers[0];
    fo_observer watching = world->observer;
    fo_value answer = {.type = query->type};
    fo_update_colliders(world);
    fo_want_groups(world, FO_EVERYWHERE, &query->needs);
    fo_gather_groups(world, FO_EVERYWHERE);
    if (!fo_has_failed(world)) {
        world->observer = observer;
        worker->store = NULL;
        worker->view = FO_EVERYWHERE;
        worker->answers = &answer.vec;
        fo_run(worker, query->program, (uint32_t[FO_LANE_GROUP]){0}, 1);
        worker->answers = NULL;
        world->observer = watching;
        fo_collect_charges(world);
    }
    return answer;
}

bool fo_query_ask_with_past(const fo_query *query, fo_world *world, fo_earlier_worlds past,
                            fo_observer observer, fo_value *answer, fo_error *error) {
    if (!fo_world_check_functions(world, error)) {
        return false;
    }
    fo_error earlier = world->failure;
    world->failure.code = FO_OK;
    world->past = past;
    fo_clear_charges(world);
    fo_expire_groups(world, FO_EVERYWHERE);
    *answer = fo_ask(world, query, observer);
    bool is_answered = !fo_has_failed(world) || fo_pass_on(error, &world->failure);
    world->failure = earlier;
    return is_answered;
}

bool fo_query_ask(const fo_query *query, fo_world *world, fo_observer observer, fo_value *answer,
                  fo_error *error) {
    return fo_query_ask_with_past(query, world, (fo_earlier_worlds){0}, observer, answer, error);
}

// A query has one lane. The earlier world has a worker of its own, so this run is not disturbed.
void fo_op_was(fo_worker *worker, const fo_instruction *step) {
    const fo_past_query *call = step->data;
    fo_world *world = worker->world;
    fo_vec_output out = fo_blank_vec_output(worker, step);
    fo_cell *is_known = fo_blank_output(worker, step, 3);
    int64_t tick = call->tick == FO_PREVIOUS_TICK ? world->tick - 1 : call->tick;
    fo_world *earlier = world->past.world_at && tick < world->tick
                            ? world->past.world_at(world->past.context, tick)
                            : NULL;
    if (!earlier || fo_has_failed(world) || worker->is_out_of_memory) {
        return;
    }
    for (size_t i = 0; worker->arguments && i < FO_MAX_PARAMETERS; i++) {
        earlier->workers[0].parameters[i] =
            (fo_lanes){&worker->arguments->values[i / 3].vec.axis[i % 3]};
    }
    fo_value answer;
    if (fo_query_ask_with_past(&call->query, earlier, world->past, (fo_observer){0}, &answer,
                               &world->failure)) {
        fo_charge_passes(worker, earlier->workers[0].passes, step->site);
        fo_give_vec(out, 0, answer.vec);
        is_known[0] = 1;
    }
}
