#include "proto/play/past.h"

#include "proto/file/keyframe.h"
#include "proto/file/recorder.h"
#include "proto/plugins.h"

#include <string.h>

static void drop_world(fo_past *past) {
    fo_world_destroy(past->world);
    past->world = NULL;
}

static void drop_lead_up(fo_past *past) {
    fo_replay_destroy(past->replay);
    past->replay = NULL;
    past->lead_up = NULL;
}

void fo_past_forget_after(fo_past *past, int64_t tick) {
    drop_world(past);
    fo_history_forget_after(&past->history, tick);
    past->lead_up_end = FO_MIN(past->lead_up_end, tick);
    size_t *count = &past->bookmarks.count;
    while (*count > 0 && past->bookmarks.items[*count - 1].tick > tick) {
        free((void *)past->bookmarks.items[--*count].text);
    }
}

void fo_past_clear(fo_past *past) {
    fo_history_free(&past->history);
    fo_past_forget_after(past, -1);
    drop_lead_up(past);
    FO_FREE(past->bookmarks);
}

int64_t fo_past_first_tick(const fo_past *past, int64_t now) {
    if (past->lead_up) {
        return fo_recording_about(past->lead_up)->first_tick;
    }
    return past->history.chapters.count ? past->history.chapters.items[0].tick : now;
}

static bool is_in_lead_up(const fo_past *past, int64_t tick) {
    return past->lead_up && tick < past->lead_up_end;
}

const fo_game *fo_past_game_at(const fo_past *past, int64_t tick) {
    return is_in_lead_up(past, tick) ? NULL : fo_history_chapter(&past->history, tick)->game;
}

bool fo_past_uses(const fo_past *past, const fo_game *game) {
    FO_EACH (chapter, past->history.chapters) {
        if (chapter->game == game) {
            return true;
        }
    }
    return past->world && fo_world_game(past->world) == game;
}

// The ticks that can be looked at have no hole, so the lead-up goes when the history's start does.
static void check_lead_up(fo_past *past) {
    const fo_history *history = &past->history;
    if (past->lead_up &&
        (history->chapters.count == 0 || history->chapters.items[0].tick != past->lead_up_end)) {
        drop_lead_up(past);
    }
}

void fo_past_add(fo_past *past, const fo_world *world, const fo_input *inputs, size_t count) {
    fo_history_add(&past->history, world, inputs, count);
    check_lead_up(past);
}

void fo_past_carry_on(fo_past *past, const fo_world *world) {
    fo_past_forget_after(past, fo_world_tick(world));
    fo_history_add_reload(&past->history, world);
    check_lead_up(past);
}

bool fo_past_add_bookmark(fo_past *past, fo_mark mark) {
    char *copy = strdup(mark.text);
    if (!copy || !FO_RESERVE(past->bookmarks, past->bookmarks.count + 1)) {
        free(copy);
        return false;
    }
    fo_mark *marks = past->bookmarks.items;
    if (past->bookmarks.count == FO_BOOKMARKS_KEPT) {
        free((void *)marks[0].text);
        memmove(marks, marks + 1, --past->bookmarks.count * sizeof *marks);
    }
    size_t place = past->bookmarks.count++;
    for (; place > 0 && marks[place - 1].tick > mark.tick; place--) {
        marks[place] = marks[place - 1];
    }
    marks[place] = mark;
    marks[place].text = copy;
    return true;
}

// Looking back -----------------------------------------------------------------------------------

static fo_replay *open_lead_up(const fo_past *past, const fo_world_def *def, int64_t tick,
                               fo_error *error) {
    fo_replay_def replay = {.recording = past->lead_up, .world = *def};
    replay.world.game = NULL;
    return fo_replay_create(&replay, tick, error);
}

static const fo_world *look_in_lead_up(fo_past *past, const fo_world_def *def, int64_t tick,
                                       fo_error *error) {
    if (!past->replay) {
        past->replay = open_lead_up(past, def, tick, error);
        past->lead_up_games++;
        return past->replay ? fo_replay_world(past->replay) : NULL;
    }
    uint64_t games = fo_replay_game_epoch(past->replay);
    bool is_there = fo_replay_seek(past->replay, tick, error);
    past->lead_up_games += games != fo_replay_game_epoch(past->replay);
    return is_there ? fo_replay_world(past->replay) : NULL;
}

// Any world of the tick's game will do, since a snapshot then replaces all that is in it.
static fo_world *look_in_history(fo_past *past, const fo_world_def *def, const fo_world *now,
                                 int64_t tick, fo_error *error) {
    fo_world_def then = *def;
    then.game = fo_past_game_at(past, tick);
    bool is_past = past->world && fo_world_game(past->world) == then.game;
    if (!is_past) {
        drop_world(past);
        past->world = then.game == def->game ? fo_carry_world(&then, now, (fo_listener){0}, error)
                                             : fo_create_world_with_plugins(&then, error);
    }
    if (past->world && !fo_history_visit(&past->history, past->world, is_past, tick, error)) {
        drop_world(past);
    }
    return past->world;
}

