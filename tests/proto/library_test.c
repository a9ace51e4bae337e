// libfoliot, through its public header alone.
#include <foliot.h>

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Ids: 1 and 3 are carts, 2 is a post, and 4 is the first player's hero.
static const char yard[] =
    "tick_rate: 10\n"
    "inputs: {move: vec}\n"
    "player: {kind: hero, at: [0, 0]}\n"
    "shared: {score: 7}\n"
    "functions:\n"
    "  blend(way, share, flip): {host_version: 2, takes: [vec, number, bool], gives: vec}\n"
    "machines:\n"
    "  hero: {states: {alive: {tick: velocity = input.move * 10}}}\n"
    "  cart:\n"
    "    vars: {goal: [0, 0]}\n"
    "    states:\n"
    "      rolling: {tick: 'if position.x > 0 { goal = blend(position, ticks, ticks > 1) }'}\n"
    "kinds: {hero: {machines: [hero], health: 5}, cart: {machines: [cart]}, post: {}}\n"
    "entities:\n"
    "  - {kind: cart, at: [3, 4]}\n"
    "  - {kind: post, at: [0, 0]}\n"
    "  - {kind: cart, at: [-1, 0]}\n";

static fo_value blend(void *calls, const fo_value *arguments) {
    cr_assert(arguments[0].type == FO_VEC && arguments[2].type == FO_BOOL);
    cr_assert_eq(arguments[FO_MAX_HOST_ARGUMENTS - 1].cell, 0);
    ++*(unsigned *)calls;
    fo_number share = arguments[2].cell ? -arguments[1].cell : arguments[1].cell;
    fo_vec way = arguments[0].vec;
    return (fo_value){FO_VEC, .vec = {{fo_multiply(way.x, share), fo_multiply(way.y, share)}}};
}

static fo_value wild(void *context, const fo_value *arguments) {
    (void)context;
    (void)arguments;
    return (fo_value){FO_NAME, .vec = {{INT64_MAX, INT64_MIN, 5}}};
}

typedef struct bytes {
    char *data;
    size_t size;
} bytes;

static bool append(void *context, const void *data, size_t size) {
    bytes *all = context;
    char *larger = realloc(all->data, all->size + size + 1);
    cr_assert(larger);
    memcpy(larger + all->size, data, size);
    *all = (bytes){larger, all->size + size};
    larger[all->size] = '\0';
    return true;
}

static unsigned calls;
static const fo_host_function lent[] = {{"blend", 1, wild}, {"blend", 2, blend, &calls}};
static fo_game *game;
static fo_world_def def;
static fo_world *world;
static bytes file;
static fo_error error;

static void set_up(void) {
    game = fo_game_create(&(fo_game_def){&(fo_source){"yard.yaml", yard, strlen(yard)}, 1}, &error);
    cr_assert(game, "%u: %s", error.line, error.message);
    def = (fo_world_def){.game = game, .seed = 9, .functions = lent, .function_count = 2};
    world = fo_world_create(&def, &error);
    cr_assert(world);
}

static void tear_down(void) {
    fo_world_destroy(world);
    fo_game_destroy(game);
    free(file.data);
}

TestSuite(library, .init = set_up, .fini = tear_down);

static const fo_input joining[] = {
    {FO_JOIN, .player = 1, .name = "ann"},
    {FO_SET, .player = 1, .name = "move", .value = {FO_VEC, .vec = {{FO_ONE, 0}}}},
};

static void step(fo_world *stepped, unsigned ticks) {
    while (ticks-- > 0) {
        cr_assert(fo_world_step(stepped, NULL, 0, &error), "%s", error.message);
    }
}

static bool is_at(const fo_world *seen, fo_id entity, const char *path, int64_t x, int64_t y) {
    fo_value value;
    return fo_world_get(seen, entity, path, &value) && value.type == FO_VEC &&
           value.vec.x == x * FO_ONE && value.vec.y == y * FO_ONE && value.vec.z == 0;
}

