#include "server/store/disk_writer.h"

#include "server/store/folder.h"
#include "server/store/sync_job.h"

#include <inttypes.h>
#include <string.h>

#define STALL_TIME (2 * FO_SECOND) // A disk that takes nothing for this long has stalled.
#define LOCATE_TIME FO_SECOND      // Between checks that a file can still be reached.

enum {
    PERIOD_MS = 100, // What a kill can lose, and how many writes a room costs.
    // What may wait in a queue, beside the keyframes that `allowance` adds.
    MAX_WAITING_IF_HEALTHY = 64 << 20,
    MAX_WAITING_IF_FAILING = 4 << 20,
    BLOCK_BYTES = 1 << 20, // The most in one write, and enough to wake the writer early.
    KEPT_CAPACITY = 64 << 10,
    BUDGET_CHECKS = 16, // The folder is measured each time this share of the budget is written.
};

struct fo_disk_queue {
    fo_disk_writer *writer;
    char *room, *path;
    bool is_in_folder, is_log;
    fo_nanos opened_at;
    _Atomic uint64_t size; // All that it has taken.
    atomic_bool has_failed, is_unreachable;
    _Atomic fo_nanos waiting_since; // Of the oldest byte that is not in the file; or FO_NEVER.
    _Atomic fo_nanos syncing_since; // FO_NEVER while it has no job running.

    uv_mutex_t lock; // Guards this group.
    fo_buffer waiting, note;
    size_t largest_write;
    bool is_closed, forgets_note;

    // The writer's thread's.
    fo_disk_queue *next;
    int file;
    fo_buffer writing, next_note;
    size_t written; // Of `writing`.
    uint64_t file_bytes, synced_bytes, syncing_bytes;
    fo_nanos synced_at, located_at;
    bool is_name_synced, has_job_failed, has_begun_last_job;
    uv_work_t work;
    fo_sync_job job; // The thread pool's, while it runs.
};

struct fo_disk_writer {
    fo_disk_writer_def def;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_timer_t period;
    uv_async_t call;
    atomic_size_t open_count;
    atomic_bool has_budget;
    _Atomic fo_nanos wrote_at; // When the disk last took anything, for any file.

    uv_mutex_t lock;         // Guards this group.
    fo_disk_queue *arrivals; // Newest first.
    bool is_stopping;

    // The writer's thread's.
    fo_disk_queue *queues; // Oldest first.
    uint64_t unmeasured_bytes;
};

static void count_lost(const fo_disk_queue *queue, uint64_t size) {
    fo_metrics *metrics = queue->writer->def.metrics;
    fo_count(metrics, FO_RECORDING_BYTES_LOST, size);
    metrics->bytes_not_on_disk += size;
}

// `change` is negative for bytes that wait no longer.
static void count_waiting(const fo_disk_queue *queue, int64_t change) {
    fo_metrics *metrics = queue->writer->def.metrics;
    metrics->values[FO_BYTES_UNWRITTEN] += (uint64_t)change;
    metrics->bytes_not_on_disk += (uint64_t)change;
}

#define ALARM(queue, ...) \
    fo_log_write((queue)->writer->def.log, FO_ALARM, (queue)->room, __VA_ARGS__)

// Writing, on the writer's thread -----------------------------------------------------------------

static bool create_file(fo_disk_queue *queue, fo_error *error) {
    if (queue->file < 0 &&
        (!queue->is_in_folder || fo_disk_make_folder(queue->writer->def.folder, false, error))) {
        queue->file = (queue->is_log ? fo_disk_open_to_append : fo_disk_create)(queue->path, error);
    }
    return queue->file >= 0;
}

// What the disk refuses is kept and offered again, so that the file never has a hole.
static bool write_out(fo_disk_queue *queue, fo_error *error) {
    fo_disk_writer *writer = queue->writer;
    fo_buffer *bytes = &queue->writing;
    while (queue->written < bytes->size) {
        size_t wanted = FO_MIN(bytes->size - queue->written, BLOCK_BYTES), size = 0;
        if (create_file(queue, error)) {
            size = fo_disk_append(queue->file, bytes->bytes + queue->written, wanted, error);
        }
        queue->written += size;
        queue->file_bytes += size;
        writer->unmeasured_bytes += size;
        fo_count(writer->def.metrics, FO_BYTES_RECORDED, size);
        count_waiting(queue, -(int64_t)size);
        if (size < wanted) {
            return false;
        }
        writer->wrote_at = fo_clock_now();
    }
    queue->written = 0;
    (bytes->capacity > KEPT_CAPACITY ? fo_buffer_free : fo_buffer_clear)(bytes);
    return true;
}

