// The inside of fo_recording. A save is read by the same code, as a recording of no length.
#pragma once

#include "proto/file/keyframe.h"
#include "proto/file/records.h"

// A keyframe and the ticks that were played from it, up to the next keyframe.
typedef struct fo_span {
    fo_keyframe frame; // Its `game` is the one in play, wherever in the file that is.
    fo_cursor records; // Those after the keyframe, and no further than the span goes.
    int64_t played;    // Its last whole tick.
    int64_t kept;      // The last of them that survived the cuts after it.
    bool is_abandoned;
} fo_span;

struct fo_recording {
    fo_file_type type;
    FO_LIST(fo_span) spans;
    FO_LIST(size_t) survivors; // The spans that were not abandoned; their ticks never go back.
    FO_LIST(fo_mark) marks;
    fo_recording_info info;
    char warning[256];
};

fo_recording *fo_index_file(fo_bytes file, fo_error *error); // A save or a recording.

// The last surviving span that starts at or before `tick`, or else the first.
size_t fo_find_span(const fo_recording *recording, int64_t tick);

// One tick's records.
typedef struct fo_tick_records {
    fo_bytes inputs; // Empty if it had none.
    bool is_whole;   // It was finished, and so has a hash.
    uint64_t hash;
} fo_tick_records;

fo_tick_records fo_next_tick(fo_cursor *records);

// Adds the inputs of such a record, stamped `tick`.
bool fo_read_tick_inputs(fo_bytes record, const fo_game *game, int64_t tick, fo_unpacked *scratch,
                         fo_inputs *inputs, fo_error *error);