Test(library, a_world_is_read_by_name) {
    cr_assert(fo_world_step(world, joining, 2, &error));
    step(world, 2);
    fo_id ids[4] = {0};
    cr_assert_eq(fo_world_entities(world, ids, 3), 4);
    cr_assert_eq(ids[0], 0);
    cr_assert_eq(fo_world_entities(world, ids, 4), 4);
    cr_assert(ids[0] == 1 && ids[1] == 2 && ids[2] == 3 && ids[3] == 4);
    cr_assert_eq(fo_world_player_entity(world, 1), 4);
    cr_assert_str_eq(fo_world_kind(world, 2), "post");
    cr_assert_str_eq(fo_world_get_name(world, 4, "states.hero"), "alive");
    cr_assert(is_at(world, 4, "position", 3, 0));
    fo_value value;
    cr_assert(fo_world_get(world, 4, "health", &value) && value.cell == 5 * FO_ONE);
    cr_assert(fo_world_get(world, FO_NONE, "shared.score", &value) && value.cell == 7 * FO_ONE);
    cr_assert(!fo_world_get(world, 4, "vars.goal", &value) &&
              !fo_world_get(world, 5, "id", &value));
    cr_assert(!fo_world_kind(world, 5) && !fo_world_kind(world, FO_NONE));
    cr_assert(!fo_world_get_name(world, 4, "position") && !fo_world_get_name(world, 0, "outcome"));
    cr_assert(fo_world_json(world, (fo_sink){append, &file}, &error));
    cr_assert(strstr(file.data, "\"tick\":3,") && file.data[file.size - 1] == '\n');
}

Test(library, a_host_function_is_called_only_for_those_who_reach_it) {
    step(world, 2);
    cr_assert(is_at(world, 1, "vars.goal", 3, 4));
    step(world, 1);
    cr_assert(is_at(world, 1, "vars.goal", -6, -8));
    cr_assert(is_at(world, 3, "vars.goal", 0, 0));
    cr_assert_eq(calls, 3);
}

Test(library, a_wild_result_is_brought_into_range) {
    def.functions = &(fo_host_function){"blend", 2, wild};
    def.function_count = 1;
    fo_world *other = fo_world_create(&def, &error);
    step(other, 1);
    cr_assert(is_at(other, 1, "vars.goal", INT32_MAX, -INT32_MAX));
    fo_world_destroy(other);
}

Test(library, another_version_of_a_function_is_refused_by_name) {
    def.function_count = 1;
    fo_world *other = fo_world_create(&def, &error);
    cr_assert(!fo_world_step(other, joining, 2, &error));
    cr_assert(error.code == FO_NO_FUNCTION && error.line == 6);
    cr_assert(strstr(error.message, "version 2 of the host function \"blend\""));
    cr_assert_eq(fo_world_hash(other), fo_world_hash(world));
    cr_assert(!fo_timeline_begin(&def, NULL, 0, (fo_sink){append, &file}, &error));
    cr_assert(error.code == FO_NO_FUNCTION && file.size == 0);
    fo_world_destroy(other);
}

static bool list_change(void *context, const fo_change *change) {
    char line[200];
    int size = snprintf(line, sizeof line, "%s %s %s;", change->path, change->a, change->b);
    return append(context, line, (size_t)size);
}

Test(library, a_save_brings_its_game_and_diffs_by_field) {
    step(world, 1);
    cr_assert(fo_world_save(world, (fo_sink){append, &file}, &error));
    def.game = NULL;
    fo_world *loaded = fo_world_load(&def, &(fo_file){file.data, file.size}, &error);
    cr_assert(loaded, "%s", error.message);
    cr_assert(fo_world_game(loaded) != game && fo_world_hash(loaded) == fo_world_hash(world));
    step(loaded, 1);
    file.size = 0;
    cr_assert(fo_world_diff(world, loaded, list_change, &file));
    cr_assert_str_eq(file.data, "tick 1 2;entities.1.vars.goal [0,0] [3,4];");
    fo_world_destroy(loaded);
}