static void swap(fo_buffer *a, fo_buffer *b) {
    fo_buffer held = *a;
    *a = *b;
    *b = held;
}

// Moves a note that is there to `to`, in place of an older one.
static void pass_note(fo_buffer *from, fo_buffer *to) {
    if (from->size > 0) {
        swap(from, to);
        fo_buffer_free(from);
    }
}

// Writes all that waits. False if the disk would not take it.
static bool flush(fo_disk_queue *queue) {
    fo_error error = {0};
    bool is_written = write_out(queue, &error);
    if (is_written) {
        uv_mutex_lock(&queue->lock);
        swap(&queue->waiting, &queue->writing);
        pass_note(&queue->note, &queue->next_note);
        uv_mutex_unlock(&queue->lock);
        is_written = write_out(queue, &error);
    }
    if (is_written) {
        uv_mutex_lock(&queue->lock);
        queue->waiting_since = queue->waiting.size > 0 ? fo_clock_now() : FO_NEVER;
        uv_mutex_unlock(&queue->lock);
    } else if (!queue->has_failed) {
        ALARM(queue, "cannot record to %s: %s", queue->path, error.message);
    }
    queue->has_failed = !is_written || queue->has_job_failed;
    return is_written;
}

// Writes to a file that was removed succeed, and lead nowhere. So its name is looked up again.
static void check_reachable(fo_disk_queue *queue) {
    queue->located_at = fo_clock_now();
    if (queue->file < 0 || queue->is_unreachable) {
        return;
    }
    fo_file_place place = fo_disk_locate(queue->file, queue->path);
    if (place == FO_FILE_IN_PLACE) {
        return;
    }
    if (queue->is_log) {
        (void)(queue->writer->def.sync_time && fo_disk_sync(queue->file, NULL));
        fo_disk_close(queue->file);
        queue->file = -1;
        queue->is_name_synced = false;
        queue->synced_bytes = queue->file_bytes;
        return;
    }
    ALARM(queue, "%s can no longer be reached: it was %s while it was being written", queue->path,
          place == FO_FILE_MOVED ? "moved" : "removed");
    count_lost(queue, place == FO_FILE_REMOVED ? queue->file_bytes : 0);
    queue->is_unreachable = true;
}

// Syncing and notes, from the writer's thread -----------------------------------------------------

static bool is_syncing(const fo_disk_queue *queue) {
    return queue->syncing_since != FO_NEVER;
}

static bool is_of_same_room(const fo_disk_queue *a, const fo_disk_queue *b) {
    return a->room && b->room && strcmp(a->room, b->room) == 0;
}

// A room's note is its newest queue's, even while a slow room of the same name is still closing.
static bool owns_note(const fo_disk_queue *queue) {
    for (const fo_disk_queue *newer = queue->next; newer; newer = newer->next) {
        if (is_of_same_room(queue, newer)) {
            return false;
        }
    }
    return true;
}

// Such a job may be writing an older note, which must not land on top of a newer one.
static bool has_older_job(const fo_disk_queue *queue) {
    for (const fo_disk_queue *older = queue->writer->queues; older != queue; older = older->next) {
        if (is_syncing(older) && is_of_same_room(queue, older)) {
            return true;
        }
    }
    return false;
}

static void run_job(uv_work_t *work) {
    fo_run_sync_job(&((fo_disk_queue *)work->data)->job);
}

static void end_job(uv_work_t *work, int status) {
    (void)status;
    fo_disk_queue *queue = work->data;
    fo_sync_job *job = &queue->job;
    if (job->error.code != FO_OK && !queue->has_job_failed) {
        ALARM(queue, "cannot record to %s: %s", queue->path, job->error.message);
    }
    queue->has_job_failed = job->error.code != FO_OK;
    queue->has_failed |= queue->has_job_failed;
    if (job->file >= 0) {
        // A system may drop the bytes that it could not sync, and the next sync would not tell.
        count_lost(queue, job->is_file_synced ? 0 : queue->syncing_bytes - queue->synced_bytes);
        fo_count(queue->writer->def.metrics, FO_RECORDING_SYNCS, job->is_file_synced);
        queue->synced_bytes = queue->syncing_bytes;
        queue->is_name_synced |= job->is_file_synced;
    }
    pass_note(&queue->next_note, &job->note); // One that failed is tried again, unless it is stale.
    swap(&queue->next_note, &job->note);
    queue->syncing_since = FO_NEVER;
    if (queue->has_begun_last_job || (queue->next_note.size > 0 && !queue->has_job_failed)) {
        (void)uv_async_send(&queue->writer->call);
    }
}

