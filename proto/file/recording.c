#include "proto/recording.h"

#include "proto/file/index.h"

fo_recording *fo_recording_open(fo_bytes file, fo_error *error) {
    fo_recording *recording = fo_index_file(file, error);
    if (recording && recording->type == FO_SAVE_FILE) {
        fo_fail(error, FO_BAD_FILE, "this is a save, not a recording");
        fo_recording_close(recording);
        return NULL;
    }
    return recording;
}

void fo_recording_close(fo_recording *recording) {
    if (!recording) {
        return;
    }
    FO_EACH (mark, recording->marks) {
        free((void *)mark->text);
    }
    FO_FREE(recording->marks);
    FO_FREE(recording->spans);
    FO_FREE(recording->survivors);
    free(recording);
}

const fo_recording_info *fo_recording_about(const fo_recording *recording) {
    return &recording->info;
}

void fo_recording_warn(const fo_recording *recording, fo_listener listener) {
    FO_EACH (mark, recording->marks) {
        if (mark->is_damage) {
            fo_hear_warning(listener, "%s", mark->text);
        }
    }
    if (recording->info.ends_early) {
        fo_hear_warning(listener, "%s", recording->info.warning);
    }
}

fo_game *fo_recording_game(const fo_recording *recording, int64_t tick, bool explain,
                           fo_error *error) {
    size_t span = fo_find_span(recording, tick == FO_LAST_TICK ? FO_TICK_MAX : tick);
    return fo_keyframe_game(&recording->spans.items[span].frame, explain, error);
}

typedef struct gatherer {
    int64_t first, last;
    fo_game *game;
    const char *game_bytes;
    fo_unpacked scratch;
    fo_inputs *inputs;
} gatherer;

static bool gather(gatherer *g, const fo_span *span, int64_t end, fo_error *error) {
    if (g->game_bytes != span->frame.game.data) {
        fo_game_destroy(g->game);
        g->game = fo_keyframe_game(&span->frame, false, error);
        g->game_bytes = span->frame.game.data;
    }
    bool ok = g->game;
    fo_cursor records = span->records;
    for (int64_t tick = span->frame.tick + 1; ok && tick <= FO_MIN(end, g->last); tick++) {
        fo_bytes record = fo_next_tick(&records).inputs;
        ok = tick < g->first ||
             fo_read_tick_inputs(record, g->game, tick, &g->scratch, g->inputs, error);
    }
    return ok;
}

bool fo_recording_inputs(const fo_recording *recording, int64_t first, int64_t last,
                         fo_inputs *inputs, fo_error *error) {
    gatherer g = {first, last == FO_LAST_TICK ? FO_TICK_MAX : last, .inputs = inputs};
    bool ok = true;
    for (size_t i = 0; ok && i < recording->survivors.count; i++) {
        const fo_span *span = &recording->spans.items[recording->survivors.items[i]];
        bool is_last = i + 1 == recording->survivors.count;
        int64_t end = span->kept + (is_last && recording->info.has_unfinished_tick);
        if (end >= g.first && span->frame.tick < g.last) {
            ok = gather(&g, span, end, error);
        }
    }
    fo_game_destroy(g.game);
    fo_unpacked_free(&g.scratch);
    return ok;
}

// Walks the hashes of the surviving timeline.
typedef struct hash_walk {
    const fo_recording *recording;
    size_t next_survivor;
    fo_cursor records;
    int64_t tick, span_end; // `tick` is past FO_TICK_MAX at the end.
    uint64_t hash;
} hash_walk;

static const fo_span *next_survivor(const hash_walk *walk) {
    const fo_recording *recording = walk->recording;
    return walk->next_survivor < recording->survivors.count
               ? &recording->spans.items[recording->survivors.items[walk->next_survivor]]
               : NULL;
}

static void walk_on(hash_walk *walk) {
    const fo_span *next = next_survivor(walk);
    if (walk->tick < walk->span_end) {
        walk->tick++;
        walk->hash = fo_next_tick(&walk->records).hash;
    } else {
        walk->tick = next ? next->frame.tick : INT64_MAX;
    }
    // If there is a cut at this tick, its keyframe's hash replaces the one that was played.
    while (next && next->frame.tick == walk->tick) {
        walk->hash = next->frame.hash;
        walk->records = next->records;
        walk->span_end = next->kept;
        walk->next_survivor++;
        next = next_survivor(walk);
    }
}

int64_t fo_first_difference(const fo_recording *a, const fo_recording *b, int64_t from) {
    hash_walk left = {.recording = a}, right = {.recording = b};
    walk_on(&left);
    walk_on(&right);
    while (left.tick <= FO_TICK_MAX && right.tick <= FO_TICK_MAX) {
        if (left.tick == right.tick && left.tick >= from && left.hash != right.hash) {
            return left.tick;
        }
        walk_on(left.tick <= right.tick ? &left : &right);
    }
    return -1;
}
