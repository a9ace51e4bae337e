// Emptying a queue into its file, on the writer's thread.

#include "server/store/disk_queue.h"

enum { KEPT_CAPACITY = 64 << 10 }; // A larger buffer is freed once it is written.

bool fo_queue_create_file(fo_disk_queue *queue, fo_error *error) {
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
        size_t wanted = FO_MIN(bytes->size - queue->written, FO_DISK_BLOCK), size = 0;
        if (fo_queue_create_file(queue, error)) {
            size = fo_disk_append(queue->file, bytes->bytes + queue->written, wanted, error);
        }
        queue->written += size;
        queue->file_bytes += size;
        writer->unmeasured_bytes += size;
        fo_count(writer->def.metrics, FO_BYTES_RECORDED, size);
        fo_queue_count_waiting(queue, -(int64_t)size);
        if (size < wanted) {
            return false;
        }
        writer->wrote_at = fo_clock_now();
    }
    queue->written = 0;
    (bytes->capacity > KEPT_CAPACITY ? fo_buffer_free : fo_buffer_clear)(bytes);
    return true;
}

void fo_pass_note(fo_buffer *from, fo_buffer *to) {
    if (from->size > 0) {
        fo_buffer_swap(from, to);
        fo_buffer_free(from);
    }
}

bool fo_queue_flush(fo_disk_queue *queue) {
    fo_error error = {0};
    bool is_written = write_out(queue, &error);
    if (is_written) {
        uv_mutex_lock(&queue->lock);
        fo_buffer_swap(&queue->waiting, &queue->writing);
        fo_pass_note(&queue->note, &queue->next_note);
        uv_mutex_unlock(&queue->lock);
        is_written = write_out(queue, &error);
    }
    if (is_written) {
        uv_mutex_lock(&queue->lock);
        queue->waiting_since = queue->waiting.size > 0 ? fo_clock_now() : FO_NEVER;
        uv_mutex_unlock(&queue->lock);
    } else if (!queue->has_failed) {
        FO_QUEUE_ALARM(queue, "cannot record to %s: %s", queue->path, error.message);
    }
    queue->has_failed = !is_written || queue->has_job_failed;
    return is_written;
}

// Writes to a file that was removed succeed, and lead nowhere. So its name is looked up again.
void fo_queue_check_reachable(fo_disk_queue *queue) {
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
    FO_QUEUE_ALARM(queue, "%s can no longer be reached: it was %s while it was being written",
                   queue->path, place == FO_FILE_MOVED ? "moved" : "removed");
    fo_queue_count_lost(queue, place == FO_FILE_REMOVED ? queue->file_bytes : 0);
    queue->is_unreachable = true;
}
