#include "proto/timeline.h"

#include "proto/file/keyframe.h"
#include "proto/file/recorder.h"
#include "proto/play/history.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <string.h>

struct fo_timeline {
    fo_world_def def; // Its game is the one in play.
    fo_loaded now;
    int64_t tick; // The last whole one.
    bool is_bare, is_broken;
    bool is_new; // Tick 0 of this history is as the game and seed make it.
    uint64_t epoch;
    fo_history history;
    fo_world *past; // For looking back; NULL, or at a tick of this history.
    fo_recorder recorder;
    FO_LIST(fo_mark) bookmarks;
};

static void drop_past(fo_timeline *timeline) {
    fo_world_destroy(timeline->past);
    timeline->past = NULL;
}

static void drop_bookmarks_after(fo_timeline *timeline, int64_t tick) {
    size_t *count = &timeline->bookmarks.count;
    while (*count > 0 && timeline->bookmarks.items[*count - 1].tick > tick) {
        free((void *)timeline->bookmarks.items[--*count].text);
    }
}

// Frees one that could never be stepped.
static bool is_playable(fo_loaded *next, fo_error *error) {
    if (next->world && !fo_world_check_functions(next->world, error)) {
        fo_loaded_free(next);
    }
    return next->world;
}

// Puts a world with no past in place of the present one.
static void adopt(fo_timeline *timeline, fo_loaded next) {
    timeline->def.game = fo_world_game(next.world);
    if (timeline->now.game == timeline->def.game) {
        next.game = timeline->now.game;
        timeline->now.game = NULL;
    }
    drop_past(timeline);
    drop_bookmarks_after(timeline, -1);
    fo_history_free(&timeline->history);
    fo_loaded_free(&timeline->now);
    timeline->now = next;
    timeline->tick = fo_world_tick(next.world);
    timeline->is_new = timeline->is_broken = false;
    if (!timeline->is_bare) {
        fo_history_restart(&timeline->history, next.world);
    }
}

fo_timeline *fo_timeline_create(const fo_timeline_def *def, fo_error *error) {
    fo_loaded first = {0};
    bool is_new = !def->start.file.data;
    if (is_new) {
        first.world = fo_world_create(&def->start.world, error);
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
    *timeline = (fo_timeline){
        .def = def->start.world, .is_bare = def->is_bare, .history.budget = def->history_bytes};
    adopt(timeline, first);
    timeline->is_new = is_new;
    fo_timeline_record(timeline, def->sink);
    return timeline;
}

void fo_timeline_destroy(fo_timeline *timeline) {
    if (!timeline) {
        return;
    }
    fo_timeline_record(timeline, (fo_sink){0});
    drop_past(timeline);
    drop_bookmarks_after(timeline, -1);
    FO_FREE(timeline->bookmarks);
    fo_history_free(&timeline->history);
    fo_loaded_free(&timeline->now);
    free(timeline);
}

fo_world *fo_timeline_world(const fo_timeline *timeline) {
    return timeline->now.world;
}

static int64_t first_tick(const fo_timeline *timeline) {
    const fo_history *history = &timeline->history;
    return history->chapters.count ? history->chapters.items[0].tick : timeline->tick;
}

fo_timeline_info fo_timeline_about(const fo_timeline *timeline) {
    return (fo_timeline_info){
        .first_tick = first_tick(timeline),
        .tick = timeline->tick,
        .history_bytes = fo_history_size(&timeline->history),
        .epoch = timeline->epoch,
        .recorded_bytes = timeline->recorder.byte_count,
        .gap_count = timeline->recorder.gap_count,
        .is_in_gap = timeline->recorder.is_in_gap,
        .is_broken = timeline->is_broken,
        .bookmarks = timeline->bookmarks.items,
        .bookmark_count = timeline->bookmarks.count,
    };
}

static bool check_whole(const fo_timeline *timeline, fo_error *error) {
    return !timeline->is_broken ||
           fo_fail(error, FO_BAD_INPUT, "the world stopped part way through tick %" PRId64,
                   timeline->tick + 1);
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
            fo_history_add(&timeline->history, world, inputs, count);
        }
    } else if (status != FO_BAD_INPUT) {
        timeline->is_broken =
            timeline->history.chapters.count == 0 ||
            !fo_history_visit(&timeline->history, world, false, timeline->tick, NULL);
    }
    return status == FO_OK;
}

