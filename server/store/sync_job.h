// The slow part of recording: waiting for the disk to make a file safe, and then replacing or
// removing its room's note. It runs on libuv's thread pool, so that neither a tick nor another
// file's writes wait for it, and so that many files can be synced at once.
#pragma once

#include "server/system/disk.h"

typedef struct fo_sync_job {
    int file;           // The recording's; -1 to leave it alone.
    const char *path;   // The same file's, if its name has yet to be made safe; else NULL.
    bool syncs;         // Otherwise the note is only written.
    const char *folder; // With `room`, where the note is.
    const char *room;
    fo_buffer note; // Its new text, if not empty. Freed once it has been written.
    bool removes_note;

    bool is_file_synced;
    fo_error error; // FO_OK unless something failed.
} fo_sync_job;

void fo_run_sync_job(fo_sync_job *job);
