// The folder of recordings: what its files are called, and which go when it is too large.
#pragma once

#include "server/system/disk.h"
#include "server/telemetry/log.h"

// A room that can be resumed has a note, ROOM.room: a JSON map that names its latest recording.
#define FO_NOTE_ENDING ".room"
#define FO_NOTE_RECORDING "recording"

// FOLDER/20260314-150926-ROOM-a1b2c3.replay, in UTC, so that name order is the order of age.
fo_file_path fo_fresh_path(const char *folder, const char *room);
fo_file_path fo_note_path(const char *folder, const char *room);

// Removes the oldest recordings until the rest fit in `budget`, and returns how many went. It sees
// only files that are named as above. It spares those that any server is still writing, and those
// that a note names.
size_t fo_prune_recordings(const char *folder, uint64_t budget, fo_log *log);
