#include "server/room/session.h"

#include "proto/file/keyframe.h"

static fo_replay *open_replay(const fo_room_session *session, int64_t tick, fo_error *error) {
    fo_replay_def def = {.recording = session->recording, .world = session->def.world};
    return fo_replay_create(&def, tick, error);
}

static bool open_recording(fo_room_session *session, fo_error *error) {
    session->recording = fo_recording_open(session->def.file, error);
    if (!session->recording) {
        return false;
    }
    session->scout = open_replay(session, FO_FIRST_TICK, NULL);
    if (session->scout) {
        const fo_world *first = fo_replay_world(session->scout);
        fo_marks_start(&session->scouted, first, fo_world_tick(first));
    }
    return true;
}

static bool open_playback(fo_room_session *session, fo_error *error) {
    const fo_room_session_def *def = &session->def;
    fo_recording_warn(session->recording, def->listener);
    session->replay = open_replay(session, def->has_tick ? def->tick : FO_FIRST_TICK, error);
    session->world = session->replay ? fo_replay_world(session->replay) : NULL;
    return session->replay != NULL;
}

static void close_playback(fo_room_session *session) {
    fo_replay_destroy(session->replay);
    fo_replay_destroy(session->peeker);
    session->replay = session->peeker = NULL;
}

// Shows one of the timeline's worlds. A game in the lead-up can be freed and another compiled at
// the same address, so there the timeline's count is needed too.
static void show(fo_room_session *session, const fo_world *world) {
    fo_timeline_info about = fo_timeline_about(session->timeline);
    bool is_in_lead_up = fo_world_tick(world) < about.lead_up_end;
    session->games += fo_world_game(world) != session->shown_game ||
                      (is_in_lead_up && about.lead_up_games != session->lead_up_games);
    session->world = world;
    session->shown_game = fo_world_game(world);
    session->lead_up_games = about.lead_up_games;
    session->is_past = fo_world_tick(world) != about.tick;
}

static void release_unused_games(fo_room_session *session) {
    size_t kept = 0;
    FO_EACH (game, session->earlier_games) {
        if (session->timeline && fo_timeline_uses(session->timeline, (*game)->game)) {
            session->earlier_games.items[kept++] = *game;
        } else {
            fo_shared_game_release(*game);
        }
    }
    session->earlier_games.count = kept;
}

// Shows the timeline's latest world, after a cut.
static void show_present(fo_room_session *session) {
    show(session, fo_timeline_world(session->timeline));
    session->cuts++;
    fo_marks_start(&session->marks, session->world, fo_room_session_range(session).first);
}

// A file usually holds the very game that the server runs, and then its room need not keep a copy.
static void share_game(fo_room_session *session) {
    const fo_game *game = session->def.game->game;
    if (!fo_is_same_game(game, fo_world_game(fo_timeline_world(session->timeline))) ||
        !fo_timeline_reload(session->timeline, game, (fo_listener){0}, NULL)) {
        fo_shared_game_release(session->def.game);
        session->def.game = NULL;
    }
}

static bool open_live(fo_room_session *session, bool has_tick, int64_t tick, fo_error *error) {
    const fo_room_session_def *def = &session->def;
    fo_timeline_def timeline = {
        .start = {.file = def->file,
                  .has_tick = has_tick,
                  .tick = tick,
                  .world = def->world,
                  .listener = def->listener},
        .history_bytes = def->history_bytes,
        .spans_reloads = true,
        .lead_up = session->recording,
    };
    timeline.start.world.game = def->keeps_file_game ? NULL : def->game->game;
    timeline.start.world.seed = def->seed;
    session->timeline = fo_timeline_create(&timeline, error);
    if (!session->timeline) {
        return false;
    }
    if (def->keeps_file_game) {
        share_game(session);
    }
    show_present(session);
    return true;
}

bool fo_room_session_open(fo_room_session *session, const fo_room_session_def *def,
                          fo_error *error) {
    *session = (fo_room_session){.def = *def};
    session->def.world.game = NULL;
    fo_shared_game_hold(def->game);
    bool has_lead_up = def->keeps_lead_up && fo_file_type_of(def->file) == FO_RECORDING_FILE;
    if ((def->is_playback || has_lead_up) && !open_recording(session, error)) {
        return false;
    }
    return def->is_playback ? open_playback(session, error)
                            : open_live(session, def->has_tick, def->tick, error);
}

