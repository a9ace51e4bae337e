// What a report says of some recordings of one game. Each recording is summed up by itself, on any
// thread, and the summaries are then merged in the order of the files. Times are in milliseconds,
// since versions of a game may have different tick rates.
#pragma once

#include "tools/coverage/coverage.h"
#include "tools/events/reader.h"
#include "tools/report/heat_map.h"
#include "tools/report/pivot.h"

// A line of the table of recordings.
typedef struct fo_recording_line {
    const char *path; // Borrowed.
    int64_t milliseconds;
    uint64_t wins, losses, player_deaths;
    char *problem; // The first failure or warning, or NULL.
} fo_recording_line;

// A zeroed one is empty and ready.
typedef struct fo_summary {
    char *game; // Its name. NULL if no tick could be played.
    bool has_players;
    FO_LIST(fo_recording_line) recordings;
    fo_sample win_times; // From the start of the world, or from its last restart.
    fo_pivot waves;      // By zone and number: how often each started, and its times to clear.
    fo_pivot deaths[2];  // Of others and of players, by kind, killer's kind and label.
    fo_pivot states;     // The time that was spent, by kind, machine and innermost state.
    FO_LIST(fo_heat_map) maps;
    fo_coverage coverage;
    bool failed; // Memory ran out.
} fo_summary;

// Plays the reader's recording to its end, or as far as it can. The reader needs only its path.
void fo_summarise(fo_summary *summary, fo_event_reader *reader);
void fo_summary_merge(fo_summary *into, fo_summary *from); // Frees `from`.
void fo_summary_sort(fo_summary *summary);                 // Call after the last merge.
void fo_summary_free(fo_summary *summary);
