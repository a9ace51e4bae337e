// Writes every room's recording, on one thread, so that no tick waits for the disk. A room writes
// to a spool, which is a bounded buffer in front of one file.
#pragma once

#include "proto/timeline.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/system/disk.h"

typedef struct fo_spooler fo_spooler;
typedef struct fo_spool fo_spool;

typedef struct fo_spooler_def {
    const char *folder;                  // Made when it is first needed.
    uint64_t rotate_bytes, budget_bytes; // 0 for no limit.
    fo_log *log;
    fo_metrics *metrics;
} fo_spooler_def;

fo_spooler *fo_spooler_create(const fo_spooler_def *def, fo_error *error);
// Writes what is left. Close every spool first. Accepts NULL.
void fo_spooler_destroy(fo_spooler *spooler);
// Nothing is removed before this call, so that rooms can first be resumed from old recordings.
void fo_spooler_enforce_budget(fo_spooler *spooler);

typedef struct fo_spool_def {
    const char *room;
    const char *path; // NULL for a fresh name in the folder.
    bool opens_now;   // Create the file on this thread, and fail if that does.
} fo_spool_def;

fo_spool *fo_spool_open(fo_spooler *spooler, fo_spool_def def, fo_error *error);
// The rest is written in the background. With `forget`, the room's note goes too. Accepts NULL.
void fo_spool_close(fo_spool *spool, bool forget);

fo_sink fo_spool_sink(fo_spool *spool);
const char *fo_spool_path(const fo_spool *spool);
// Replaces the room's note, ROOM.room in the folder, once the bytes so far are in the file.
void fo_spool_leave_note(fo_spool *spool, const fo_buffer *note);

bool fo_spool_is_failing(const fo_spool *spool, fo_nanos now); // The disk refuses, or has stalled.
bool fo_spool_should_rotate(const fo_spool *spool, fo_nanos now);
