#include "proto/play/history.h"

// A chapter lasts a second, so a rewind replays no more than that. If the budget holds only a few
// snapshots they are spread out instead, so that it still reaches some way back.
enum { SECONDS_WANTED = 60, LONGEST_CHAPTER_SECONDS = 10 };

static size_t chapter_size(const fo_chapter *chapter) {
    return sizeof *chapter + fo_snapshot_size(chapter->snapshot) + fo_inputs_size(&chapter->inputs);
}

static void free_chapter(fo_chapter *chapter) {
    fo_snapshot_destroy(chapter->snapshot);
    fo_inputs_free(&chapter->inputs);
}

static fo_chapter *last_chapter(const fo_history *history) {
    return &history->chapters.items[history->chapters.count - 1];
}

size_t fo_history_size(const fo_history *history) {
    return history->chapters.count ? history->closed_bytes + chapter_size(last_chapter(history))
                                   : 0;
}

// Drops the oldest chapters until `more` bytes would fit, but leaves `least` of them. Returns a
// dropped snapshot, whose memory can be used again.
static fo_snapshot *make_room(fo_history *history, size_t more, size_t least) {
    fo_snapshot *spare = NULL;
    fo_chapter *chapters = history->chapters.items;
    size_t size = fo_history_size(history), dropped = 0;
    for (; history->chapters.count - dropped > least && size + more > history->budget; dropped++) {
        size_t freed = chapter_size(&chapters[dropped]);
        size -= freed;
        history->closed_bytes -= FO_MIN(freed, history->closed_bytes);
        fo_snapshot_destroy(spare);
        spare = chapters[dropped].snapshot;
        fo_inputs_free(&chapters[dropped].inputs);
    }
    history->chapters.count -= dropped;
    for (size_t i = 0; dropped > 0 && i < history->chapters.count; i++) {
        chapters[i] = chapters[i + dropped];
    }
    return spare;
}

// Without the memory for a new chapter, the one before goes on instead.
static bool open_chapter(fo_history *history, const fo_world *world, fo_snapshot *spare) {
    size_t closed = fo_history_size(history);
    fo_chapter chapter = {fo_world_tick(world), fo_snapshot_take(world, spare),
                          fo_world_game(world)};
    if (!chapter.snapshot || !FO_PUSH(history->chapters, chapter)) {
        free_chapter(&chapter);
        return false;
    }
    history->closed_bytes = closed;
    return true;
}

static void drop_last_chapter(fo_history *history) {
    free_chapter(last_chapter(history));
    history->chapters.count--;
    history->closed_bytes -= history->chapters.count ? chapter_size(last_chapter(history)) : 0;
}

void fo_history_free(fo_history *history) {
    FO_EACH (chapter, history->chapters) {
        free_chapter(chapter);
    }
    FO_FREE(history->chapters);
    history->closed_bytes = 0;
}

void fo_history_restart(fo_history *history, const fo_world *world) {
    fo_history_free(history);
    open_chapter(history, world, NULL);
}

static bool is_chapter_over(const fo_history *history, const fo_world *world) {
    const fo_chapter *chapter = last_chapter(history);
    size_t fitting = history->budget / fo_snapshot_size(chapter->snapshot);
    size_t seconds = FO_MIN(SECONDS_WANTED / FO_MAX(fitting, 1), LONGEST_CHAPTER_SECONDS);
    return fo_world_tick(world) - chapter->tick >=
           (int64_t)FO_MAX(seconds, 1) * fo_game_tick_rate(fo_world_game(world));
}

void fo_history_add(fo_history *history, const fo_world *world, const fo_input *inputs,
                    size_t count) {
    bool ok = history->chapters.count > 0;
    for (size_t i = 0; ok && i < count; i++) {
        fo_input stamped = inputs[i];
        stamped.tick = fo_world_tick(world);
        ok = fo_inputs_add(&last_chapter(history)->inputs, &stamped);
    }
    if (!ok) {
        fo_history_restart(history, world);
        return;
    }
    if (is_chapter_over(history, world)) {
        size_t expected = fo_snapshot_size(last_chapter(history)->snapshot);
        open_chapter(history, world, make_room(history, expected, 0));
    }
    fo_snapshot_destroy(make_room(history, 0, 1));
}

// Each reload keeps a game alive, and the budget does not count those.
static void limit_reloads(fo_history *history) {
    size_t kept = 0;
    for (size_t reloads = 0; kept < history->chapters.count && reloads <= FO_HISTORY_RELOADS;) {
        reloads += history->chapters.items[history->chapters.count - ++kept].is_reload;
    }
    fo_snapshot_destroy(make_room(history, SIZE_MAX / 2, kept));
}

void fo_history_add_reload(fo_history *history, const fo_world *world) {
    if (history->chapters.count > 0 && last_chapter(history)->tick == fo_world_tick(world)) {
        drop_last_chapter(history);
    }
    if (!open_chapter(history, world, NULL)) {
        fo_history_free(history);
        return;
    }
    last_chapter(history)->is_reload = true;
    limit_reloads(history);
    fo_snapshot_destroy(make_room(history, 0, 1));
}

void fo_history_forget_after(fo_history *history, int64_t tick) {
    while (history->chapters.count > 0 && last_chapter(history)->tick > tick) {
        drop_last_chapter(history);
    }
    if (history->chapters.count > 0) {
        fo_inputs *inputs = &last_chapter(history)->inputs;
        inputs->count = fo_inputs_after(inputs, tick);
    }
}

const fo_chapter *fo_history_chapter(const fo_history *history, int64_t tick) {
    size_t found = 0;
    for (size_t end = history->chapters.count; found + 1 < end;) {
        size_t middle = found + (end - found) / 2;
        if (history->chapters.items[middle].tick <= tick) {
            found = middle;
        } else {
            end = middle;
        }
    }
    return &history->chapters.items[found];
}

const fo_input *fo_history_inputs(const fo_history *history, int64_t tick, size_t *count) {
    const fo_inputs *inputs = &fo_history_chapter(history, tick - 1)->inputs;
    size_t first = fo_inputs_after(inputs, tick - 1);
    *count = fo_inputs_after(inputs, tick) - first;
    return *count ? &inputs->items[first] : NULL;
}

bool fo_history_visit(const fo_history *history, fo_world *world, bool is_past, int64_t tick,
                      fo_error *error) {
    const fo_chapter *chapter = fo_history_chapter(history, tick);
    bool is_on_the_way =
        is_past && fo_world_tick(world) >= chapter->tick && fo_world_tick(world) <= tick;
    if (!is_on_the_way && !fo_world_roll_back(world, chapter->snapshot, error)) {
        return false;
    }
    while (fo_world_tick(world) < tick) {
        size_t count;
        const fo_input *inputs = fo_history_inputs(history, fo_world_tick(world) + 1, &count);
        fo_error cause;
        if (!fo_world_step(world, inputs, count, &cause) && cause.code != FO_INVARIANT) {
            return fo_fail(error, cause.code, "%s", cause.message);
        }
    }
    return true;
}
