#include "sim/vm/kind_keys.h"

#include "sim/vm/vm.h"
#include "sim/world/limits.h"

void fo_prepare_kind_keys(fo_world *world) {
    fo_expire_groups(world, FO_AS_NOW);
    FO_EACH_KIND_IN_USE (store, world) {
        fo_want_groups(world, FO_AS_NOW, &store->kind->plan->key_needs);
    }
    fo_gather_groups(world, FO_AS_NOW);
}

void fo_ask_rows_about(fo_worker *worker, const fo_program *program, fo_row first, size_t count,
                       fo_cell other, fo_vec *answers) {
    uint32_t rows[FO_LANES];
    for (uint32_t i = 0; i < count; i++) {
        rows[i] = first.index + i;
        answers[i] = (fo_vec){{0}};
    }
    if (fo_charge_passes(worker, (int64_t)count, NULL)) {
        worker->store = first.store;
        worker->view = FO_AS_NOW;
        worker->parameters[0] = (fo_lanes){&other};
        worker->answers = answers;
        fo_run(worker, program, rows, count);
        worker->parameters[0] = (fo_lanes){0};
    }
}

fo_cell fo_ask_about(fo_worker *worker, const fo_program *program, fo_row self, fo_cell other) {
    fo_vec answer;
    fo_ask_rows_about(worker, program, self, 1, other, &answer);
    return answer.x;
}