Test(library, what_is_not_a_file_is_refused) {
    const fo_file files[] = {{NULL, 0}, {"junk", 4}};
    for (size_t i = 0; i < 2; i++) {
        cr_assert(!fo_world_load(&def, &files[i], &error) && error.code == FO_BAD_FILE);
        cr_assert(!fo_world_replay(&def, &files[i], NULL));
        cr_assert(!fo_timeline_begin(&def, &files[i], 0, (fo_sink){0}, NULL));
    }
    cr_assert(!fo_game_open("tests/no such game.yaml", &error) && error.code == FO_IO);
    cr_assert_str_eq(error.file, "tests/no such game.yaml");
    cr_assert(!fo_game_open("tests", &error) && error.code == FO_IO);
    cr_assert(!fo_game_builtin("dual", &error) && strstr(error.message, "drones, duel, "));
}

Test(library, a_game_from_disk_is_the_same_as_when_built_in) {
    fo_game *games[] = {fo_game_open("sim/games/demon.yaml", &error),
                        fo_game_builtin("demon", NULL)};
    fo_world *worlds[2];
    for (size_t i = 0; i < 2; i++) {
        cr_assert(games[i], "%s", error.message);
        worlds[i] = fo_world_create(&(fo_world_def){.game = games[i]}, &error);
        cr_assert(fo_world_step(worlds[i], joining, 1, &error));
        step(worlds[i], 50);
    }
    cr_assert_eq(fo_world_hash(worlds[0]), fo_world_hash(worlds[1]));
    for (size_t i = 0; i < 2; i++) {
        fo_world_destroy(worlds[i]);
        fo_game_destroy(games[i]);
    }
}

Test(library, a_snapshot_takes_back_an_input_but_not_to_another_game) {
    fo_snapshot *before = fo_snapshot_take(world, NULL);
    uint64_t hash = fo_world_hash(world);
    cr_assert(fo_world_step(world, joining, 2, &error));
    cr_assert(fo_world_roll_back(world, before, &error));
    cr_assert(fo_world_hash(world) == hash && fo_world_entities(world, NULL, 0) == 3);
    fo_game *duel = fo_game_builtin("duel", &error);
    fo_world *other = fo_world_create(&(fo_world_def){.game = duel}, &error);
    cr_assert(!fo_world_roll_back(other, before, &error) && error.code == FO_BAD_INPUT);
    fo_world_destroy(other);
    fo_game_destroy(duel);
    fo_snapshot_destroy(before);
}

static void hear_problem(void *context, const fo_error *problem) {
    *(fo_error *)context = *problem;
}

static fo_world *replay(size_t size, fo_error *heard) {
    return fo_world_replay(&def, &(fo_file){file.data, size, {hear_problem, heard}}, &error);
}

Test(library, a_recording_replays_with_the_same_functions_alone) {
    fo_timeline *timeline =
        fo_timeline_begin(&def, NULL, 1 << 20, (fo_sink){append, &file}, &error);
    for (size_t tick = 1; tick <= 8; tick++) {
        cr_assert(fo_timeline_step(timeline, joining, tick == 3 ? 2 : 0, &error));
    }
    cr_assert(!fo_timeline_rewind(timeline, 9, &error) && fo_timeline_rewind(timeline, 5, &error));
    cr_assert(fo_timeline_step(timeline, NULL, 0, &error));
    fo_timeline_destroy(timeline);

    fo_error heard = {0};
    fo_world *last = replay(file.size, &heard);
    cr_assert(last && fo_world_tick(last) == 6 && !heard.message[0], "%s", error.message);
    cr_assert(is_at(last, 4, "position", 4, 0) && is_at(last, 1, "vars.goal", -15, -20));
    fo_world_destroy(last);
    fo_world_destroy(replay(file.size - 1, &heard));
    cr_assert(heard.code == FO_OK && heard.message[0]);

    def.function_count = 1;
    cr_assert(!replay(file.size, &heard) && error.code == FO_NO_FUNCTION);
    def.functions = &(fo_host_function){"blend", 2, wild};
    cr_assert(!replay(file.size, &heard) && error.code == FO_DIVERGED);
}

Test(library, a_double_gives_the_nearest_number) {
    cr_assert_eq(fo_number_near(-1.5), -FO_ONE * 3 / 2);
    cr_assert_eq(fo_number_near(0x1p-17), 1);
    cr_assert(fo_number_near(1e30) == FO_NUMBER_MAX && fo_number_near(-INFINITY) == -FO_NUMBER_MAX);
    cr_assert_eq(fo_number_near(NAN), 0);
}
