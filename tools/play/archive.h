// Reading saves and recordings from disk. An archive is one such file, open: its bytes, mapped into
// memory if they can be, and for a recording its index.
#pragma once

#include "proto/replay.h"
#include "tools/cli/files.h"
#include "tools/cli/folders.h"

// A zeroed one is closed.
typedef struct fo_archive {
    const char *path;
    fo_bytes bytes;
    fo_recording *recording; // NULL for a save, and after fo_archive_map.
    void *mapping;
    fo_buffer copy; // For what cannot be mapped, such as a pipe.
} fo_archive;

// Close it whether or not these fail. The first only fetches the bytes.
bool fo_archive_map(fo_archive *archive, const char *path, fo_error *error);
bool fo_archive_open(fo_archive *archive, const char *path, bool may_be_save, fo_error *error);
void fo_archive_close(fo_archive *archive);
void fo_archive_warn(const fo_archive *archive); // On stderr, of damage and an early end.

// Reads a tick, a time such as 39m30s, "start", "end" or a bookmark's name.
bool fo_archive_tick(const fo_archive *archive, const char *text, int64_t *tick, fo_error *error);

// The world of a save, or of a recording at such a tick; at its end if `tick` is NULL.
bool fo_archive_load(const fo_archive *archive, const char *tick, fo_loaded *loaded,
                     fo_error *error);

// The start of an ordinary file, and zeros after it. Empty for anything else.
typedef struct fo_peek {
    char bytes[32];
    size_t size;
} fo_peek;

fo_peek fo_peek_at(const char *path);
fo_file_type fo_peek_file_type(const char *path);

// Adds a file, or every recording in a folder at any depth. In a folder, a recording is known by
// its first bytes, or by its name if those are damaged. A folder without any is an error.
bool fo_find_recordings(const char *path, fo_paths *recordings, fo_error *error);
