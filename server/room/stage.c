#include "server/room/stage.h"

#include "proto/file/keyframe.h"

static bool open_playback(fo_stage *stage, fo_error *error) {
    const fo_stage_def *def = &stage->def;
    stage->recording = fo_recording_open(def->file, error);
    if (!stage->recording) {
        return false;
    }
    const fo_recording_info *about = fo_recording_about(stage->recording);
    fo_recording_warn(stage->recording, def->listener);
    stage->replay = fo_replay_create(&(fo_replay_def){.recording = stage->recording},
                                     def->has_tick ? def->tick : about->first_tick, error);
    stage->world = stage->replay ? fo_replay_world(stage->replay) : NULL;
    return stage->replay != NULL;
}

static void close_playback(fo_stage *stage) {
    fo_replay_destroy(stage->replay);
    fo_replay_destroy(stage->scout);
    fo_replay_destroy(stage->peeker);
    fo_recording_close(stage->recording);
    stage->replay = stage->scout = stage->peeker = NULL;
    stage->recording = NULL;
}

// Shows the timeline's latest world, after a cut.
static void show_present(fo_stage *stage) {
    stage->world = fo_timeline_world(stage->timeline);
    stage->is_past = false;
    stage->cuts++;
    fo_marks_start(&stage->marks, stage->world, fo_stage_range(stage).first);
}

// A file usually holds the very game that the server runs, and then its room need not keep a copy.
static void share_game(fo_stage *stage) {
    const fo_game *game = stage->def.edition->game;
    if (!fo_is_same_game(game, fo_world_game(fo_timeline_world(stage->timeline))) ||
        !fo_timeline_reload(stage->timeline, game, (fo_listener){0}, NULL)) {
        fo_edition_release(stage->def.edition);
        stage->def.edition = NULL;
    }
}

static bool open_live(fo_stage *stage, bool has_tick, int64_t tick, fo_error *error) {
    const fo_stage_def *def = &stage->def;
    fo_timeline_def timeline = {
        .start = {.file = def->file, .has_tick = has_tick, .tick = tick, .listener = def->listener},
        .history_bytes = def->history_bytes,
    };
    timeline.start.world.game = def->keeps_file_game ? NULL : def->edition->game;
    timeline.start.world.seed = def->seed;
    stage->timeline = fo_timeline_create(&timeline, error);
    if (!stage->timeline) {
        return false;
    }
    if (def->keeps_file_game) {
        share_game(stage);
    }
    show_present(stage);
    return true;
}

bool fo_stage_open(fo_stage *stage, const fo_stage_def *def, fo_error *error) {
    *stage = (fo_stage){.def = *def};
    fo_edition_hold(def->edition);
    return def->is_playback ? open_playback(stage, error)
                            : open_live(stage, def->has_tick, def->tick, error);
}

void fo_stage_close(fo_stage *stage) {
    close_playback(stage);
    fo_timeline_destroy(stage->timeline);
    fo_edition_release(stage->def.edition);
    fo_marks_free(&stage->marks);
    *stage = (fo_stage){0};
}

fo_tick_range fo_stage_range(const fo_stage *stage) {
    if (stage->timeline) {
        fo_timeline_info about = fo_timeline_about(stage->timeline);
        return (fo_tick_range){about.first_tick, about.tick};
    }
    const fo_recording_info *about = fo_recording_about(stage->recording);
    return (fo_tick_range){about->first_tick, about->last_tick};
}

const fo_mark *fo_stage_bookmarks(const fo_stage *stage, size_t *count) {
    if (stage->timeline) {
        fo_timeline_info about = fo_timeline_about(stage->timeline);
        *count = about.bookmark_count;
        return about.bookmarks;
    }
    *count = fo_recording_about(stage->recording)->mark_count;
    return fo_recording_about(stage->recording)->marks;
}

static void follow_replay(fo_stage *stage) {
    stage->world = fo_replay_world(stage->replay);
    stage->cuts = fo_replay_epoch(stage->replay);
    stage->games = fo_replay_game_epoch(stage->replay);
}

bool fo_stage_step(fo_stage *stage, const fo_inputs *inputs, fo_error *error) {
    FO_ASSERT(!stage->is_past);
    if (stage->replay) {
        bool is_fine = fo_replay_step(stage->replay, error);
        follow_replay(stage);
        return is_fine;
    }
    bool is_fine = fo_timeline_step(stage->timeline, inputs->items, inputs->count, error);
    stage->world = fo_timeline_world(stage->timeline);
    if (is_fine || error->code == FO_INVARIANT) {
        fo_marks_note(&stage->marks, stage->world, fo_stage_range(stage).first);
    }
    return is_fine;
}

