// Calling the host's functions.
#include "sim/vm/vm.h"

#include "foliot/number.h"

#include <inttypes.h>
#include <string.h>

static const fo_host_function *find_function(const fo_world *world, const fo_function *wanted) {
    for (size_t i = 0; i < world->def.function_count; i++) {
        const fo_host_function *lent = &world->def.functions[i];
        if (lent->version == wanted->host_version && strcmp(lent->name, wanted->name) == 0) {
            return lent;
        }
    }
    return NULL;
}

bool fo_world_check_functions(const fo_world *world, fo_error *error) {
    FO_EACH (wanted, world->game->functions) {
        if (wanted->host_version && !find_function(world, wanted)) {
            return fo_fail_at(error, FO_NO_FUNCTION, wanted->where,
                              "the game needs version %" PRIu32 " of the host function \"%s\", "
                              "which this program does not have",
                              wanted->host_version, wanted->name);
        }
    }
    return true;
}

// NULL if memory runs out.
static fo_host_arguments *arguments_of(fo_worker *worker) {
    if (!worker->arguments) {
        worker->arguments = malloc(FO_LANES * sizeof *worker->arguments);
        worker->is_out_of_memory |= !worker->arguments;
    }
    return worker->arguments;
}

void fo_op_argument(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes cells = fo_in_vec(&worker->frame, step, 0);
    fo_host_arguments *arguments = arguments_of(worker);
    for (size_t lane = 0; arguments && lane < worker->frame.lanes; lane++) {
        arguments[lane].values[step->index] =
            (fo_value){step->site->type, .vec = fo_vec_lane(cells, lane)};
    }
}

static fo_cell in_range(fo_type type, fo_cell cell) {
    return type == FO_BOOL ? cell != 0 : fo_saturate(cell);
}

void fo_op_call(fo_worker *worker, const fo_instruction *step) {
    const fo_function *function = step->data;
    const fo_host_function *lent = find_function(worker->world, function);
    FO_ASSERT(lent);
    fo_host_arguments *arguments = arguments_of(worker);
    fo_cell *out[] = {fo_blank_output(worker, step, 0), fo_blank_output(worker, step, 1),
                      fo_blank_output(worker, step, 2)};
    if (!arguments) {
        return;
    }
    FO_EACH_LANE (lane, worker, step) {
        fo_value *values = arguments[lane].values;
        for (size_t i = function->arguments.count; i < FO_MAX_HOST_ARGUMENTS; i++) {
            values[i] = (fo_value){0};
        }
        fo_value result = lent->call(lent->context, values);
        for (size_t axis = 0; axis < FO_COUNT(out); axis++) {
            out[axis][lane] = in_range(function->gives, result.vec.axis[axis]);
        }
    }
}
