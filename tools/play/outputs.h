// Writing saves, recordings and reports, without destroying what is there.
#pragma once

#include "proto/timeline.h"
#include "tools/cli/folders.h"

// Refuses an output that cannot be written, or that would destroy something: always one of
// `inputs`, and unless `force` any file that has contents, except that a save may replace a save.
bool fo_check_output(const char *path, fo_file_type type, const fo_paths *inputs, bool force,
                     fo_error *error);
// The same for a report, which may also replace an XML file.
bool fo_check_report(const char *path, const fo_paths *inputs, bool force, fo_error *error);

bool fo_write_save(const char *path, const fo_world *world, fo_error *error);

// A sink that hands each record to the system at once, so that a crash loses none. After one
// failure it refuses all, since part of a record may have been written.
typedef struct fo_file_sink {
    const char *path;
    int descriptor;
    int failure; // An errno, or 0.
} fo_file_sink;

bool fo_file_sink_open(fo_file_sink *file, const char *path, fo_error *error);
fo_sink fo_file_sink_of(fo_file_sink *file);
// Waits for the disk. False if any write failed.
bool fo_file_sink_close(fo_file_sink *file, fo_error *error);
