// What must hold of any game or world that a parser lets in.
#include "proto/clients/c/foliot_client.h"
#include "proto/file/columns.h"
#include "proto/wire/reply.h"
#include "sim/base/text.h"
#include "sim/model/game.h"
#include "sim/state/describe.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

enum { TICKS = 5, MOST_ENTITIES = 300, MOST_WORK = 3000 };

const fo_source *fuzz_embedded(size_t *count);
fo_game *__real_fo_game_compile(const fo_game_def *def, bool explain, fo_error *error);
fo_game *__wrap_fo_game_compile(const fo_game_def *def, bool explain, fo_error *error);
void __real_fo_game_destroy(fo_game *game);
void __wrap_fo_game_destroy(fo_game *game);

// Nearly every save and recording carries it, and compiling it would take most of their time.
static fo_game *carried_stage;

void fuzz_lower_limits(fo_game *game) {
    if (game) {
        game->limits.entities = FO_MIN(game->limits.entities, MOST_ENTITIES);
        game->limits.effects = FO_MIN(game->limits.effects, MOST_WORK);
        game->limits.loops = FO_MIN(game->limits.loops, MOST_WORK);
    }
}

// The linker sends every load here.
fo_game *__wrap_fo_game_compile(const fo_game_def *def, bool explain, fo_error *error) {
    fo_source stage = fuzz_stage_source();
    const fo_source *own = def->sources;
    bool is_carried = def->source_count == 1 && own->text != stage.text && !explain &&
                      own->size == stage.size && memcmp(own->text, stage.text, stage.size) == 0;
    if (is_carried && carried_stage) {
        return carried_stage;
    }
    fo_game *game = __real_fo_game_compile(def, explain, error);
    fuzz_lower_limits(game);
    carried_stage = is_carried ? game : carried_stage;
    return game;
}

void __wrap_fo_game_destroy(fo_game *game) {
    if (game != carried_stage) {
        __real_fo_game_destroy(game);
    }
}

static void require(bool ok, const fo_error *error) {
    if (!ok) {
        fo_abort(error->message, error->file, (int)error->line);
    }
}

fo_source fuzz_stage_source(void) {
    return *fuzz_embedded(&(size_t){0});
}

const fo_game *fuzz_stage(void) {
    static fo_game *game;
    if (!game) {
        fo_source source = fuzz_stage_source();
        fo_error error;
        game = fo_game_compile(&(fo_game_def){&source, 1}, false, &error);
        require(game, &error);
    }
    return game;
}

void fuzz_check_error(const fo_error *error) {
    size_t size = strlen(error->message);
    FO_ASSERT(size > 0 && fo_utf8_prefix(error->message, size) == size);
    FO_ASSERT(error->code != FO_NO_MEMORY);
}

static void hear(void *context, const fo_error *problem) {
    (void)context;
    fuzz_check_error(problem);
}

fo_listener fuzz_listener(void) {
    return (fo_listener){hear};
}

void fuzz_add_inputs(fo_inputs *inputs, const fo_game *game, int64_t tick) {
    if (tick % TICKS == 1) {
        FO_ASSERT(fo_inputs_add(inputs, &(fo_input){FO_JOIN, tick, 1, .name = "ann"}));
        return;
    }
    FO_EACH (def, game->inputs) {
        fo_input input = {def->is_signal ? FO_SIGNAL : FO_SET, tick, 1, .name = def->name};
        if (def->options.count) {
            fo_symbol option = def->options.items[(size_t)tick % def->options.count];
            input.text = fo_game_spell(game, option);
        }
        input.value.type = def->is_signal ? FO_NUMBER : def->type;
        input.value.cell = input.value.type == FO_BOOL ? tick % 2 : (tick % 7 - 2) * 3 * FO_ONE;
        FO_ASSERT(fo_inputs_add(inputs, &input));
    }
}

static uint64_t true_hash(const fo_world *world) {
    fo_state state = fo_world_state(world);
    return fo_state_hash(&state);
}

void fuzz_check_world(const fo_world *world) {
    fo_state state = fo_world_state(world);
    fo_buffer out = {0};
    fo_writer writer = fo_json_writer(&out);
    fo_write_state(&writer, &state, FO_NONE);
    FO_ASSERT(fo_utf8_prefix(out.bytes, out.size) == out.size);

    fo_buffer_clear(&out);
    writer = fo_msgpack_writer(&out);
    fo_write_columns(&writer, &state);
    fo_error error;
    fo_world_def def = {fo_world_game(world)};
    fo_world *copy = fo_read_columns((fo_bytes){out.bytes, out.size}, &def, &error);
    require(copy, &error);
    FO_ASSERT(true_hash(copy) == true_hash(world));
    fo_world_destroy(copy);
    fo_buffer_free(&out);
}

// False if the world can go no further.
static bool step(fo_world *world, fo_world *twin) {
    fo_inputs inputs = {0};
    fuzz_add_inputs(&inputs, fo_world_game(world), fo_world_tick(world) + 1);
    fo_error error;
    bool is_done = fo_world_step(world, inputs.items, inputs.count, &error);
    FO_ASSERT(!twin || fo_world_step(twin, inputs.items, inputs.count, NULL) == is_done);
    fo_inputs_free(&inputs);
    if (!is_done) {
        fuzz_check_error(&error);
    }
    return is_done || error.code == FO_INVARIANT;
}

void fuzz_play(fo_world *world, fo_world *twin) {
    fo_feeds *feeds = fo_feeds_create(world);
    fo_follower *follower = fo_follower_create(feeds, &(fo_follower_def){FO_WIRE_PACKED}, NULL);
    fo_decoder *decoder = fo_decoder_create();
    fo_buffer out = {0};
    fo_write_welcome(&out, FO_WIRE_PACKED, &(fo_welcome){fo_world_game(world)});
    FO_ASSERT(fo_decoder_read(decoder, out.bytes, out.size) == FO_CLIENT_WELCOME);
    int left = TICKS;
    for (; left > 0 && step(world, twin); left--) {
        FO_ASSERT(!twin || true_hash(twin) == true_hash(world));
        fo_feeds_publish(feeds, world, false);
        fo_buffer_clear(&out);
        FO_ASSERT(fo_follower_write(follower, -1, &out));
        FO_ASSERT(fo_decoder_read(decoder, out.bytes, out.size) == FO_CLIENT_FRAME);
    }
    if (left == 0) {
        fuzz_check_world(world);
    }
    fo_buffer_free(&out);
    fo_decoder_destroy(decoder);
    fo_follower_destroy(follower);
    fo_feeds_destroy(feeds);
}

void fuzz_game(fo_game_def def) {
    fo_error error;
    def.listener = fuzz_listener();
    fo_game *game = fo_game_compile(&def, false, &error);
    if (!game) {
        FO_ASSERT(error.code == FO_BAD_GAME);
        return;
    }
    fo_game_def carried = {0};
    carried.sources = fo_game_sources(game, &carried.source_count);
    fo_game *copy = fo_game_compile(&carried, true, &error);
    require(copy, &error);
    fo_world *world = fo_world_create(&(fo_world_def){game}, &error);
    fo_world *twin = fo_world_create(&(fo_world_def){copy, .portable = true}, &error);
    FO_ASSERT(!world == !twin);
    if (world) {
        fuzz_play(world, twin);
    }
    fo_world_destroy(twin);
    fo_world_destroy(world);
    fo_game_destroy(copy);
    fo_game_destroy(game);
}
