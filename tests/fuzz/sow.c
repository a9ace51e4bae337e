// Writes the seeds that foliot itself must make, into a folder for each target below this one.
#include "proto/wire/reply.h"
#include "sim/predict/baseline.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/random_game.h"

#include <stdio.h>

enum { RANDOM_GAMES = 3, ENOUGH_TO_COMPRESS = 40 };

static void keep(const char *target, const char *name, int64_t number, fo_buffer *seed) {
    char path[128];
    (void)snprintf(path, sizeof path, "%s/%s-%d", target, name, (int)number);
    FILE *file = fopen(path, "wb");
    FO_ASSERT(file && fwrite(seed->bytes, seed->size, 1, file) == 1 && fclose(file) == 0);
    fo_buffer_free(seed);
}

static void keep_unsealed(const char *target, int64_t number, fo_buffer *file) {
    fo_buffer seed = {0};
    fuzz_unseal((fo_bytes){file->bytes, file->size}, &seed);
    keep(target, "stage", number, &seed);
    fo_buffer_free(file);
}

static fo_timeline *begin(fo_sink sink) {
    fo_timeline_def def = {
        .start.world.game = fuzz_stage(), .sink = sink, .history_bytes = 1 << 20};
    fo_timeline *timeline = fo_timeline_create(&def, NULL);
    FO_ASSERT(timeline);
    return timeline;
}

static void play(fo_timeline *timeline, int ticks, int spawns) {
    for (; ticks > 0; ticks--) {
        fo_inputs inputs = {0};
        fuzz_add_inputs(&inputs, fuzz_stage(), fo_timeline_about(timeline).tick + 1);
        for (; spawns > 0; spawns--) {
            FO_ASSERT(fo_inputs_add(&inputs, &(fo_input){FO_SPAWN, .name = "grunt"}));
        }
        FO_ASSERT(fo_timeline_step(timeline, inputs.items, inputs.count, NULL));
        fo_inputs_free(&inputs);
    }
}

static void sow_saves(void) {
    fo_timeline *timeline = begin((fo_sink){0});
    for (int i = 0; i < 6; i++) {
        fo_buffer file = {0};
        FO_ASSERT(fo_save_write(fo_timeline_world(timeline), &file, NULL));
        keep_unsealed("save", i, &file);
        play(timeline, 2, i == 4 ? ENOUGH_TO_COMPRESS : 0);
    }
    fo_timeline_destroy(timeline);
}

// One is plain, one has a keyframe, and each of the others has a sort of cut.
static void sow_recording(int sort) {
    fo_buffer file = {0}, save = {0};
    fo_timeline *timeline = begin(fo_buffer_sink(&file));
    play(timeline, sort == 1 ? 10 : 2, 1);
    FO_ASSERT(fo_save_write(fo_timeline_world(timeline), &save, NULL));
    play(timeline, 1, 0);
    FO_ASSERT(fo_timeline_bookmark(timeline, "here", NULL));
    fo_load_def load = {{save.bytes, save.size}};
    FO_ASSERT(sort != 2 || fo_timeline_rewind(timeline, 1, NULL));
    FO_ASSERT(sort != 3 || fo_timeline_load(timeline, &load, NULL));
    FO_ASSERT(sort != 4 || fo_timeline_reload(timeline, fuzz_stage(), fuzz_listener(), NULL));
    play(timeline, 2, 0);
    fo_timeline_destroy(timeline);
    keep_unsealed("recording", sort, &file);
    fo_buffer_free(&save);
}

static void sow_frames(int skipped) {
    fo_timeline *timeline = begin((fo_sink){0});
    play(timeline, skipped, 0);
    fo_feeds *feeds = fo_feeds_create(fo_timeline_world(timeline));
    fo_follower_def def = {FO_WIRE_PACKED, .view.scope = FO_SEE_ALL, .player = 1};
    fo_follower *follower = fo_follower_create(feeds, &def, NULL);
    fo_buffer seed = {0};
    fo_write_welcome(&seed, FO_WIRE_PACKED, &(fo_welcome){fuzz_stage()});
    for (int64_t ack = 0; ack <= 2 * skipped; ack++) {
        play(timeline, 1, ack % 3 == 1);
        fo_feeds_publish(feeds, fo_timeline_world(timeline), false);
        FO_ASSERT(fo_follower_write(follower, ack, &seed));
    }
    keep("decoder", "stage", skipped, &seed);
    fo_follower_destroy(follower);
    fo_feeds_destroy(feeds);
    fo_timeline_destroy(timeline);
}

static void sow_prediction(const char *name, int number) {
    fo_game *game = fo_game_builtin(name, NULL);
    fo_world *world = fo_world_create(&(fo_world_def){game}, NULL);
    fo_buffer seed = {0};
    fo_buffer_add(&seed, fo_game_excerpt(game).text, fo_game_excerpt(game).size);
    for (int64_t tick = 1; tick <= 3; tick++) {
        fo_inputs inputs = {0};
        fuzz_add_inputs(&inputs, game, tick);
        FO_ASSERT(fo_world_step(world, inputs.items, inputs.count, NULL));
        fo_inputs_free(&inputs);
        fo_buffer_text(&seed, "\xff\xff");
        fo_write_baseline(&seed, world, 1, -1, &(fo_ids){0});
    }
    keep("predictor", name, number, &seed);
    fo_world_destroy(world);
    fo_game_destroy(game);
}

int main(void) {
    for (unsigned seed = 0; seed < RANDOM_GAMES; seed++) {
        fo_buffer text = {0};
        write_random_game(seed, 2, &text);
        keep("game", "random", seed, &text);
    }
    sow_saves();
    const char *predicted[] = {"duel", "ascent", "rivals", "portals"};
    for (int i = 0; i < (int)FO_COUNT(predicted); i++) {
        sow_prediction(predicted[i], i);
    }
    for (int i = 0; i < 5; i++) {
        sow_recording(i);
        sow_frames(i * 3);
    }
    return 0;
}