// Starts a job if one is due. A note may name only a file whose bytes so far are all written.
static void consider_job(fo_disk_queue *queue, bool is_written, bool is_last, bool forgets_note) {
    fo_disk_writer *writer = queue->writer;
    bool touches_note = forgets_note || (is_written && queue->next_note.size > 0);
    if (touches_note && !owns_note(queue)) {
        fo_buffer_free(&queue->next_note);
        touches_note = false;
    }
    if (touches_note && has_older_job(queue)) {
        return;
    }
    fo_nanos now = fo_clock_now(), sync_time = writer->def.sync_time;
    bool is_due = is_last || !queue->is_name_synced || now >= queue->synced_at + sync_time;
    bool has_news =
        queue->file_bytes > queue->synced_bytes || (touches_note && !queue->is_name_synced);
    bool syncs_file = sync_time && queue->file >= 0 && has_news && is_due;
    queue->has_begun_last_job = is_last;
    if (!syncs_file && !touches_note) {
        return;
    }
    queue->job = (fo_sync_job){.file = syncs_file ? queue->file : -1,
                               .path = queue->is_name_synced ? NULL : queue->path,
                               .syncs = sync_time > 0,
                               .folder = writer->def.folder,
                               .room = queue->room,
                               .removes_note = touches_note && forgets_note};
    if (touches_note) {
        swap(&queue->job.note, &queue->next_note);
    }
    queue->synced_at = syncs_file ? now : queue->synced_at;
    queue->syncing_bytes = queue->file_bytes;
    queue->syncing_since = now;
    queue->work.data = queue;
    FO_ASSERT(uv_queue_work(&writer->loop, &queue->work, run_job, end_job) == 0);
}

// The writer's rounds -----------------------------------------------------------------------------

// Returns false once the queue is closed and nothing more can be done for it.
static bool tend(fo_disk_queue *queue) {
    if (queue->has_begun_last_job) {
        return is_syncing(queue);
    }
    uv_mutex_lock(&queue->lock);
    bool is_closed = queue->is_closed, forgets_note = queue->forgets_note;
    uv_mutex_unlock(&queue->lock);
    // A log is looked for before each write, since whoever moved it away may be reading it.
    bool should_locate = is_closed || fo_clock_now() >= queue->located_at + LOCATE_TIME ||
                         (queue->is_log && queue->waiting_since != FO_NEVER);
    if (should_locate && !(queue->is_log && is_syncing(queue))) {
        check_reachable(queue);
    }
    bool is_written = flush(queue);
    if (!is_syncing(queue)) {
        consider_job(queue, is_written, is_closed, forgets_note);
    }
    return !queue->has_begun_last_job || is_syncing(queue);
}

