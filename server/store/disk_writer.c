// The disk writer's thread, which goes round the queues and keeps the folder within its budget.

#include "server/store/disk_queue.h"
#include "server/store/folder.h"

#define LOCATE_TIME FO_SECOND // Between checks that a file can still be reached.

enum {
    PERIOD_MS = 100,    // What a kill can lose, and how many writes a room costs.
    BUDGET_CHECKS = 16, // The folder is measured each time this share of the budget is written.
};

// The writer's rounds -----------------------------------------------------------------------------

// Returns false once the queue is closed and nothing more can be done for it.
static bool tend(fo_disk_queue *queue) {
    if (queue->has_begun_last_job) {
        return fo_queue_is_syncing(queue);
    }
    uv_mutex_lock(&queue->lock);
    bool is_closed = queue->is_closed, forgets_note = queue->forgets_note;
    uv_mutex_unlock(&queue->lock);
    // A log is looked for before each write, since whoever moved it away may be reading it.
    bool should_locate = is_closed || fo_clock_now() >= queue->located_at + LOCATE_TIME ||
                         (queue->is_log && queue->waiting_since != FO_NEVER);
    if (should_locate && !(queue->is_log && fo_queue_is_syncing(queue))) {
        fo_queue_check_reachable(queue);
    }
    bool is_written = fo_queue_flush(queue);
    if (!fo_queue_is_syncing(queue)) {
        fo_queue_consider_job(queue, is_written, is_closed, forgets_note);
    }
    return !queue->has_begun_last_job || fo_queue_is_syncing(queue);
}

static void tend_all(fo_disk_writer *writer, fo_disk_queue *arrivals) {
    fo_disk_queue **end = &writer->queues;
    while (*end) {
        end = &(*end)->next;
    }
    for (fo_disk_queue *queue; (queue = arrivals); *end = queue) {
        arrivals = queue->next;
        queue->next = *end;
    }
    for (fo_disk_queue **link = &writer->queues, *queue; (queue = *link);) {
        if (tend(queue)) {
            link = &queue->next;
        } else {
            *link = queue->next;
            fo_queue_destroy(queue);
        }
    }
}

static void keep_budget(fo_disk_writer *writer) {
    const fo_disk_writer_def *def = &writer->def;
    uint64_t step = def->budget_bytes / BUDGET_CHECKS;
    if (writer->has_budget && writer->unmeasured_bytes >= step) {
        writer->unmeasured_bytes = 0;
        fo_count(def->metrics, FO_RECORDINGS_REMOVED,
                 fo_prune_recordings(def->folder, def->budget_bytes - step, def->log));
    }
}

static void do_round(fo_disk_writer *writer) {
    uv_mutex_lock(&writer->lock);
    fo_disk_queue *arrivals = writer->arrivals;
    writer->arrivals = NULL;
    bool is_stopping = writer->is_stopping;
    uv_mutex_unlock(&writer->lock);
    tend_all(writer, arrivals);
    keep_budget(writer);
    if (is_stopping && !writer->queues) {
        uv_stop(&writer->loop);
    }
}

static void on_period(uv_timer_t *timer) {
    do_round(timer->data);
}

static void on_call(uv_async_t *call) {
    do_round(call->data);
}

static void run_loop(void *context) {
    (void)uv_run(&((fo_disk_writer *)context)->loop, UV_RUN_DEFAULT);
}

// Other threads -----------------------------------------------------------------------------------

// Its thread must not be running. `has_call` is false if that handle could not be made.
static void free_writer(fo_disk_writer *writer, bool has_call) {
    uv_close((uv_handle_t *)&writer->period, NULL);
    if (has_call) {
        uv_close((uv_handle_t *)&writer->call, NULL);
    }
    run_loop(writer);
    FO_ASSERT(uv_loop_close(&writer->loop) == 0);
    uv_mutex_destroy(&writer->lock);
    free(writer);
}

fo_disk_writer *fo_disk_writer_create(const fo_disk_writer_def *def, fo_error *error) {
    fo_disk_writer *writer = calloc(1, sizeof *writer);
    if (!writer || uv_loop_init(&writer->loop) != 0) {
        free(writer);
        fo_fail(error, FO_NO_MEMORY, "cannot start: out of memory or descriptors");
        return NULL;
    }
    writer->def = *def;
    writer->unmeasured_bytes = def->budget_bytes / BUDGET_CHECKS;
    FO_ASSERT(uv_mutex_init(&writer->lock) == 0 &&
              uv_timer_init(&writer->loop, &writer->period) == 0);
    (void)uv_timer_start(&writer->period, on_period, PERIOD_MS, PERIOD_MS);
    bool has_call = uv_async_init(&writer->loop, &writer->call, on_call) == 0;
    writer->period.data = writer->call.data = writer;
    if (!has_call || uv_thread_create(&writer->thread, run_loop, writer) != 0) {
        free_writer(writer, has_call);
        fo_fail(error, FO_NO_MEMORY, "cannot start a thread");
        return NULL;
    }
    return writer;
}

void fo_disk_writer_destroy(fo_disk_writer *writer) {
    if (writer) {
        uv_mutex_lock(&writer->lock);
        writer->is_stopping = true;
        uv_mutex_unlock(&writer->lock);
        (void)uv_async_send(&writer->call);
        (void)uv_thread_join(&writer->thread);
        free_writer(writer, true);
    }
}

void fo_disk_writer_enforce_budget(fo_disk_writer *writer) {
    writer->has_budget = writer->def.budget_bytes > 0;
}
