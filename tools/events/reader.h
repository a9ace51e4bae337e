// Plays a recording, and tells what happened in it, a tick at a time:
//
//     fo_event_reader reader = {.path = path, .types = FO_EVERY_ROW_TYPE};
//     while (fo_read_events(&reader)) {
//         FO_EACH (row, reader.rows) { ... }
//     }
//     ... reader.error says why it ended ...
//     fo_event_reader_free(&reader);
//
// It follows the timeline that survived, so ticks that were rewound are not in it. It checks each
// tick's hash, and tells nothing of a tick that differs from the recorded one.
#pragma once

#include "sim/base/sort.h"
#include "sim/state/describe.h"
#include "tools/coverage/goals.h"
#include "tools/events/parties.h"
#include "tools/play/archive.h"

#define FO_EVERY_ROW_TYPE ((1U << FO_ROW_TYPE_COUNT) - 1)

typedef FO_LIST(fo_event_row) fo_event_rows;

typedef struct fo_event_reader {
    // The caller sets these.
    const char *path;
    const char *from, *to; // Optional; as fo_archive_tick reads them.
    unsigned types;        // 1 << type, for each type of row that is wanted.
    fo_counts *goals;      // Optional; counts the states and transitions that are reached.

    // The rows of one tick, and the game that it was played in. Both last until the next read.
    fo_event_rows rows;
    const fo_game *game;
    // The world after that tick, and after any load or reload that followed it.
    const fo_world *world;
    fo_error error;     // Its code is FO_OK unless the recording could not be played to the end.
    fo_buffer warnings; // A line each.

    // The reader's own.
    fo_archive archive;
    fo_replay *replay;
    int64_t first_tick, last_tick;
    uint64_t epoch;
    size_t next_mark;
    fo_parties parties;
    fo_cell outcome;
    size_t first_entry; // The first of the rows that machines have added in this tick.
    fo_sorter order;
    fo_event_rows spare_rows;
    FO_LIST(fo_short_text) names; // Of players who leave, which the world then no longer has.
    bool is_over, failed;
} fo_event_reader;

bool fo_read_events(fo_event_reader *reader);
void fo_event_reader_free(fo_event_reader *reader);

// Prints the warnings and the error of a reader that is done, and gives the exit status for them.
int fo_complain_of_reader(const fo_event_reader *reader);
// Frees the recording and its world, but keeps the warnings and the error.
void fo_event_reader_close(fo_event_reader *reader);
