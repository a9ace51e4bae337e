#include "proto/timeline.h"

#include "proto/file/keyframe.h"
#include "proto/file/recorder.h"
#include "proto/play/past.h"
#include "proto/plugins.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <string.h>

struct fo_timeline {
    fo_world_def def; // Its game is the one in play.
    fo_loaded now;    // A game that came from a file stays here for as long as history uses it.
    int64_t tick;     // The last whole one.
    bool is_bare, is_broken, spans_reloads;
    bool is_new; // Tick 0 of this history is as the game and seed make it.
    uint64_t epoch;
    fo_past past;
    fo_recorder recorder;
};

// Frees one that could never be stepped.
static bool is_playable(fo_loaded *next, fo_error *error) {
    if (next->world && !fo_world_check_functions(next->world, error)) {
        fo_loaded_free(next);
    }
    return next->world;
}

// Puts another world in place of the present one. The past must already have been told.
static void adopt(fo_timeline *timeline, fo_loaded next) {
    timeline->def.game = fo_world_game(next.world);
    if (timeline->now.game && fo_timeline_uses(timeline, timeline->now.game)) {
        next.game = timeline->now.game;
        timeline->now.game = NULL;
    }
    fo_loaded_free(&timeline->now);
    timeline->now = next;
    timeline->tick = fo_world_tick(next.world);
    timeline->is_broken = false;
}

static void start_afresh(fo_timeline *timeline, fo_loaded next) {
    fo_past_clear(&timeline->past);
    timeline->is_new = false;
    adopt(timeline, next);
    if (!timeline->is_bare) {
        fo_history_restart(&timeline->past.history, next.world);
    }
}

fo_timeline *fo_timeline_create(const fo_timeline_def *def, fo_error *error) {
    fo_loaded first = {0};
    bool is_new = !def->start.file.data;
    if (is_new) {
        first.world = fo_create_world_with_plugins(&def->start.world, error);
    } else {
        fo_load(&def->start, &first, error);
    }
    if (!is_playable(&first, error)) {
        return NULL;
    }
    fo_timeline *timeline = malloc(sizeof *timeline);
    if (!timeline) {
        fo_loaded_free(&first);
        fo_fail_memory(error);
        return NULL;
    }
    *timeline = (fo_timeline){.def = def->start.world,
                              .is_bare = def->is_bare,
                              .spans_reloads = def->spans_reloads && !def->is_bare,
                              .past.history.budget = def->history_bytes};
    start_afresh(timeline, first);
    timeline->past.lead_up = def->lead_up;
    timeline->past.lead_up_end = timeline->tick;
    timeline->is_new = is_new;
    fo_timeline_record(timeline, def->sink);
    return timeline;
}

void fo_timeline_destroy(fo_timeline *timeline) {
    if (!timeline) {
        return;
    }
    fo_timeline_record(timeline, (fo_sink){0});
    fo_past_clear(&timeline->past);
    fo_loaded_free(&timeline->now);
    free(timeline);
}

fo_world *fo_timeline_world(const fo_timeline *timeline) {
    return timeline->now.world;
}

bool fo_timeline_uses(const fo_timeline *timeline, const fo_game *game) {
    return game == timeline->def.game || fo_past_uses(&timeline->past, game);
}

static int64_t first_tick(const fo_timeline *timeline) {
    return fo_past_first_tick(&timeline->past, timeline->tick);
}

fo_timeline_info fo_timeline_about(const fo_timeline *timeline) {
    return (fo_timeline_info){
        .first_tick = first_tick(timeline),
        .tick = timeline->tick,
        .lead_up_end = timeline->past.lead_up ? timeline->past.lead_up_end : -1,
        .lead_up_games = timeline->past.lead_up_games,
        .history_bytes = fo_history_size(&timeline->past.history),
        .epoch = timeline->epoch,
        .recorded_bytes = timeline->recorder.byte_count,
        .gap_count = timeline->recorder.gap_count,
        .is_in_gap = timeline->recorder.is_in_gap,
        .is_broken = timeline->is_broken,
        .bookmarks = timeline->past.bookmarks.items,
        .bookmark_count = timeline->past.bookmarks.count,
    };
}

static bool check_whole(const fo_timeline *timeline, fo_error *error) {
    return !timeline->is_broken ||
           fo_fail(error, FO_BAD_INPUT, "the world stopped part way through tick %" PRId64,
                   timeline->tick + 1);
}

static bool check_in_history(const fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (tick < first_tick(timeline) || tick > timeline->tick) {
        return fo_fail(error, FO_BAD_INPUT,
                       "no history of tick %" PRId64 ": it holds ticks %" PRId64 " to %" PRId64,
                       tick, first_tick(timeline), timeline->tick);
    }
    return check_whole(timeline, error);
}

// Playing ----------------------------------------------------------------------------------------

bool fo_timeline_step(fo_timeline *timeline, const fo_input *inputs, size_t count,
                      fo_error *error) {
    fo_world *world = timeline->now.world;
    bool ok = check_whole(timeline, error);
    // The step would refuse them too, but by then they would be in the recording.
    for (size_t i = 0; ok && timeline->recorder.sink.write && i < count; i++) {
        ok = fo_game_check_input(timeline->def.game, &inputs[i], error);
    }
    if (!ok) {
        return false;
    }
    fo_error unwanted;
    fo_status status =
        fo_record_step(&timeline->recorder, world, inputs, count, error ? error : &unwanted);
    if (status == FO_OK || status == FO_INVARIANT) {
        timeline->tick++;
        if (!timeline->is_bare) {
            fo_past_add(&timeline->past, world, inputs, count);
        }
    } else if (status != FO_BAD_INPUT) {
        timeline->is_broken =
            timeline->past.history.chapters.count == 0 ||
            !fo_history_visit(&timeline->past.history, world, false, timeline->tick, NULL);
    }
    return status == FO_OK;
}

