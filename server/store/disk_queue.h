// The insides of the disk writer and its queues, for the files of store/. A room fills a queue in
// disk_queue.c. The writer's thread empties it in queue_file.c, and has it synced in queue_sync.c.
#pragma once

#include "server/store/disk_writer.h"
#include "server/store/sync_job.h"

// The most bytes in one write, and enough to wake the writer early.
enum { FO_DISK_BLOCK = 1 << 20 };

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

#define FO_QUEUE_ALARM(queue, ...) \
    fo_log_write((queue)->writer->def.log, FO_ALARM, (queue)->room, __VA_ARGS__)

void fo_queue_count_lost(const fo_disk_queue *queue, uint64_t size);
// `change` is negative for bytes that wait no longer.
void fo_queue_count_waiting(const fo_disk_queue *queue, int64_t change);

// The rest is for the writer's thread, or for a queue that it has not been given yet.
void fo_queue_destroy(fo_disk_queue *queue);
bool fo_queue_create_file(fo_disk_queue *queue, fo_error *error); // Unless it is open.
bool fo_queue_flush(fo_disk_queue *queue); // Writes all that waits. False if the disk refuses it.
void fo_queue_check_reachable(fo_disk_queue *queue);
void fo_pass_note(fo_buffer *from, fo_buffer *to); // If there is one, in place of an older one.

bool fo_queue_is_syncing(const fo_disk_queue *queue);
// Starts a sync job if one is due.
void fo_queue_consider_job(fo_disk_queue *queue, bool is_written, bool is_last, bool forgets_note);
