// Sharing a phase among workers, and holding a tick to the game's limits.
#include "sim/tick/core.h"

#include <inttypes.h>
#include <string.h>

// With fewer entities than this for each, waking a thread costs more than it saves.
enum { ENTITIES_PER_WORKER = 4096 };

typedef struct shared_job {
    fo_world *world;
    void (*job)(fo_worker *worker);
} shared_job;

static void run_worker(void *work, size_t index) {
    const shared_job *shared = work;
    shared->job(&shared->world->workers[index]);
}

void fo_share_out(fo_world *world, void (*job)(fo_worker *worker)) {
    if (fo_has_failed(world)) {
        return;
    }
    size_t wanted = world->observer.note ? 1 : world->entity_count / ENTITIES_PER_WORKER;
    world->busy_workers = FO_MAX(1, FO_MIN(wanted, world->worker_count));
    if (world->busy_workers == 1) {
        job(&world->workers[0]);
    } else {
        world->def.run_jobs(world->def.pool, run_worker, &(shared_job){world, job},
                            world->busy_workers);
    }
    fo_collect_workers(world);
}

void fo_share_of(const fo_worker *worker, const fo_store *store, uint32_t *first, uint32_t *end) {
    // Shares meet at the edge of a cache line, so that two workers never write to the same one.
    uint64_t lines = (store->count + 7) / 8, workers = worker->world->busy_workers;
    *first = (uint32_t)(lines * worker->index / workers * 8);
    *end = (uint32_t)FO_MIN(lines * (worker->index + 1) / workers * 8, store->count);
}

void fo_pass_limit(fo_world *world, const char *limit, int64_t value, const int64_t *blame) {
    const fo_layout *layout = world->game->layout;
    size_t worst = 0;
    for (size_t i = 1; i < layout->culprits.count; i++) {
        worst = blame[i] > blame[worst] ? i : worst;
    }
    fo_fail_at(&world->failure, FO_LIMIT, layout->culprits.items[worst].where,
               "tick %" PRId64 " would pass the limit of %" PRId64 " %s (limits.%s); most of the "
               "load came from %s",
               world->tick, value, limit, limit, layout->culprits.items[worst].what);
}

static void check_load(fo_world *world) {
    const fo_worker *worker = &world->workers[0];
    if (worker->load > world->game->limits.effects && !fo_has_failed(world)) {
        fo_pass_limit(world, "effects", world->game->limits.effects, worker->blame);
    }
}

bool fo_charge_world(fo_world *world, uint32_t culprit) {
    if (!fo_charge(&world->workers[0], culprit)) {
        check_load(world);
    }
    return !fo_has_failed(world);
}

static void clear_charges(fo_worker *worker) {
    if (worker->load) {
        memset(worker->blame, 0,
               worker->world->game->layout->culprits.count * sizeof *worker->blame);
    }
    worker->load = worker->passes = 0;
    worker->runaway = NULL;
    worker->is_out_of_memory = false;
}

void fo_clear_charges(fo_world *world) {
    clear_charges(&world->workers[0]);
}

static void stop_runaway(fo_world *world, const fo_site *loop) {
    const fo_culprit *culprits = world->game->layout->culprits.items;
    fo_fail_at(&world->failure, FO_LIMIT, loop ? loop->where : (fo_where){0},
               "tick %" PRId64 " would pass the limit of %" PRId64
               " loop passes (limits.loops)%s%s",
               world->tick, world->game->limits.loops, loop && loop->machine ? " in " : "",
               loop && loop->machine ? culprits[loop->culprit].what : "");
}

void fo_collect_workers(fo_world *world) {
    fo_worker *total = &world->workers[0];
    for (fo_worker *worker = total + 1; worker < total + world->worker_count; worker++) {
        for (size_t i = 0; worker->load && i < world->game->layout->culprits.count; i++) {
            total->blame[i] += worker->blame[i];
        }
        total->load += worker->load;
        total->passes += worker->passes;
        total->runaway = total->runaway ? total->runaway : worker->runaway;
        total->is_out_of_memory |= worker->is_out_of_memory;
        clear_charges(worker);
    }
    fo_check_memory(world, !total->is_out_of_memory);
    if (total->passes > world->game->limits.loops && !fo_has_failed(world)) {
        stop_runaway(world, total->runaway);
    }
    check_load(world);
}
