// The disk writer writes every room's recording, on one thread, so that no tick waits for the disk.
// A room writes to a queue, which is a bounded buffer in front of one file. Ten times a second the
// writer empties each queue into its file, and every so often it has the file synced.
//
// Every byte that a queue is offered is either written or counted as FO_RECORDING_BYTES_LOST.
#pragma once

#include "proto/timeline.h"
#include "server/system/disk.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

typedef struct fo_disk_writer fo_disk_writer;
typedef struct fo_disk_queue fo_disk_queue;

typedef struct fo_disk_writer_def {
    const char *folder;                  // Made when it is first needed.
    uint64_t rotate_bytes, budget_bytes; // 0 for no limit.
    fo_nanos sync_time;                  // Between the syncs of one file; 0 never to sync.
    fo_log *log;
    fo_metrics *metrics;
} fo_disk_writer_def;

fo_disk_writer *fo_disk_writer_create(const fo_disk_writer_def *def, fo_error *error);
// Writes and syncs what is left. Close every queue first. Accepts NULL.
void fo_disk_writer_destroy(fo_disk_writer *writer);
// Nothing is removed before this call, so that a server which cannot start does no harm.
void fo_disk_writer_enforce_budget(fo_disk_writer *writer);

typedef struct fo_disk_queue_def {
    const char *room; // NULL for a file that is no room's.
    const char *path; // NULL for a fresh name in the folder.
    bool opens_now;   // Create the file on this thread, and fail if that does.
    // It is a log: it need not be new, and if it is moved away, another is begun in its place.
    bool is_log;
} fo_disk_queue_def;

fo_disk_queue *fo_disk_queue_open(fo_disk_writer *writer, fo_disk_queue_def def, fo_error *error);
// The rest is written in the background. With `forgets_note`, the room's note goes. Accepts NULL.
void fo_disk_queue_close(fo_disk_queue *queue, bool forgets_note);

fo_sink fo_disk_queue_sink(fo_disk_queue *queue); // Any thread may write to it.
const char *fo_disk_queue_path(const fo_disk_queue *queue);
// Replaces the room's note in the folder, once the bytes so far are safely in the file.
void fo_disk_queue_leave_note(fo_disk_queue *queue, const fo_buffer *note);

bool fo_disk_queue_is_failing(const fo_disk_queue *queue, fo_nanos now); // It refuses or stalls.
// Each of these says that the room should begin another file.
bool fo_disk_queue_is_unreachable(const fo_disk_queue *queue); // It was moved or removed.
bool fo_disk_queue_should_rotate(const fo_disk_queue *queue, fo_nanos now);
