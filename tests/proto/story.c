#include "tests/proto/story.h"

const char story_game[] = "name: story\n"
                          "tick_rate: 10\n"
                          "limits: {entities: 4}\n"
                          "invariants: {near: 'first(walker).position.x > -1000'}\n"
                          "machines:\n"
                          "  walk:\n"
                          "    vars: {speed: 1}\n"
                          "    states:\n"
                          "      going:\n"
                          "        tick: position.x += speed\n"
                          "        transitions:\n"
                          "          - signal: swarm\n"
                          "            do: for i in 0..9 { spawn(dot, position) }\n"
                          "kinds: {walker: {machines: [walk]}, dot: {}}\n"
                          "entities: [{kind: walker, at: [0, 0]}]\n";

static bool write_unless_refusing(void *context, const void *bytes, size_t size) {
    story *s = context;
    if (!s->is_refusing) {
        fo_buffer_add(&s->file, bytes, size);
    }
    return !s->is_refusing;
}

void story_begin(story *s, const char *game, size_t history_bytes) {
    s->game = play_game(game, false);
    fo_timeline_def def = {.start.world = {.game = s->game, .seed = 7},
                           .sink = {write_unless_refusing, s},
                           .history_bytes = history_bytes};
    fo_error error;
    s->timeline = fo_timeline_create(&def, &error);
    cr_assert(s->timeline, "%s", error.message);
}

void story_stop(story *s) {
    fo_timeline_destroy(s->timeline);
    s->timeline = NULL;
}

void story_free(story *s) {
    story_stop(s);
    fo_game_destroy(s->game);
    fo_buffer_free(&s->file);
}

void story_play(story *s, int64_t ticks) {
    fo_error error;
    for (int64_t i = 0; i < ticks; i++) {
        if (!fo_timeline_step(s->timeline, NULL, 0, &error)) {
            cr_assert_fail("%s", error.message);
        }
    }
}

void story_set_speed(story *s, int64_t speed) {
    fo_input edit = {FO_EDIT, .entity = 1, .name = "vars.speed", .value.cell = speed * FO_ONE};
    fo_error error;
    cr_assert(fo_timeline_step(s->timeline, &edit, 1, &error), "%s", error.message);
}

int64_t story_tick(const story *s) {
    return fo_world_tick(fo_timeline_world(s->timeline));
}

uint64_t story_hash(const story *s) {
    return fo_world_hash(fo_timeline_world(s->timeline));
}

int64_t walker_x(const fo_world *world) {
    cr_assert(world);
    return play_field(world, 1, "position").x / FO_ONE;
}

fo_recording *open_recording(const fo_buffer *file) {
    fo_error error;
    fo_recording *recording = fo_recording_open(bytes_of(file), &error);
    cr_assert(recording, "%s", error.message);
    return recording;
}

uint64_t replay_all(const fo_recording *recording) {
    fo_error error;
    fo_replay_def def = {.recording = recording, .abandoned = true};
    fo_replay *replay = fo_replay_create(&def, FO_FIRST_TICK, &error);
    bool ok = replay;
    while (ok && !fo_replay_is_over(replay)) {
        ok = fo_replay_step(replay, &error) || error.code == FO_INVARIANT;
    }
    if (!ok) {
        cr_assert_fail("%s", error.message);
    }
    uint64_t hash = fo_world_hash(fo_replay_world(replay));
    fo_replay_destroy(replay);
    return hash;
}

int64_t walker_x_at(const fo_recording *recording, int64_t tick) {
    fo_error error;
    fo_replay *replay = fo_replay_create(&(fo_replay_def){.recording = recording}, tick, &error);
    cr_assert(replay, "%s", error.message);
    int64_t x = walker_x(fo_replay_world(replay));
    fo_replay_destroy(replay);
    return x;
}
