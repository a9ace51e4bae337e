// Out of memory at every allocation, from reading a game to encoding its frames.
#include "foliot_client.h"
#include "proto/json.h"
#include "proto/replay.h"
#include "proto/wire/feed.h"
#include "proto/wire/reply.h"
#include "proto/wire/request.h"
#include "sim/base/mix.h"
#include "sim/query.h"
#include "sim/state/describe.h"
#include "sim/state/diff.h"
#include "tests/faults/heap.h"
#include "tests/faults/sweep.h"
#include "tests/support/play.h"
#include "tests/support/random_game.h"

#include <criterion/criterion.h>

enum { SEED = 3, CROWD = 20, TICKS = 12 };

// What the jobs start from: a random game, which uses every feature, and some play of it.
static fo_buffer text, save, recording;
static fo_game *game, *twin;
static fo_world *played;

static fo_bytes bytes_of(const fo_buffer *buffer) {
    return (fo_bytes){buffer->bytes, buffer->size};
}

static bool finish_buffer(fo_buffer *out, bool ok, uint64_t *digest, fo_error *error) {
    ok = ok && (!out->failed || fo_fail_memory(error));
    *digest = digest_of(out);
    fo_buffer_free(out);
    return ok;
}

static bool finish_world(fo_world *world, bool ok, uint64_t *digest) {
    *digest = world && ok ? fo_world_hash(world) : 0;
    fo_world_destroy(world);
    return world && ok;
}

static bool step_world(fo_world *world, fo_error *error) {
    fo_input inputs[RANDOM_INPUTS_MAX];
    size_t count = random_inputs(SEED, fo_world_tick(world) + 1, inputs);
    return fo_world_step(world, inputs, count, error);
}

static bool step_timeline(fo_timeline *timeline, int64_t last, fo_error *error) {
    bool ok = true;
    for (int64_t tick = fo_timeline_about(timeline).tick + 1; ok && tick <= last; tick++) {
        fo_input inputs[RANDOM_INPUTS_MAX];
        size_t count = random_inputs(SEED, tick, inputs);
        ok = fo_timeline_step(timeline, inputs, count, error);
    }
    return ok;
}

static fo_timeline *begin_timeline(fo_buffer *file, fo_error *error) {
    fo_timeline_def def = {.start.world = {.game = game, .seed = SEED},
                           .sink = fo_buffer_sink(file),
                           .history_bytes = 1 << 20};
    return fo_timeline_create(&def, error);
}

static void set_up(void) {
    fo_error error;
    fo_watch_json_memory();
    write_random_game(SEED, CROWD, &text);
    game = play_game(text.bytes, false);
    twin = play_game(text.bytes, true);
    played = play_world((fo_world_def){.game = game, .seed = SEED});
    while (fo_world_tick(played) < TICKS) {
        cr_assert(step_world(played, &error));
    }
    cr_assert(fo_save_write(played, &save, &error));
    fo_timeline *timeline = begin_timeline(&recording, &error);
    cr_assert(timeline && step_timeline(timeline, TICKS / 2, &error));
    cr_assert(fo_timeline_bookmark(timeline, "half", &error));
    cr_assert(fo_timeline_rewind(timeline, 2, &error) && step_timeline(timeline, TICKS, &error));
    fo_timeline_destroy(timeline);
}

static void tear_down(void) {
    fo_world_destroy(played);
    fo_game_destroy(game);
    fo_game_destroy(twin);
    fo_buffer_free(&text);
    fo_buffer_free(&save);
    fo_buffer_free(&recording);
}

TestSuite(memory, .init = set_up, .fini = tear_down);

// Games ------------------------------------------------------------------------------------------

static bool load_sources(const fo_source *sources, size_t count, uint64_t *digest,
                         fo_error *error) {
    fo_game *made =
        fo_game_create(&(fo_game_def){.sources = sources, .source_count = count}, error);
    stop_refusing();
    if (!made) {
        return false;
    }
    fo_world *world = fo_world_create(&(fo_world_def){.game = made}, error);
    bool ok = world;
    while (ok && fo_world_tick(world) < 3) {
        ok = fo_world_step(world, NULL, 0, error);
    }
    ok = finish_world(world, ok, digest);
    fo_game_destroy(made);
    return ok;
}

static bool load_game(uint64_t *digest, fo_error *error) {
    return load_sources(&(fo_source){"game.yaml", text.bytes, text.size}, 1, digest, error);
}

Test(memory, loading_a_game) {
    sweep(load_game);
}

