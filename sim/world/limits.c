#include "sim/world/limits.h"

#include <inttypes.h>
#include <string.h>

void fo_pass_limit(fo_world *world, const char *limit, int64_t value, const int64_t *costs) {
    const fo_layout *layout = world->game->layout;
    size_t worst = 0;
    for (size_t i = 1; i < layout->cost_sources.count; i++) {
        worst = costs[i] > costs[worst] ? i : worst;
    }
    fo_fail_at(&world->failure, FO_LIMIT, layout->cost_sources.items[worst].where,
               "tick %" PRId64 " would pass the limit of %" PRId64 " %s (limits.%s); most of the "
               "load came from %s",
               world->tick, value, limit, limit, layout->cost_sources.items[worst].what);
}

static void check_load(fo_world *world) {
    const fo_worker *worker = &world->workers[0];
    if (worker->load > world->game->limits.effects && !fo_has_failed(world)) {
        fo_pass_limit(world, "effects", world->game->limits.effects, worker->costs);
    }
}

bool fo_charge_world(fo_world *world, uint32_t cost_source) {
    if (!fo_charge(&world->workers[0], cost_source) || fo_is_interrupted(&world->workers[0])) {
        fo_collect_charges(world);
    }
    return !fo_has_failed(world);
}

static void clear_charges(fo_worker *worker) {
    if (worker->load) {
        memset(worker->costs, 0,
               worker->world->game->layout->cost_sources.count * sizeof *worker->costs);
    }
    worker->load = worker->passes = 0;
    worker->runaway = NULL;
    worker->is_out_of_memory = worker->is_interrupted = false;
}

void fo_clear_charges(fo_world *world) {
    clear_charges(&world->workers[0]);
}

static void stop_runaway(fo_world *world, const fo_site *loop) {
    const fo_cost_source *cost_sources = world->game->layout->cost_sources.items;
    fo_fail_at(&world->failure, FO_LIMIT, loop ? loop->where : (fo_where){0},
               "tick %" PRId64 " would pass the limit of %" PRId64
               " loop passes (limits.loops)%s%s",
               world->tick, world->game->limits.loops, loop && loop->machine ? " in " : "",
               loop && loop->machine ? cost_sources[loop->cost_source].what : "");
}

void fo_collect_charges(fo_world *world) {
    fo_worker *total = &world->workers[0];
    for (fo_worker *worker = total + 1; worker < total + world->busy_workers; worker++) {
        for (size_t i = 0; worker->load && i < world->game->layout->cost_sources.count; i++) {
            total->costs[i] += worker->costs[i];
        }
        total->load += worker->load;
        total->passes += worker->passes;
        total->runaway = total->runaway ? total->runaway : worker->runaway;
        total->is_out_of_memory |= worker->is_out_of_memory;
        total->is_interrupted |= worker->is_interrupted;
        clear_charges(worker);
    }
    if (total->is_interrupted && !fo_has_failed(world)) {
        fo_fail(&world->failure, FO_INTERRUPTED, "tick %" PRId64 " was interrupted", world->tick);
    }
    fo_check_memory(world, !total->is_out_of_memory);
    if (total->passes > world->game->limits.loops && !fo_has_failed(world)) {
        stop_runaway(world, total->runaway);
    }
    check_load(world);
}
