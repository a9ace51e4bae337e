// A queue as its room uses it. Nothing here waits for the disk, but for a file that opens at once.

#include "server/store/disk_queue.h"

#include "server/store/folder.h"

#include <string.h>

#define STALL_TIME (2 * FO_SECOND) // A disk that takes nothing for this long has stalled.

// What may wait in a queue, beside the keyframes that `allowance` adds.
enum { MAX_WAITING_IF_HEALTHY = 64 << 20, MAX_WAITING_IF_FAILING = 4 << 20 };

void fo_queue_count_lost(const fo_disk_queue *queue, uint64_t size) {
    fo_metrics *metrics = queue->writer->def.metrics;
    fo_count(metrics, FO_RECORDING_BYTES_LOST, size);
    metrics->bytes_not_on_disk += size;
}

void fo_queue_count_waiting(const fo_disk_queue *queue, int64_t change) {
    fo_metrics *metrics = queue->writer->def.metrics;
    metrics->values[FO_BYTES_UNWRITTEN] += (uint64_t)change;
    metrics->bytes_not_on_disk += (uint64_t)change;
}

void fo_queue_destroy(fo_disk_queue *queue) {
    size_t lost = queue->waiting.size + queue->writing.size - queue->written;
    if (lost > 0) {
        FO_QUEUE_ALARM(queue, "the last %zu bytes of %s are lost", lost, queue->path);
        fo_queue_count_lost(queue, lost);
        fo_queue_count_waiting(queue, -(int64_t)lost);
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
    if (!has_texts || (def.opens_now && !fo_queue_create_file(queue, error))) {
        fo_queue_destroy(queue);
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
        fo_queue_count_waiting(queue, (int64_t)size);
        queue->size += size;
        queue->largest_write = FO_MAX(queue->largest_write, size);
        if (queue->waiting_since == FO_NEVER) {
            queue->waiting_since = fo_clock_now();
        }
    } else {
        fo_queue_count_lost(queue, size);
    }
    uv_mutex_unlock(&queue->lock);
    if (before < FO_DISK_BLOCK && before + size >= FO_DISK_BLOCK) {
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
