// Whole files. Errors are FO_IO, and name the path.
#pragma once

#include "sim/base/buffer.h"
#include "sim/base/list.h"

#define FO_MAX_TEXT_FILE ((size_t)256 << 20) // A game, level, scenario or input log.
#define FO_MAX_DATA_FILE ((size_t)INT32_MAX) // A save or recording that is read whole.

// Replaces what `contents` holds; it then ends in a zero even if the file is empty. Pipes work, and
// "-" is standard input. Free the buffer whether or not this fails.
bool fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error);

// Writes the file whole or not at all, even if the power fails. A link is followed, an existing
// file keeps its permissions, and a device or pipe is written in place.
bool fo_write_file(const char *path, const void *bytes, size_t size, fo_error *error);
// The same, and fails if the buffer ran out of memory.
bool fo_write_buffer(const char *path, const fo_buffer *contents, fo_error *error);
// Waits until an open file and its name would outlast a power cut. A failure's cause is in errno.
bool fo_sync_file(int file, const char *path);

bool fo_file_exists(const char *path);
bool fo_holds_other(const char *path, const char *bytes, size_t size); // It exists, and differs.
bool fo_is_folder(const char *path);
bool fo_is_same_file(const char *a, const char *b); // For refusing to write over an input.
bool fo_ends_with(const char *text, const char *ending);

// Fails with "cannot ACTION", and the cause in errno.
bool fo_fail_system(fo_error *error, const char *path, const char *action);