const fo_world *fo_stage_peek(fo_stage *stage, int64_t tick, fo_error *error) {
    if (stage->timeline) {
        return tick == fo_stage_range(stage).last ? fo_timeline_world(stage->timeline)
                                                  : fo_timeline_look(stage->timeline, tick, error);
    }
    if (tick == fo_world_tick(stage->world)) {
        return stage->world;
    }
    fo_replay_destroy(stage->peeker);
    stage->peeker = fo_replay_create(&(fo_replay_def){.recording = stage->recording}, tick, error);
    return stage->peeker ? fo_replay_world(stage->peeker) : NULL;
}

// Without memory for the past, it falls back to the present.
static bool look_at(fo_stage *stage, int64_t tick, fo_error *error) {
    const fo_world *world = fo_stage_peek(stage, tick, error);
    stage->is_past = world && tick != fo_stage_range(stage).last;
    stage->world = stage->is_past ? world : fo_timeline_world(stage->timeline);
    stage->cuts += !world || tick != stage->past_tick;
    stage->past_tick = tick;
    return world != NULL;
}

void fo_stage_settle(fo_stage *stage) {
    fo_replay_destroy(stage->peeker);
    stage->peeker = NULL;
    if (stage->is_past) {
        (void)look_at(stage, stage->past_tick, NULL);
    }
}

bool fo_stage_seek(fo_stage *stage, int64_t tick, fo_error *error) {
    if (stage->timeline) {
        stage->past_tick = fo_world_tick(stage->world);
        return look_at(stage, tick, error);
    }
    bool is_there = fo_replay_seek(stage->replay, tick, error);
    follow_replay(stage);
    return is_there;
}

bool fo_stage_commit(fo_stage *stage, fo_error *error) {
    if (stage->replay) {
        if (!open_live(stage, true, fo_world_tick(stage->world), error)) {
            return false;
        }
        close_playback(stage);
        stage->games++;
    } else if (stage->is_past) {
        if (!fo_timeline_rewind(stage->timeline, stage->past_tick, error)) {
            fo_stage_settle(stage);
            return false;
        }
        show_present(stage);
    }
    return true;
}

// Ends a load or a reload, after which the timeline borrows `edition`.
static bool finish_change(fo_stage *stage, fo_edition *edition, bool is_changed) {
    if (!is_changed) {
        fo_stage_settle(stage);
        return false;
    }
    fo_edition *old = stage->def.edition;
    stage->def.edition = fo_edition_hold(edition);
    stage->games += edition != old;
    fo_edition_release(old);
    show_present(stage);
    return true;
}

// The game in play. One that came from a file is the timeline's to free, so this makes a copy.
static fo_edition *hold_edition(fo_stage *stage, fo_error *error) {
    if (stage->def.edition) {
        return fo_edition_hold(stage->def.edition);
    }
    fo_game_def def = {0};
    def.sources = fo_game_sources(fo_world_game(stage->world), &def.source_count);
    return fo_edition_create(fo_game_create(&def, error), error);
}

bool fo_stage_load(fo_stage *stage, fo_bytes save, fo_error *error) {
    fo_edition *edition = hold_edition(stage, error);
    if (!edition) {
        return false;
    }
    fo_load_def def = {.file = save, .world.game = edition->game, .listener = stage->def.listener};
    bool is_loaded = finish_change(stage, edition, fo_timeline_load(stage->timeline, &def, error));
    fo_edition_release(edition);
    return is_loaded;
}

bool fo_stage_reload(fo_stage *stage, fo_edition *edition, fo_error *error) {
    if (stage->is_past) { // Try it first, so that a refusal does not cost the future.
        fo_world *trial = fo_world_migrate(&(fo_world_def){.game = edition->game}, stage->world,
                                           stage->def.listener, error);
        fo_world_destroy(trial);
        if (!trial || !fo_stage_commit(stage, error)) {
            return false;
        }
    }
    return finish_change(
        stage, edition,
        fo_timeline_reload(stage->timeline, edition->game, stage->def.listener, error));
}

bool fo_stage_scout(fo_stage *stage) {
    if (!stage->replay || stage->is_scouted) {
        return false;
    }
    int64_t first = fo_stage_range(stage).first;
    bool is_cut = !stage->scout;
    if (!stage->scout) {
        stage->scout =
            fo_replay_create(&(fo_replay_def){.recording = stage->recording}, first, NULL);
        stage->is_scouted = !stage->scout;
    } else {
        fo_error error;
        uint64_t epoch = fo_replay_epoch(stage->scout);
        stage->is_scouted = fo_replay_is_over(stage->scout) ||
                            (!fo_replay_step(stage->scout, &error) && error.code != FO_INVARIANT);
        is_cut = epoch != fo_replay_epoch(stage->scout);
    }
    if (stage->is_scouted) {
        fo_replay_destroy(stage->scout);
        stage->scout = NULL;
        return false;
    }
    (is_cut ? fo_marks_start : fo_marks_note)(&stage->marks, fo_replay_world(stage->scout), first);
    return true;
}