const fo_world *fo_past_look(fo_past *past, const fo_world_def *def, const fo_world *now,
                             int64_t tick, fo_error *error) {
    return is_in_lead_up(past, tick) ? look_in_lead_up(past, def, tick, error)
                                     : look_in_history(past, def, now, tick, error);
}

// Writing it as a recording ----------------------------------------------------------------------

typedef struct exporter {
    fo_past *past;
    const fo_past_export *job;
    fo_recorder recorder;
    bool has_refused; // The sink has, which a recorder would go on past.
    size_t next_bookmark;
} exporter;

static bool write_strictly(void *context, const void *bytes, size_t size) {
    exporter *out = context;
    fo_sink sink = out->job->sink;
    out->has_refused = out->has_refused || !sink.write(sink.context, bytes, size);
    return !out->has_refused;
}

static void write_bookmarks_up_to(exporter *out, int64_t tick) {
    const fo_mark *marks = out->past->bookmarks.items;
    for (size_t *i = &out->next_bookmark; *i < out->past->bookmarks.count && marks[*i].tick <= tick;
         ++*i) {
        if (marks[*i].tick >= out->job->first) {
            fo_record_mark(&out->recorder, marks[*i]);
        }
    }
}

static const fo_world *look(exporter *out, int64_t tick, fo_error *error) {
    const fo_past_export *job = out->job;
    return tick == fo_world_tick(job->now)
               ? job->now
               : look_in_history(out->past, job->def, job->now, tick, error);
}

// Leaves the recorder at the start of the history, if the export goes that far.
static bool write_lead_up(exporter *out, fo_error *error) {
    const fo_past_export *job = out->job;
    int64_t end = out->past->lead_up_end, last = FO_MIN(end, job->last);
    fo_replay *replay = open_lead_up(out->past, job->def, job->first, error);
    if (!replay) {
        return false;
    }
    fo_replay_record(replay, (fo_sink){write_strictly, out});
    bool ok = true;
    while (ok && fo_world_tick(fo_replay_world(replay)) < last) {
        fo_error cause;
        ok = fo_replay_step(replay, &cause) || cause.code == FO_INVARIANT ||
             fo_pass_on(error, &cause);
    }
    fo_replay_hand_over_recording(replay, &out->recorder);
    if (ok && last == end) {
        const fo_world *start = look(out, end, error);
        if (start &&
            !fo_is_same_game(fo_world_game(start), fo_world_game(fo_replay_world(replay)))) {
            fo_record_cut(&out->recorder, start, FO_MARK_RELOAD, true);
        }
        ok = start;
    }
    fo_replay_destroy(replay);
    return ok;
}

// Plays `tick` from the one before it, and then any reload that came at it.
static bool write_tick(exporter *out, int64_t tick, fo_error *error) {
    fo_past *past = out->past;
    if (!look(out, tick - 1, error)) {
        return false;
    }
    size_t count;
    const fo_input *inputs = fo_history_inputs(&past->history, tick, &count);
    fo_error cause;
    fo_status status = fo_record_step(&out->recorder, past->world, inputs, count, &cause);
    if (status != FO_OK && status != FO_INVARIANT) {
        drop_world(past);
        return fo_pass_on(error, &cause);
    }
    const fo_chapter *chapter = fo_history_chapter(&past->history, tick);
    if (chapter->is_reload && chapter->tick == tick) {
        bool is_new_game = !fo_is_same_game(chapter->game, fo_world_game(past->world));
        drop_world(past); // It is as it was before the reload, which is no tick of the history.
        const fo_world *after = look(out, tick, error);
        if (!after) {
            return false;
        }
        fo_record_cut(&out->recorder, after, FO_MARK_RELOAD, is_new_game);
    }
    return true;
}

static bool write_ticks(exporter *out, fo_error *error) {
    const fo_past_export *job = out->job;
    int64_t tick = job->first;
    if (is_in_lead_up(out->past, tick)) {
        if (!write_lead_up(out, error)) {
            return false;
        }
        tick = FO_MIN(out->past->lead_up_end, job->last);
    } else {
        const fo_world *start = look(out, tick, error);
        if (!start) {
            return false;
        }
        fo_recorder_start(&out->recorder, (fo_sink){write_strictly, out}, start, job->is_new);
    }
    write_bookmarks_up_to(out, tick);
    while (tick < job->last && out->recorder.gap_count == 0) {
        if (!write_tick(out, ++tick, error)) {
            return false;
        }
        write_bookmarks_up_to(out, tick);
    }
    return true;
}

bool fo_past_write(fo_past *past, const fo_past_export *job, fo_error *error) {
    exporter out = {.past = past, .job = job};
    bool ok = write_ticks(&out, error);
    bool has_gap = out.recorder.gap_count > 0;
    fo_recorder_end(&out.recorder, NULL);
    return ok && (!(has_gap || out.has_refused) ||
                  fo_fail(error, FO_IO, "the history could not all be written"));
}