static bool load_level(uint64_t *digest, fo_error *error) {
    static const char top[] = "include: [crab.json]\n"
                              "constants: {a: &both [1, 2], b: *both}\n"
                              "levels: {file: sea.ldtk, solids: {Ground: all},\n"
                              "         entities: {Crab: {kind: crab}}}\n";
    static const char crab[] = "{\"kinds\": {\"crab\": {\"look\": {\"a\": \"\\ud83e\\udd80\"}}}}";
    static const char sea[] =
        "{\"defs\": {\"layers\": [{\"identifier\": \"Ground\", \"__type\": \"IntGrid\"}],"
        " \"entities\": [{\"identifier\": \"Crab\"}]},"
        " \"levels\": [{\"identifier\": \"Beach\", \"pxWid\": 32, \"pxHei\": 32,"
        " \"layerInstances\": [{\"__identifier\": \"Ground\", \"__type\": \"IntGrid\","
        " \"__cWid\": 2, \"__cHei\": 2, \"__gridSize\": 16, \"intGridCsv\": [0, 0, 1, 1]},"
        " {\"__identifier\": \"Things\", \"__type\": \"Entities\", \"__gridSize\": 16,"
        " \"__cWid\": 2, \"__cHei\": 2,"
        " \"entityInstances\": [{\"__identifier\": \"Crab\", \"px\": [8.0000000000000001, 8],"
        " \"__pivot\": [0.5, 1], \"width\": 4, \"height\": 4}]}]}]}";
    const fo_source sources[] = {{"game.yaml", top, sizeof top - 1},
                                 {"crab.json", crab, sizeof crab - 1},
                                 {"sea.ldtk", sea, sizeof sea - 1}};
    return load_sources(sources, FO_COUNT(sources), digest, error);
}

Test(memory, loading_includes_and_a_level) {
    sweep(load_level);
}

// Worlds -----------------------------------------------------------------------------------------

static bool play(uint64_t *digest, fo_error *error) {
    fo_world *world = fo_world_create(&(fo_world_def){.game = game, .seed = SEED}, error);
    bool ok = world;
    while (ok && fo_world_tick(world) < TICKS) {
        ok = step_world(world, error);
    }
    return finish_world(world, ok, digest);
}

Test(memory, making_and_stepping_a_world) {
    sweep(play);
}

static bool migrate(uint64_t *digest, fo_error *error) {
    fo_world *world =
        fo_world_migrate(&(fo_world_def){.game = twin}, played, (fo_listener){0}, error);
    return finish_world(world, true, digest);
}

Test(memory, migrating) {
    sweep(migrate);
}

static bool ask(uint64_t *digest, fo_error *error) {
    fo_value answer = {0};
    fo_world *world = fo_world_create(&(fo_world_def){.game = game, .seed = SEED}, error);
    fo_query *query = world ? fo_query_create(game, "entity(2).position.x + 1", error) : NULL;
    bool ok = query && fo_query_ask(query, world, (fo_observer){0}, &answer, error);
    *digest = (uint64_t)answer.cell;
    fo_query_destroy(query);
    fo_world_destroy(world);
    return ok;
}

Test(memory, asking_a_question) {
    sweep(ask);
}

static bool note_change(void *out, const fo_change *change) {
    fo_buffer_format(out, "%s %s %s\n", change->path, change->a, change->b);
    return true;
}

static bool describe(uint64_t *digest, fo_error *error) {
    fo_world *first = fo_world_create(&(fo_world_def){.game = game, .seed = SEED}, error);
    if (!first) {
        return false;
    }
    fo_buffer out = {0};
    fo_writer writer = fo_json_writer(&out);
    fo_state a = fo_world_state(first), b = fo_world_state(played);
    fo_write_state(&writer, &b, FO_NONE);
    bool ok = fo_state_diff(&a, &b, &(fo_diff_def){note_change, &out}) || fo_fail_memory(error);
    fo_world_destroy(first);
    return finish_buffer(&out, ok, digest, error);
}

Test(memory, describing_and_comparing_states) {
    sweep(describe);
}

// Files ------------------------------------------------------------------------------------------

static bool write_save(uint64_t *digest, fo_error *error) {
    fo_buffer out = {0};
    bool ok = fo_save_write(played, &out, error);
    return finish_buffer(&out, ok, digest, error);
}

Test(memory, saving) {
    sweep(write_save);
}

static bool load(const fo_buffer *file, uint64_t *digest, fo_error *error) {
    fo_loaded loaded;
    bool ok = fo_load(&(fo_load_def){.file = bytes_of(file)}, &loaded, error);
    *digest = ok ? fo_world_hash(loaded.world) : 0;
    fo_loaded_free(&loaded);
    return ok;
}

static bool load_save(uint64_t *digest, fo_error *error) {
    return load(&save, digest, error);
}

Test(memory, loading_a_save) {
    sweep(load_save);
}

// It must not take a lack of memory for damage, and stop early.
static bool replay(uint64_t *digest, fo_error *error) {
    return load(&recording, digest, error);
}

Test(memory, replaying) {
    sweep(replay);
}

static bool read_log(uint64_t *digest, fo_error *error) {
    static const char log[] =
        "{\"tick\": 2, \"player\": 1, \"leave\": true}\n"
        "{\"tick\": 1, \"player\": 1, \"join\": \"a name long enough for a buffer to grow\"}\n"
        "{\"tick\": 3, \"entity\": 1, \"edit\": {\"position\": [1.5, 2]}}\n";
    fo_inputs inputs = {0};
    fo_buffer out = {0};
    fo_writer writer = fo_json_writer(&out);
    bool ok = fo_read_input_log(&inputs, (fo_bytes){log, sizeof log - 1}, game, error);
    FO_EACH (input, inputs) {
        fo_write_input(&writer, input, fo_game_dimensions(game));
    }
    fo_inputs_free(&inputs);
    return finish_buffer(&out, ok, digest, error);
}