bool fo_timeline_bookmark(fo_timeline *timeline, const char *name, fo_error *error) {
    return fo_timeline_bookmark_at(timeline, timeline->tick, name, error);
}

bool fo_timeline_bookmark_at(fo_timeline *timeline, int64_t tick, const char *name,
                             fo_error *error) {
    size_t size = strlen(name);
    if (size > FO_BOOKMARK_MAX || fo_utf8_prefix(name, size) != size) {
        return fo_fail(error, FO_BAD_INPUT, "a bookmark's name is at most %d bytes of UTF-8",
                       FO_BOOKMARK_MAX);
    }
    if (tick != timeline->tick && !check_in_history(timeline, tick, error)) {
        return false;
    }
    fo_mark mark = {.type = FO_MARK_BOOKMARK, .tick = tick, .text = name};
    if (!fo_past_add_bookmark(&timeline->past, mark)) {
        return fo_fail_memory(error);
    }
    fo_record_mark(&timeline->recorder, mark);
    return true;
}

void fo_timeline_record(fo_timeline *timeline, fo_sink sink) {
    fo_world *world = timeline->is_broken ? NULL : timeline->now.world;
    fo_recorder_end(&timeline->recorder, world);
    if (world) {
        fo_recorder_start(&timeline->recorder, sink, world,
                          timeline->is_new && timeline->tick == 0);
    } else {
        // Nothing can be written until a load brings a whole world.
        timeline->recorder = (fo_recorder){.sink = sink, .is_in_gap = sink.write};
    }
}

// Cuts -------------------------------------------------------------------------------------------

static void record_cut(fo_timeline *timeline, fo_mark_type cause, bool is_new_game) {
    timeline->epoch++;
    fo_record_cut(&timeline->recorder, timeline->now.world, cause, is_new_game);
}

// Goes on in `game` from the present or an earlier world, and forgets what came after that world.
static bool carry_on(fo_timeline *timeline, const fo_world *from, const fo_game *game,
                     fo_listener losses, fo_mark_type cause, fo_error *error) {
    fo_world_def def = timeline->def;
    def.game = game;
    fo_loaded next = {.world = fo_carry_world(&def, from, losses, error)};
    if (!is_playable(&next, error)) {
        return false;
    }
    bool is_new_game = !fo_is_same_game(timeline->def.game, game);
    if (timeline->spans_reloads || cause == FO_MARK_REWIND) {
        timeline->is_new &= fo_world_tick(next.world) > 0;
        fo_past_carry_on(&timeline->past, next.world);
        adopt(timeline, next);
    } else {
        start_afresh(timeline, next);
    }
    record_cut(timeline, cause, is_new_game);
    return true;
}

bool fo_timeline_rewind(fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (!check_in_history(timeline, tick, error)) {
        return false;
    }
    const fo_game *game = timeline->def.game;
    if (tick < timeline->tick && fo_past_game_at(&timeline->past, tick) != game) {
        const fo_world *from = fo_timeline_look(timeline, tick, error);
        bool is_same = from && fo_is_same_game(fo_world_game(from), game);
        return from && carry_on(timeline, from, game, (fo_listener){0},
                                is_same ? FO_MARK_REWIND : FO_MARK_RELOAD, error);
    }
    if (tick < timeline->tick) {
        if (!fo_history_visit(&timeline->past.history, timeline->now.world, false, tick, error)) {
            timeline->is_broken = true;
            return false;
        }
        fo_past_forget_after(&timeline->past, tick);
        timeline->tick = tick;
    }
    record_cut(timeline, FO_MARK_REWIND, false);
    return true;
}

bool fo_timeline_load(fo_timeline *timeline, const fo_load_def *def, fo_error *error) {
    fo_load_def loading = *def;
    loading.world = timeline->def;
    loading.world.game = def->world.game;
    fo_loaded next;
    if (!fo_load(&loading, &next, error) || !is_playable(&next, error)) {
        return false;
    }
    bool is_new_game = !fo_is_same_game(timeline->def.game, fo_world_game(next.world));
    start_afresh(timeline, next);
    record_cut(timeline, FO_MARK_LOAD, is_new_game);
    return true;
}

bool fo_timeline_reload(fo_timeline *timeline, const fo_game *game, fo_listener losses,
                        fo_error *error) {
    return check_whole(timeline, error) &&
           carry_on(timeline, timeline->now.world, game, losses, FO_MARK_RELOAD, error);
}

// Looking back -----------------------------------------------------------------------------------

const fo_world *fo_timeline_look(fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (!check_in_history(timeline, tick, error)) {
        return NULL;
    }
    return tick == timeline->tick
               ? timeline->now.world
               : fo_past_look(&timeline->past, &timeline->def, timeline->now.world, tick, error);
}

bool fo_timeline_write_history(fo_timeline *timeline, int64_t first, int64_t last, fo_sink sink,
                               fo_error *error) {
    if (first > last) {
        return fo_fail(error, FO_BAD_INPUT, "tick %" PRId64 " comes after tick %" PRId64, first,
                       last);
    }
    fo_past_export job = {.def = &timeline->def,
                          .now = timeline->now.world,
                          .first = first,
                          .last = last,
                          .is_new = timeline->is_new && first == 0,
                          .sink = sink};
    return check_in_history(timeline, last, error) && check_in_history(timeline, first, error) &&
           fo_past_write(&timeline->past, &job, error);
}
