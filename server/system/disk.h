// Every call on a file goes through here, and from here through libuv. Any of them may block, so no
// tick makes one.
#pragma once

#include "sim/base/buffer.h"

// Each opens a file for writing at its end, and returns -1 on failure. fo_disk_create needs it to
// be new or empty, and locks it until it is closed.
int fo_disk_create(const char *path, fo_error *error);
int fo_disk_open_to_append(const char *path, fo_error *error);
// Returns how many bytes were written; if that is not all, `error` says why.
size_t fo_disk_append(int file, const char *bytes, size_t size, fo_error *error);
void fo_disk_close(int file); // Accepts -1.

// Waits until a file's bytes would survive a power cut. A pipe or a device needs no waiting.
bool fo_disk_sync(int file, fo_error *error);
// The same for the names in the folder that holds `path`, where the file system can do that.
void fo_disk_sync_folder_of(const char *path);

typedef enum fo_file_place { FO_FILE_IN_PLACE, FO_FILE_MOVED, FO_FILE_REMOVED } fo_file_place;

// Whether `path` still leads to an open file. A pipe or a device is always in place.
fo_file_place fo_disk_locate(int file, const char *path);

bool fo_disk_read(const char *path, fo_buffer *bytes, fo_error *error);
// Each replaces a file, whole or not at all, with one that only this user can read. The second
// also waits until the change would survive a power cut.
bool fo_disk_write_private(const char *path, const char *bytes, size_t size, fo_error *error);
bool fo_disk_write_private_synced(const char *path, const char *bytes, size_t size,
                                  fo_error *error);
// Does nothing, and returns false, if any process has the file locked.
bool fo_disk_remove(const char *path);

// A private folder must be this user's and closed to all others, even if it was already there.
bool fo_disk_make_folder(const char *path, bool is_private, fo_error *error);
// Takes a folder for this process until the result is closed. Returns -1 on failure.
int fo_disk_lock_folder(const char *path, fo_error *error);

typedef struct fo_file_facts {
    uint64_t size;
    uint64_t version; // Changes when the file does. 0 if it is missing.
} fo_file_facts;

fo_file_facts fo_disk_examine(const char *path);

// Visits the names in a folder, in byte order. A missing folder is empty.
void fo_disk_list(const char *folder, void (*visit)(void *context, const char *name),
                  void *context);

typedef struct fo_file_path {
    char text[4096];
} fo_file_path;

// A path that is too long comes out empty, so that using it fails.
fo_file_path fo_path_format(const char *format, ...) FO_PRINTF(1, 2);