Test(memory, reading_an_input_log) {
    sweep(read_log);
}

// Whatever was recorded before memory ran out must replay, and a world that is not broken must
// play on to the right end.
static bool record(uint64_t *digest, fo_error *error) {
    fo_buffer file = {0};
    fo_error later;
    fo_timeline *timeline = begin_timeline(&file, error);
    bool ok = timeline && step_timeline(timeline, TICKS / 2, error) &&
              fo_timeline_reload(timeline, twin, (fo_listener){0}, error) &&
              fo_timeline_bookmark(timeline, "half", error) &&
              step_timeline(timeline, TICKS, error);
    stop_refusing();
    if (timeline && !fo_timeline_about(timeline).is_broken) {
        ok = step_timeline(timeline, TICKS, error);
        *digest = fo_world_hash(fo_timeline_world(timeline));
    }
    fo_timeline_destroy(timeline);
    fo_recording *opened = fo_recording_open(bytes_of(&file), &later);
    if (opened && !load(&file, &(uint64_t){0}, &later)) {
        ok = fo_fail(error, FO_BAD_FILE, "what was recorded: %s", later.message);
    }
    fo_recording_close(opened);
    fo_buffer_free(&file);
    return ok;
}

Test(memory, recording_and_reloading) {
    sweep(record);
}

// The wire ---------------------------------------------------------------------------------------

static fo_follower_def audience;

// The client has all the memory that it needs. Only packed frames can be checked by it.
static bool deliver(fo_decoder *client, fo_buffer *message, fo_error *error) {
    bool (*refuses)(void) = heap_refuses;
    stop_refusing();
    bool ok = !message->failed || fo_fail_memory(error);
    if (ok && client) {
        fo_client_news news = fo_decoder_read(client, message->bytes, message->size);
        ok = news == FO_CLIENT_WELCOME || news == FO_CLIENT_FRAME ||
             fo_fail(error, FO_BAD_INPUT, "the client cannot read a message");
    }
    fo_buffer_clear(message);
    heap_refuses = refuses;
    return ok;
}

static uint64_t digest_positions(const fo_client_world *seen) {
    uint64_t digest = 0;
    for (size_t i = 0; i < seen->entity_count; i++) {
        fo_client_value position = fo_client_get(seen->entities[i].row, "position");
        digest = fo_mix(digest, (uint64_t)(int64_t)(position.vec[0] * FO_ONE));
    }
    return digest;
}

// Lack of memory may turn a delta into a full frame, but a client's world is never wrong.
static bool encode(uint64_t *digest, fo_error *error) {
    fo_buffer out = {0};
    fo_decoder *client = audience.encoding == FO_WIRE_PACKED ? fo_decoder_create() : NULL;
    fo_world *world = fo_world_create(&(fo_world_def){.game = game, .seed = SEED}, error);
    fo_feeds *feeds = world ? fo_feeds_create(world) : NULL;
    bool ok = (feeds && (client || audience.encoding != FO_WIRE_PACKED)) || fo_fail_memory(error);
    fo_follower *follower = ok ? fo_follower_create(feeds, &audience, error) : NULL;
    fo_write_welcome(&out, audience.encoding, &(fo_welcome){.game = game});
    *digest = digest_of(&out);
    ok = follower && deliver(client, &out, error);
    while (ok && fo_world_tick(world) < 4 && (ok = step_world(world, error))) {
        fo_feeds_publish(feeds, world, false);
        ok = fo_follower_write(follower, -1, &out) && deliver(client, &out, error);
    }
    *digest ^= ok && client ? digest_positions(fo_decoder_world(client)) : 0;
    fo_follower_destroy(follower);
    fo_feeds_destroy(feeds);
    fo_world_destroy(world);
    fo_decoder_destroy(client);
    fo_buffer_free(&out);
    return ok;
}

Test(memory, encoding_frames) {
    const fo_encoding encodings[] = {FO_WIRE_JSON, FO_WIRE_PLAIN, FO_WIRE_PACKED};
    for (size_t i = 0; i < FO_COUNT(encodings); i++) {
        audience = (fo_follower_def){.encoding = encodings[i], .player = 1};
        sweep(encode);
    }
}

static bool read_hello(uint64_t *digest, fo_error *error) {
    static const char message[] =
        "{\"type\": \"hello\", \"protocol\": 1, \"name\": \"a name long enough to grow a buffer\"}";
    fo_request request;
    fo_buffer out = {0};
    const char *name = "";
    bool ok = fo_request_read(&request, message, sizeof message - 1, error) &&
              fo_request_text(&request, "name", FO_TEXT_MAX, &name, error);
    fo_buffer_text(&out, name);
    fo_request_free(&request);
    return finish_buffer(&out, ok, digest, error);
}

Test(memory, reading_a_message) {
    sweep(read_hello);
}