void fo_room_session_close(fo_room_session *session) {
    close_playback(session);
    fo_replay_destroy(session->scout);
    fo_timeline_destroy(session->timeline);
    session->timeline = NULL;
    fo_recording_close(session->recording);
    release_unused_games(session);
    FO_FREE(session->earlier_games);
    fo_shared_game_release(session->def.game);
    fo_marks_free(&session->marks);
    fo_marks_free(&session->scouted);
    *session = (fo_room_session){0};
}

fo_tick_range fo_room_session_range(const fo_room_session *session) {
    if (session->timeline) {
        fo_timeline_info about = fo_timeline_about(session->timeline);
        return (fo_tick_range){about.first_tick, about.tick};
    }
    const fo_recording_info *about = fo_recording_about(session->recording);
    return (fo_tick_range){about->first_tick, about->last_tick};
}

const fo_world *fo_room_session_present(const fo_room_session *session) {
    return session->timeline ? fo_timeline_world(session->timeline) : session->world;
}

// Moving through time -----------------------------------------------------------------------------

static void follow_replay(fo_room_session *session) {
    session->world = fo_replay_world(session->replay);
    session->cuts = fo_replay_epoch(session->replay);
    session->games = fo_replay_game_epoch(session->replay);
}

bool fo_room_session_step(fo_room_session *session, const fo_inputs *inputs, fo_error *error) {
    FO_ASSERT(!session->is_past);
    if (session->replay) {
        bool is_fine = fo_replay_step(session->replay, error);
        follow_replay(session);
        return is_fine;
    }
    bool is_fine = fo_timeline_step(session->timeline, inputs->items, inputs->count, error);
    session->world = fo_timeline_world(session->timeline);
    if (is_fine || error->code == FO_INVARIANT) {
        fo_marks_note(&session->marks, session->world, fo_room_session_range(session).first);
    }
    return is_fine;
}

const fo_world *fo_room_session_peek(fo_room_session *session, int64_t tick, fo_error *error) {
    if (session->timeline) {
        return tick == fo_room_session_range(session).last
                   ? fo_timeline_world(session->timeline)
                   : fo_timeline_look(session->timeline, tick, error);
    }
    if (tick == fo_world_tick(session->world)) {
        return session->world;
    }
    fo_replay_destroy(session->peeker);
    session->peeker = open_replay(session, tick, error);
    return session->peeker ? fo_replay_world(session->peeker) : NULL;
}

// If the past tick cannot be had, it falls back to the present.
static bool look_at(fo_room_session *session, int64_t tick, fo_error *error) {
    const fo_world *world = fo_room_session_peek(session, tick, error);
    show(session, world ? world : fo_timeline_world(session->timeline));
    session->cuts += !world || tick != session->past_tick;
    session->past_tick = tick;
    return world != NULL;
}

void fo_room_session_settle(fo_room_session *session) {
    fo_replay_destroy(session->peeker);
    session->peeker = NULL;
    if (session->is_past) {
        (void)look_at(session, session->past_tick, NULL);
    }
}

bool fo_room_session_seek(fo_room_session *session, int64_t tick, fo_error *error) {
    if (session->timeline) {
        int64_t shown = session->past_tick = fo_world_tick(session->world);
        if (look_at(session, tick, error)) {
            return true;
        }
        (void)look_at(session, shown, NULL); // A tick in a gap of the lead-up changes nothing.
        return false;
    }
    bool is_there = fo_replay_seek(session->replay, tick, error);
    follow_replay(session);
    return is_there;
}

// Cuts --------------------------------------------------------------------------------------------

bool fo_room_session_commit(fo_room_session *session, fo_error *error) {
    if (session->replay) {
        if (!open_live(session, true, fo_world_tick(session->world), error)) {
            return false;
        }
        close_playback(session);
    } else if (session->is_past) {
        const fo_game *game = fo_world_game(fo_room_session_present(session));
        bool is_reload = !fo_is_same_game(game, session->shown_game);
        if (!fo_timeline_rewind(session->timeline, session->past_tick, error)) {
            fo_room_session_settle(session);
            return false;
        }
        show_present(session);
        if (is_reload) {
            fo_marks_add(&session->marks, session->past_tick, "reload", fo_game_name(game));
        }
        release_unused_games(session);
    }
    return true;
}

