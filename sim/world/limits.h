// Holding a tick to the game's `limits`, and stopping it when the host asks. Each worker counts its
// own work, and the counts are summed after each phase, so a limit is passed on the same tick
// however many threads there are.
#pragma once

#include "sim/world/world.h"

// Counts one effect, signal or touch. False once this worker alone has passed the limit.
static inline bool fo_charge(fo_worker *worker, uint32_t cost_source) {
    worker->costs[cost_source]++;
    return ++worker->load <= worker->world->game->limits.effects;
}

// The same, for code that runs between parallel phases. False once the tick has stopped.
bool fo_charge_world(fo_world *world, uint32_t cost_source);

// Counts passes of a loop at `site`. False once this worker alone has passed the limit.
static inline bool fo_charge_passes(fo_worker *worker, int64_t passes, const fo_site *site) {
    worker->passes += passes;
    if (worker->passes > worker->world->game->limits.loops) {
        worker->runaway = worker->runaway ? worker->runaway : site;
        return false;
    }
    return true;
}

// Whether the host wants the tick stopped. Call it in every loop that can run long; it asks the
// host only now and then.
static inline bool fo_is_interrupted(fo_worker *worker) {
    enum { CALLS_BETWEEN_POLLS = 32 };
    const fo_world_def *def = &worker->world->def;
    if (def->should_stop && !worker->is_interrupted && ++worker->polls % CALLS_BETWEEN_POLLS == 0) {
        worker->is_interrupted = def->should_stop(def->stop_context);
    }
    return worker->is_interrupted;
}

void fo_clear_charges(fo_world *world);
// Sums the workers' counts, and stops the tick if it has passed a limit or a worker has failed.
void fo_collect_charges(fo_world *world);
// Stops the tick, naming the cost source with the most in `costs`.
void fo_pass_limit(fo_world *world, const char *limit, int64_t value, const int64_t *costs);
