// Finding a way past damage in a recording.
//
// A keyframe holds a whole world, and its checksum depends only on its own bytes and the four
// before them. So after a bad record, reading can go on from the next keyframe that is whole.
#pragma once

#include "proto/file/keyframe.h"
#include "proto/file/records.h"

// Each bad record may cost a pass over the file, so a file with more of them ends at the last.
enum { FO_MOST_BAD_RECORDS = 1000 };

typedef struct fo_recovery {
    fo_cursor cursor;   // At a bad record; afterwards, just past the keyframe.
    fo_bytes game;      // The one in play before the damage. Empty if there was none yet.
    size_t bad_records; // So far, in the whole file.

    fo_keyframe frame;     // The keyframe that was found, with its `game` filled in.
    bool is_game_doubtful; // The only copy of that game is in a record that fails its checksum.
} fo_recovery;

// Finds the next keyframe that is whole and that loads. Fails as FO_BAD_FILE if there is none, or
// as FO_NO_MEMORY.
bool fo_recover(fo_recovery *recovery, fo_error *error);