// Makes room to keep the game in play, before a load or reload after which it may still be needed.
static bool begin_change(fo_room_session *session, fo_error *error) {
    return FO_RESERVE(session->earlier_games, session->earlier_games.count + 1) ||
           fo_fail_memory(error);
}

// Ends a load or a reload, after which the timeline borrows `game`.
static void finish_change(fo_room_session *session, fo_shared_game *game, const char *mark) {
    if (session->def.game != game) {
        (void)(session->def.game && FO_PUSH(session->earlier_games, session->def.game));
        session->def.game = fo_shared_game_hold(game);
    }
    const fo_world *present = fo_timeline_world(session->timeline);
    fo_marks_start(&session->marks, present, fo_room_session_range(session).first);
    fo_marks_add(&session->marks, fo_world_tick(present), mark, fo_game_name(game->game));
    if (session->is_past) {
        fo_room_session_settle(session);
    } else {
        show(session, present);
        session->cuts++;
    }
    release_unused_games(session);
}

// The game in play. One that came from a file is the timeline's to free, so this makes a copy.
static fo_shared_game *hold_game(fo_room_session *session, fo_error *error) {
    if (session->def.game) {
        return fo_shared_game_hold(session->def.game);
    }
    const fo_game *game = fo_world_game(fo_room_session_present(session));
    fo_game_def def = {0};
    def.sources = fo_game_sources(game, &def.source_count);
    return fo_shared_game_create(fo_game_create(&def, error), error);
}

bool fo_room_session_load(fo_room_session *session, fo_bytes save, fo_error *error) {
    fo_shared_game *game = begin_change(session, error) ? hold_game(session, error) : NULL;
    if (!game) {
        return false;
    }
    fo_load_def def = {.file = save, .world.game = game->game, .listener = session->def.listener};
    bool is_loaded = fo_timeline_load(session->timeline, &def, error);
    if (is_loaded) {
        session->is_past = false;
        finish_change(session, game, "load");
    }
    fo_shared_game_release(game);
    return is_loaded;
}

bool fo_room_session_reload(fo_room_session *session, fo_shared_game *game, fo_error *error) {
    if (!begin_change(session, error) ||
        !fo_timeline_reload(session->timeline, game->game, session->def.listener, error)) {
        return false;
    }
    finish_change(session, game, "reload");
    return true;
}

// Marks -------------------------------------------------------------------------------------------

bool fo_room_session_bookmark(fo_room_session *session, int64_t tick, const char *name,
                              fo_error *error) {
    bool is_added = fo_timeline_bookmark_at(session->timeline, tick, name, error);
    session->marks.version += is_added;
    return is_added;
}

// The last tick for which the recording still speaks; -1 if there is none.
static int64_t last_recorded_tick(const fo_room_session *session) {
    return session->timeline ? fo_timeline_about(session->timeline).lead_up_end : FO_TICK_MAX;
}

void fo_room_session_scout(fo_room_session *session) {
    fo_replay *scout = session->scout;
    uint64_t epoch = fo_replay_epoch(scout);
    fo_error error;
    if (fo_replay_is_over(scout) ||
        fo_world_tick(fo_replay_world(scout)) >= last_recorded_tick(session) ||
        (!fo_replay_step(scout, &error) && error.code != FO_INVARIANT)) {
        fo_replay_destroy(scout);
        session->scout = NULL;
        return;
    }
    bool is_cut = epoch != fo_replay_epoch(scout);
    (is_cut ? fo_marks_start : fo_marks_note)(&session->scouted, fo_replay_world(scout),
                                              fo_recording_about(session->recording)->first_tick);
}

void fo_room_session_write_marks(const fo_room_session *session, fo_writer *out) {
    int64_t last_recorded = last_recorded_tick(session);
    fo_write_play_marks(out, &session->scouted, last_recorded);
    fo_write_play_marks(out, &session->marks, FO_TICK_MAX);
    if (session->recording) {
        const fo_recording_info *about = fo_recording_about(session->recording);
        fo_write_recorded_marks(out, about->marks, about->mark_count, last_recorded);
    }
    if (session->timeline) {
        fo_timeline_info about = fo_timeline_about(session->timeline);
        fo_write_recorded_marks(out, about.bookmarks, about.bookmark_count, FO_TICK_MAX);
    }
}

uint64_t fo_room_session_marks_version(const fo_room_session *session) {
    bool has_lost_lead_up = session->recording && last_recorded_tick(session) < 0;
    return session->marks.version + session->scouted.version + has_lost_lead_up;
}
