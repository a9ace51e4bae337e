#include "tools/events/reader.h"

#include "tools/cli/command.h"
#include "tools/cli/output.h"
#include "tools/events/collect.h"

#include <string.h>

static bool finish_tick(fo_event_reader *reader) {
    reader->world = fo_reader_world(reader);
    if (reader->epoch != fo_replay_epoch(reader->replay)) {
        reader->epoch = fo_replay_epoch(reader->replay);
        reader->outcome = fo_outcome_cell(reader->world);
        fo_parties_reset(&reader->parties, reader->world);
    }
    fo_parties_prune(&reader->parties, reader->world);
    int64_t tick = fo_world_tick(reader->world);
    reader->is_over = tick >= reader->last_tick || fo_replay_is_over(reader->replay);
    // A tick that passed a limit comes after the last whole one, and has only its mark.
    fo_add_mark_rows(reader, reader->is_over ? reader->last_tick : tick);
    return !(reader->failed || reader->parties.failed) || fo_fail_memory(&reader->error);
}

static void keep_warning(void *warnings, const fo_error *problem) {
    fo_buffer_format(warnings, "%s\n", problem->message);
}

// Starts on the tick before the first that is wanted. If that is in a gap, it starts at the gap's
// end.
static fo_replay *start_replay(const fo_event_reader *reader, fo_error *error) {
    fo_replay_def def = {reader->archive.recording};
    const fo_recording_info *about = fo_recording_about(def.recording);
    int64_t tick = FO_MAX(FO_MIN(reader->first_tick - 1, about->last_tick), about->first_tick);
    fo_replay *replay = fo_replay_create(&def, tick, error);
    for (size_t i = 0; !replay && error->code == FO_BAD_INPUT && i < about->mark_count; i++) {
        const fo_mark *mark = &about->marks[i];
        if (mark->type == FO_MARK_GAP && !mark->is_abandoned && mark->tick > tick) {
            error->code = FO_OK;
            replay = fo_replay_create(&def, mark->tick, error);
        }
    }
    return replay;
}

static bool begin(fo_event_reader *reader) {
    fo_archive *archive = &reader->archive;
    fo_error *error = &reader->error;
    reader->last_tick = INT64_MAX;
    if (!fo_archive_open(archive, reader->path, false, error) ||
        (reader->from && !fo_archive_tick(archive, reader->from, &reader->first_tick, error)) ||
        (reader->to && !fo_archive_tick(archive, reader->to, &reader->last_tick, error))) {
        return false;
    }
    if (reader->first_tick > reader->last_tick) {
        return fo_fail(error, FO_BAD_INPUT, "--from is after --to");
    }
    fo_recording_warn(archive->recording, (fo_listener){keep_warning, &reader->warnings});
    reader->replay = start_replay(reader, error);
    if (!reader->replay) {
        return false;
    }
    unsigned ignored = 1U << FO_NOTE_BATCH | 1U << FO_NOTE_SIGNAL | 1U << FO_NOTE_EFFECT;
    if (!reader->goals) {
        ignored |=
            1U << FO_NOTE_TAKEN | (fo_wants_rows(reader, FO_ROW_ENTER) ? 0 : 1U << FO_NOTE_ENTERED);
    }
    fo_replay_observe(reader->replay, (fo_observer){fo_note_rows, reader, FO_EVERYONE, ignored});
    reader->game = fo_world_game(fo_reader_world(reader));
    if (fo_world_tick(fo_reader_world(reader)) == 0 && reader->first_tick == 0) {
        fo_parties_reset(&reader->parties, fo_reader_world(reader));
        fo_add_creation_rows(reader);
    }
    return true;
}

// An invariant that failed has a mark, and whoever made the recording may have played on.
static bool play_tick(fo_event_reader *reader) {
    reader->game = fo_world_game(fo_reader_world(reader));
    if (!fo_replay_step(reader->replay, &reader->error) && reader->error.code != FO_INVARIANT) {
        return false;
    }
    reader->error.code = FO_OK;
    return true;
}

bool fo_read_events(fo_event_reader *reader) {
    reader->rows.count = 0;
    if (reader->is_over || reader->error.code != FO_OK) {
        return false;
    }
    return (reader->replay ? play_tick(reader) : begin(reader)) && finish_tick(reader);
}

// Afterwards -------------------------------------------------------------------------------------

void fo_event_reader_close(fo_event_reader *reader) {
    fo_replay_destroy(reader->replay);
    fo_archive_close(&reader->archive);
    fo_parties_free(&reader->parties);
    fo_sorter_free(&reader->order);
    FO_FREE(reader->rows);
    FO_FREE(reader->spare_rows);
    FO_FREE(reader->names);
    *reader = (fo_event_reader){.path = reader->path,
                                .error = reader->error,
                                .warnings = reader->warnings,
                                .is_over = true};
}

void fo_event_reader_free(fo_event_reader *reader) {
    fo_event_reader_close(reader);
    fo_buffer_free(&reader->warnings);
}

int fo_complain_of_reader(const fo_event_reader *reader) {
    for (const char *line = fo_text_to_print(&reader->warnings); *line;) {
        size_t size = strcspn(line, "\n");
        fo_print(stderr, "%s: warning: %.*s\n", reader->path, (int)size, line);
        line += size + (line[size] == '\n');
    }
    return reader->error.code == FO_OK ? FO_EXIT_FINE : fo_complain(reader->path, &reader->error);
}