bool fo_timeline_bookmark(fo_timeline *timeline, const char *name, fo_error *error) {
    size_t size = strlen(name);
    if (size > FO_BOOKMARK_MAX || fo_utf8_prefix(name, size) != size) {
        return fo_fail(error, FO_BAD_INPUT, "a bookmark's name is at most %d bytes of UTF-8",
                       FO_BOOKMARK_MAX);
    }
    char *copy = strdup(name);
    fo_mark mark = {FO_MARK_BOOKMARK, timeline->tick, copy};
    if (!copy || !FO_PUSH(timeline->bookmarks, mark)) {
        free(copy);
        return fo_fail_memory(error);
    }
    fo_mark *marks = timeline->bookmarks.items;
    if (timeline->bookmarks.count > FO_BOOKMARKS_KEPT) {
        free((void *)marks[0].text);
        memmove(marks, marks + 1, --timeline->bookmarks.count * sizeof *marks);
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

static bool check_in_history(const fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (tick < first_tick(timeline) || tick > timeline->tick) {
        return fo_fail(error, FO_BAD_INPUT,
                       "no history of tick %" PRId64 ": it holds ticks %" PRId64 " to %" PRId64,
                       tick, first_tick(timeline), timeline->tick);
    }
    return check_whole(timeline, error);
}

static void record_cut(fo_timeline *timeline, fo_mark_type cause, bool is_new_game) {
    timeline->epoch++;
    fo_record_cut(&timeline->recorder, timeline->now.world, cause, is_new_game);
}

bool fo_timeline_rewind(fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (!check_in_history(timeline, tick, error)) {
        return false;
    }
    if (tick < timeline->tick) {
        drop_past(timeline);
        if (!fo_history_visit(&timeline->history, timeline->now.world, false, tick, error)) {
            timeline->is_broken = true;
            return false;
        }
        fo_history_forget_after(&timeline->history, tick);
        drop_bookmarks_after(timeline, tick);
        timeline->tick = tick;
    }
    record_cut(timeline, FO_MARK_REWIND, false);
    return true;
}

static void cut_to(fo_timeline *timeline, fo_loaded next, fo_mark_type cause) {
    bool is_new_game = !fo_is_same_game(timeline->def.game, fo_world_game(next.world));
    adopt(timeline, next);
    record_cut(timeline, cause, is_new_game);
}

bool fo_timeline_load(fo_timeline *timeline, const fo_load_def *def, fo_error *error) {
    fo_load_def loading = *def;
    loading.world = timeline->def;
    loading.world.game = def->world.game;
    fo_loaded next;
    if (!fo_load(&loading, &next, error) || !is_playable(&next, error)) {
        return false;
    }
    cut_to(timeline, next, FO_MARK_LOAD);
    return true;
}

bool fo_timeline_reload(fo_timeline *timeline, const fo_game *game, fo_listener losses,
                        fo_error *error) {
    fo_world_def def = timeline->def;
    def.game = game;
    fo_loaded next = {0};
    if (check_whole(timeline, error)) {
        next.world = fo_carry_world(&def, timeline->now.world, losses, error);
    }
    if (!is_playable(&next, error)) {
        return false;
    }
    cut_to(timeline, next, FO_MARK_RELOAD);
    return true;
}

// Looking back -----------------------------------------------------------------------------------

const fo_world *fo_timeline_look(fo_timeline *timeline, int64_t tick, fo_error *error) {
    if (!check_in_history(timeline, tick, error)) {
        return NULL;
    }
    if (tick == timeline->tick) {
        return timeline->now.world;
    }
    if (!timeline->past) {
        timeline->past =
            fo_carry_world(&timeline->def, timeline->now.world, (fo_listener){0}, error);
    }
    if (timeline->past &&
        !fo_history_visit(&timeline->history, timeline->past, true, tick, error)) {
        drop_past(timeline);
    }
    return timeline->past;
}

static bool write_ticks(fo_timeline *timeline, fo_recorder *recorder, int64_t first, int64_t last,
                        fo_error *error) {
    size_t next_mark = 0;
    for (int64_t tick = first; tick <= last && recorder->gap_count == 0; tick++) {
        if (tick > first) {
            size_t count;
            const fo_input *inputs = fo_history_inputs(&timeline->history, tick, &count);
            fo_error cause;
            fo_status status = fo_record_step(recorder, timeline->past, inputs, count, &cause);
            if (status != FO_OK && status != FO_INVARIANT) {
                drop_past(timeline);
                return fo_fail(error, status, "%s", cause.message);
            }
        }
        const fo_mark *marks = timeline->bookmarks.items;
        for (; next_mark < timeline->bookmarks.count && marks[next_mark].tick <= tick;
             next_mark++) {
            if (marks[next_mark].tick == tick) {
                fo_record_mark(recorder, marks[next_mark]);
            }
        }
    }
    return true;
}

// Remembers a refusal, which a recorder would go on past.
typedef struct strict_sink {
    fo_sink inner;
    bool has_refused;
} strict_sink;

static bool write_strictly(void *context, const void *bytes, size_t size) {
    strict_sink *sink = context;
    sink->has_refused = sink->has_refused || !sink->inner.write(sink->inner.context, bytes, size);
    return !sink->has_refused;
}

bool fo_timeline_write_history(fo_timeline *timeline, int64_t first, int64_t last, fo_sink sink,
                               fo_error *error) {
    if (first > last) {
        return fo_fail(error, FO_BAD_INPUT, "tick %" PRId64 " comes after tick %" PRId64, first,
                       last);
    }
    const fo_world *start =
        check_in_history(timeline, last, error) ? fo_timeline_look(timeline, first, error) : NULL;
    if (!start) {
        return false;
    }
    strict_sink strict = {sink};
    fo_recorder recorder;
    fo_recorder_start(&recorder, (fo_sink){write_strictly, &strict}, start,
                      timeline->is_new && first == 0);
    bool ok = write_ticks(timeline, &recorder, first, last, error);
    bool has_gap = recorder.gap_count > 0;
    fo_recorder_end(&recorder, NULL);
    return ok && (!(has_gap || strict.has_refused) ||
                  fo_fail(error, FO_IO, "the history could not all be written"));
}
