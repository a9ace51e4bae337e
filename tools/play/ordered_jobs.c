#include "tools/play/ordered_jobs.h"

#include "sim/base/fail.h"
#include "sim/base/list.h"

#include <stdatomic.h>
#include <uv.h>

// Spare slots let the other threads go on while one is busy with a long job.
enum { SLOTS_FOR_EACH_THREAD = 8 };

typedef struct fo_ordered_queue {
    const fo_ordered_jobs *jobs;
    size_t slot_count;
    uv_mutex_t lock;
    uv_cond_t has_delivered;
    size_t begun;
    atomic_size_t delivered;
    bool is_stopped;
    bool is_finished[SLOTS_FOR_EACH_THREAD * FO_MAX_THREADS]; // By slot.
} fo_ordered_queue;

size_t fo_ordered_slot_count(const fo_job_pool *pool) {
    return SLOTS_FOR_EACH_THREAD * fo_job_pool_size(pool);
}

bool fo_job_is_next(fo_ordered_job job) {
    return job.queue->delivered == job.index;
}

static void deliver_finished(fo_ordered_queue *queue) {
    while (!queue->is_stopped && queue->is_finished[queue->delivered % queue->slot_count]) {
        size_t index = queue->delivered, slot = index % queue->slot_count;
        queue->is_finished[slot] = false;
        queue->is_stopped = !queue->jobs->deliver(queue->jobs->context, index, slot);
        queue->delivered += !queue->is_stopped;
        uv_cond_broadcast(&queue->has_delivered);
    }
}

static void run_jobs(void *context, size_t thread) {
    fo_ordered_queue *queue = context;
    uv_mutex_lock(&queue->lock);
    while (!queue->is_stopped && queue->begun < queue->jobs->count) {
        if (queue->begun == queue->delivered + queue->slot_count) {
            uv_cond_wait(&queue->has_delivered, &queue->lock);
            continue;
        }
        size_t index = queue->begun++;
        fo_ordered_job job = {index, index % queue->slot_count, thread, queue};
        uv_mutex_unlock(&queue->lock);
        queue->jobs->run(queue->jobs->context, job);
        uv_mutex_lock(&queue->lock);
        queue->is_finished[job.slot] = true;
        deliver_finished(queue);
    }
    uv_mutex_unlock(&queue->lock);
}

void fo_run_in_order(fo_job_pool *pool, const fo_ordered_jobs *jobs) {
    fo_ordered_queue queue = {.jobs = jobs, .slot_count = fo_ordered_slot_count(pool)};
    FO_ASSERT(uv_mutex_init(&queue.lock) == 0 && uv_cond_init(&queue.has_delivered) == 0);
    fo_job_pool_run(pool, run_jobs, &queue, FO_MIN(jobs->count, fo_job_pool_size(pool)));
    uv_cond_destroy(&queue.has_delivered);
    uv_mutex_destroy(&queue.lock);
}
