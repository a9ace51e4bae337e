// When a queue's file is synced and its room's note is replaced. This runs on the writer's thread,
// and hands the slow part to a sync job.

#include "server/store/disk_queue.h"

#include <string.h>

bool fo_queue_is_syncing(const fo_disk_queue *queue) {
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
        if (fo_queue_is_syncing(older) && is_of_same_room(queue, older)) {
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
        FO_QUEUE_ALARM(queue, "cannot record to %s: %s", queue->path, job->error.message);
    }
    queue->has_job_failed = job->error.code != FO_OK;
    queue->has_failed |= queue->has_job_failed;
    if (job->file >= 0) {
        // A system may drop the bytes that it could not sync, and the next sync would not tell.
        fo_queue_count_lost(queue,
                            job->is_file_synced ? 0 : queue->syncing_bytes - queue->synced_bytes);
        fo_count(queue->writer->def.metrics, FO_RECORDING_SYNCS, job->is_file_synced);
        queue->synced_bytes = queue->syncing_bytes;
        queue->is_name_synced |= job->is_file_synced;
    }
    // A note that failed is tried again, unless it is stale.
    fo_pass_note(&queue->next_note, &job->note);
    fo_buffer_swap(&queue->next_note, &job->note);
    queue->syncing_since = FO_NEVER;
    if (queue->has_begun_last_job || (queue->next_note.size > 0 && !queue->has_job_failed)) {
        (void)uv_async_send(&queue->writer->call);
    }
}

// A note may name only a file whose bytes so far are all written.
void fo_queue_consider_job(fo_disk_queue *queue, bool is_written, bool is_last, bool forgets_note) {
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
        fo_buffer_swap(&queue->job.note, &queue->next_note);
    }
    queue->synced_at = syncs_file ? now : queue->synced_at;
    queue->syncing_bytes = queue->file_bytes;
    queue->syncing_since = now;
    queue->work.data = queue;
    FO_ASSERT(uv_queue_work(&writer->loop, &queue->work, run_job, end_job) == 0);
}
