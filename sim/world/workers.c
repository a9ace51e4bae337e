#include "sim/world/workers.h"

#include "sim/world/limits.h"

// With fewer entities than this for each, waking a thread costs more than it saves.
enum { ENTITIES_PER_WORKER = 4096 };

bool fo_init_workers(fo_world *world) {
    const fo_layout *layout = world->game->layout;
    size_t count = world->def.run_jobs ? FO_MIN(FO_MAX(world->def.threads, 1), FO_MAX_WORKERS) : 1;
    world->workers = aligned_alloc(_Alignof(fo_worker), count * sizeof *world->workers);
    if (!world->workers) {
        return false;
    }
    bool has_memory = true;
    for (size_t i = 0; i < count; i++) {
        fo_worker *worker = &world->workers[i];
        *worker = (fo_worker){.world = world, .index = i};
        // The spare lines keep one worker's counters off the cache line of another's.
        worker->queues =
            calloc((layout->most_states + 1) * FO_QUEUE_STRIDE, sizeof *worker->queues);
        worker->queue_sizes = calloc(layout->most_states + 32, sizeof *worker->queue_sizes);
        worker->costs = calloc(layout->cost_sources.count + 16, sizeof *worker->costs);
        has_memory = has_memory && worker->queues && worker->queue_sizes && worker->costs;
    }
    world->worker_count = count;
    return has_memory;
}

static void free_worker(fo_worker *worker) {
    free(worker->frame.cells);
    free(worker->queues);
    free(worker->queue_sizes);
    free(worker->costs);
    free(worker->arguments);
    fo_sorter_free(&worker->taking);
    FO_FREE(worker->reading);
    FO_FREE(worker->found);
    FO_FREE(worker->searched);
    FO_FREE(worker->hits);
    for (size_t depth = 0; depth < FO_MAX_SEARCH_DEPTH; depth++) {
        FO_FREE(worker->candidates[depth]);
    }
    FO_FREE(worker->effects);
    FO_FREE(worker->contacts);
}

void fo_free_workers(fo_world *world) {
    for (size_t i = 0; i < world->worker_count; i++) {
        free_worker(&world->workers[i]);
    }
    free(world->workers);
}

typedef struct shared_job {
    fo_world *world;
    void (*job)(fo_worker *worker);
} shared_job;

static void run_worker(void *work, size_t index) {
    const shared_job *shared = work;
    shared->job(&shared->world->workers[index]);
}

void fo_run_on_workers(fo_world *world, void (*job)(fo_worker *worker)) {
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
    fo_collect_charges(world);
}