static void destroy_queue(fo_disk_queue *queue) {
    size_t lost = queue->waiting.size + queue->writing.size - queue->written;
    if (lost > 0) {
        ALARM(queue, "the last %zu bytes of %s are lost", lost, queue->path);
        count_lost(queue, lost);
        count_waiting(queue, -(int64_t)lost);
    }
    fo_disk_close(queue->file);
    fo_buffer_free(&queue->waiting);
    fo_buffer_free(&queue->writing);
    fo_buffer_free(&queue->note);
    fo_buffer_free(&queue->next_note);
    uv_mutex_destroy(&queue->lock);
    free(queue->room);
    free(queue->path);
    free(queue);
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
            destroy_queue(queue);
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

fo_disk_queue *fo_disk_queue_open(fo_disk_writer *writer, fo_disk_queue_def def, fo_error *error) {
    fo_disk_queue *queue = malloc(sizeof *queue);
    if (!queue) {
        fo_fail_memory(error);
        return NULL;
    }
    *queue = (fo_disk_queue){
        .writer = writer,
        .room = def.room ? strdup(def.room) : NULL,
        .path = strdup(def.path ? def.path : fo_fresh_path(writer->def.folder, def.room).text),
        .is_in_folder = !def.path,
        .is_log = def.is_log,
        .opened_at = fo_clock_now(),
        .waiting_since = FO_NEVER,
        .syncing_since = FO_NEVER,
        .file = -1,
    };
    FO_ASSERT(uv_mutex_init(&queue->lock) == 0);
    bool has_texts = (queue->path && (queue->room || !def.room)) || fo_fail_memory(error);
    if (!has_texts || (def.opens_now && !create_file(queue, error))) {
        destroy_queue(queue);
        return NULL;
    }
    writer->open_count++;
    uv_mutex_lock(&writer->lock);
    queue->next = writer->arrivals;
    writer->arrivals = queue;
    uv_mutex_unlock(&writer->lock);
    return queue;
}

void fo_disk_queue_close(fo_disk_queue *queue, bool forgets_note) {
    if (!queue) {
        return;
    }
    queue->writer->open_count--;
    uv_mutex_lock(&queue->lock);
    queue->is_closed = true;
    queue->forgets_note = forgets_note;
    uv_mutex_unlock(&queue->lock);
}

// A disk that is busy with a large keyframe, even another room's, has not stalled.
static bool is_taking_nothing(const fo_disk_queue *queue, fo_nanos now) {
    fo_nanos since = queue->waiting_since, wrote_at = queue->writer->wrote_at;
    return queue->has_failed || (since != FO_NEVER && now > FO_MAX(since, wrote_at) + STALL_TIME);
}

// How much may wait. A keyframe is one write of any size, so the allowance grows with the world.
static size_t allowance(const fo_disk_queue *queue) {
    return is_taking_nothing(queue, fo_clock_now())
               ? MAX_WAITING_IF_FAILING + queue->largest_write
               : MAX_WAITING_IF_HEALTHY + 4 * queue->largest_write;
}

static bool take(void *context, const void *bytes, size_t size) {
    fo_disk_queue *queue = context;
    uv_mutex_lock(&queue->lock);
    size_t before = queue->waiting.size;
    bool is_taken = before <= MAX_WAITING_IF_FAILING || before <= allowance(queue);
    if (is_taken) {
        fo_buffer_add(&queue->waiting, bytes, size);
        is_taken = !queue->waiting.failed;
        queue->waiting.failed = false; // What it held is still whole.
    }
    if (is_taken) {
        count_waiting(queue, (int64_t)size);
        queue->size += size;
        queue->largest_write = FO_MAX(queue->largest_write, size);
        if (queue->waiting_since == FO_NEVER) {
            queue->waiting_since = fo_clock_now();
        }
    } else {
        count_lost(queue, size);
    }
    uv_mutex_unlock(&queue->lock);
    if (before < BLOCK_BYTES && before + size >= BLOCK_BYTES) {
        (void)uv_async_send(&queue->writer->call);
    }
    return is_taken;
}

fo_sink fo_disk_queue_sink(fo_disk_queue *queue) {
    return (fo_sink){take, queue};
}

const char *fo_disk_queue_path(const fo_disk_queue *queue) {
    return queue->path;
}

void fo_disk_queue_leave_note(fo_disk_queue *queue, const fo_buffer *note) {
    uv_mutex_lock(&queue->lock);
    fo_buffer_clear(&queue->note);
    fo_buffer_add(&queue->note, note->bytes, note->size);
    uv_mutex_unlock(&queue->lock);
    // A client may already hold a token that only this note knows.
    (void)uv_async_send(&queue->writer->call);
}

bool fo_disk_queue_is_failing(const fo_disk_queue *queue, fo_nanos now) {
    fo_nanos since = queue->syncing_since;
    return is_taking_nothing(queue, now) || (since != FO_NEVER && now > since + STALL_TIME);
}

bool fo_disk_queue_is_unreachable(const fo_disk_queue *queue) {
    return queue->is_unreachable;
}

// Open files cannot be removed, so together they may take only half of the budget.
bool fo_disk_queue_should_rotate(const fo_disk_queue *queue, fo_nanos now) {
    const fo_disk_writer *writer = queue->writer;
    uint64_t most = writer->def.rotate_bytes ? writer->def.rotate_bytes : UINT64_MAX;
    if (writer->def.budget_bytes) {
        uint64_t share = writer->def.budget_bytes / 2 / writer->open_count;
        most = FO_MIN(most, share);
    }
    // Names go by the second, and a file should hold some play beside its first keyframe.
    return queue->is_in_folder && queue->size >= most && now > queue->opened_at + FO_SECOND &&
           !fo_disk_queue_is_failing(queue, now);
}
