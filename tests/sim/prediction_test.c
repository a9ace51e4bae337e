// A server and a predicting client, joined by a link of a fixed number of ticks each way.
#include "foliot/number.h"
#include "foliot/predictor.h"
#include "sim/predict/baseline.h"
#include "sim/visibility.h"
#include "tests/support/play.h"
#include "tests/support/random_game.h"

#include <criterion/criterion.h>
#include <string.h>

enum { PLAYER = 1, LAG = 5, MOST_TICKS = 128 };

// The hero runs at 2 units a tick. What follows this text adds the entities.
#define YARD                                                                                    \
    "format: 2\n"                                                                               \
    "constants: {run_speed: 120, vault_code: 4711}\n"                                           \
    "inputs: {run: {type: number, max: 1}, duck: bool, dash: signal}\n"                         \
    "player: {kind: hero, predict: true}\n"                                                     \
    "world: {gravity: [0, 600], solids: [{min: [-900, 60], max: [900, 70]}]}\n"                 \
    "machines:\n"                                                                               \
    "  hero:\n"                                                                                 \
    "    vars: {ducks: 0, foe: none}\n"                                                         \
    "    states:\n"                                                                             \
    "      up:\n"                                                                               \
    "        tick: |\n"                                                                         \
    "          velocity.x = input.run * run_speed\n"                                            \
    "          foe = nearest(enemy)\n"                                                          \
    "          if input.duck { ducks += 1 }\n"                                                  \
    "        transitions: [{signal: dash, do: position.x += signal.value}]\n"                   \
    "  bully:\n"                                                                                \
    "    initial: lurking\n"                                                                    \
    "    vars: {plan: 90210}\n"                                                                 \
    "    states:\n"                                                                             \
    "      lurking:\n"                                                                          \
    "        transitions:\n"                                                                    \
    "          - {after: 30t, when: vault_code > 0, do: 'push(first(hero), vec(600, 0))', to: " \
    "done}\n"                                                                                   \
    "      done: {}\n"                                                                          \
    "kinds:\n"                                                                                  \
    "  hero: {machines: [hero], size: [10, 10]}\n"                                              \
    "  bully: {machines: [bully], tags: [enemy], flying: true}\n"                               \
    "  ghost: {tags: [enemy], flying: true, seen_by: false}\n"                                  \
    "  raft: {solid: true, size: [100, 10], flying: true}\n"

typedef struct rig {
    fo_game *game;
    fo_world *server;
    fo_predictor *client;
    fo_buffer baselines[MOST_TICKS]; // By tick.
    fo_input arriving[MOST_TICKS];   // By tick; the tick is also the input's `seq`.
    int64_t ack;
    unsigned corrections;
} rig;

static fo_buffer baseline_of(fo_world *world, int64_t ack) {
    fo_buffer bytes = {0};
    fo_ids hidden = {0};
    cr_assert(fo_world_find_hidden(world, PLAYER, &hidden, NULL));
    fo_write_baseline(&bytes, world, PLAYER, ack, &hidden);
    FO_FREE(hidden);
    return bytes;
}

static fo_predictor *predictor_for(const fo_game *game) {
    fo_error error = {0};
    fo_source excerpt = fo_game_excerpt(game);
    fo_predictor *predictor = fo_predictor_create(excerpt.text, excerpt.size, &error);
    cr_assert(predictor, "%s", error.message);
    return predictor;
}

static rig open_rig(const char *text, uint64_t seed) {
    rig r = {play_game(text, false), .ack = -1};
    r.server = play_world((fo_world_def){r.game, seed});
    r.client = predictor_for(r.game);
    r.arriving[1] = (fo_input){FO_JOIN, .player = PLAYER, .name = "ann"};
    return r;
}

static void close_rig(rig *r) {
    for (size_t i = 0; i < MOST_TICKS; i++) {
        fo_buffer_free(&r->baselines[i]);
    }
    fo_predictor_destroy(r->client);
    fo_world_destroy(r->server);
    fo_game_destroy(r->game);
}

// The client hears of each tick LAG ticks late, and keeps LAG ticks ahead of the server.
static void run_until(rig *r, int64_t last) {
    for (int64_t tick = fo_world_tick(r->server) + 1; tick <= last; tick++) {
        const fo_input *input = &r->arriving[tick];
        cr_assert(fo_world_step(r->server, input, input->name != NULL, NULL));
        r->ack = input->name ? tick : r->ack;
        r->baselines[tick] = baseline_of(r->server, r->ack);
        if (tick > LAG) {
            const fo_buffer *heard = &r->baselines[tick - LAG];
            cr_assert(fo_predictor_confirm(r->client, heard->bytes, heard->size, NULL));
            r->corrections += fo_predictor_correction(r->client) > 0;
            do {
                cr_assert(
                    fo_predictor_advance(r->client, 1.0 / 60, fo_predictor_tick(r->client) + 1));
            } while (fo_predictor_tick(r->client) < (double)(tick + LAG));
        }
    }
}

// Gives the stamp. The server gets the input `late` ticks after that.
static int64_t run_right(rig *r, int64_t late) {
    int64_t arrival = (int64_t)fo_predictor_tick(r->client) + 1 + late;
    r->arriving[arrival] =
        (fo_input){FO_SET, .player = PLAYER, .name = "run", .value.cell = FO_ONE};
    return fo_predictor_set(r->client, arrival, "run", 1, 0, 0);
}

static double drawn_x(const rig *r) {
    return fo_predictor_position(r->client, 0, 0);
}

Test(prediction, a_press_shows_at_once_and_needs_no_correction) {
    rig r = open_rig(YARD, 1);
    run_until(&r, 20);
    cr_assert_eq(run_right(&r, 0), 20 + LAG + 1);
    cr_assert(fo_predictor_advance(r.client, 0.5 / 60, 20 + LAG + 0.5));
    cr_assert_float_eq(drawn_x(&r), 1, 1e-6); // Half a tick's run.
    cr_assert(fo_predictor_advance(r.client, 0.5 / 60, 20 + LAG + 1));
    run_until(&r, 60);
    cr_assert_eq(r.corrections, 0);
    cr_assert_float_eq(drawn_x(&r), 2 * (fo_predictor_tick(r.client) - 20 - LAG), 1e-6);
    cr_assert_float_eq(fo_predictor_number(r.client, "position", 1), 55, 1e-6); // It has landed.
    cr_assert_str_eq(fo_predictor_name(r.client, "states.hero"), "up");
    close_rig(&r);
}

Test(prediction, a_late_input_is_taken_when_the_server_took_it) {
    rig r = open_rig(YARD, 1);
    run_until(&r, 20);
    run_right(&r, 3);
    run_until(&r, 100);
    cr_assert_eq(r.corrections, 3);
    cr_assert_float_eq(drawn_x(&r), 2 * (100 - 20 - 3), 1e-3);
    close_rig(&r);
}

Test(prediction, a_blow_is_one_correction_that_is_smoothed_away_in_a_fifth_of_a_second) {
    rig r = open_rig(YARD "entities: [{kind: bully, at: [300, 0]}]", 1);
    while (!r.corrections) {
        run_until(&r, fo_world_tick(r.server) + 1);
    }
    cr_assert_float_eq(fo_predictor_correction(r.client), 10, 1e-3); // 600 a second, for one tick.
    cr_assert(drawn_x(&r) > 0 && drawn_x(&r) < 5);
    run_until(&r, fo_world_tick(r.server) + 11);
    cr_assert_float_eq(drawn_x(&r), 10, 0.1);
    cr_assert_eq(r.corrections, 1);
    close_rig(&r);
}

Test(prediction, a_rider_is_carried_by_a_solid_that_keeps_its_velocity) {
    rig r = open_rig(YARD "entities: [{kind: raft, at: [0, 10], velocity: [0, -60]}]", 1);
    run_until(&r, 60);
    cr_assert_eq(r.corrections, 0);
    cr_assert_float_eq(fo_predictor_number(r.client, "position", 1), -(60 + LAG), 1e-3);
    cr_assert_eq(fo_predictor_entity(r.client, 1), 1); // The raft is drawn under it.
    cr_assert_float_eq(fo_predictor_position(r.client, 1, 1), 10 - (60 + LAG), 1e-3);
    cr_assert_eq(fo_predictor_entity(r.client, 2), 0);
    close_rig(&r);
}

Test(prediction, a_signal_and_a_press_shorter_than_a_tick_both_count) {
    rig r = open_rig(YARD, 1);
    run_until(&r, 20);
    fo_predictor_set(r.client, 30, "duck", true, 0, 0);
    fo_predictor_set(r.client, 31, "duck", false, 0, 0);
    fo_predictor_signal(r.client, 32, "dash", NULL, 40, 0, 0, 0);
    fo_predictor_signal(r.client, 33, "no_such_input", NULL, 40, 0, 0, 0);
    cr_assert(fo_predictor_advance(r.client, 4.0 / 60, 20 + LAG + 4));
    cr_assert_float_eq(fo_predictor_number(r.client, "vars.ducks", 0), 1, 1e-6);
    cr_assert_float_eq(drawn_x(&r), 40, 1e-6);
    close_rig(&r);
}

Test(prediction, it_waits_a_second_ahead_of_a_silent_server) {
    rig r = open_rig(YARD, 1);
    run_until(&r, 20);
    cr_assert(fo_predictor_advance(r.client, 1e9, 1e12));
    cr_assert_float_eq(fo_predictor_tick(r.client), 20 - LAG + 60, 1e-6);
    close_rig(&r);
}

static bool has_text(fo_source source, const char *text) {
    for (size_t i = 0; i + strlen(text) <= source.size; i++) {
        if (memcmp(source.text + i, text, strlen(text)) == 0) {
            return true;
        }
    }
    return false;
}

Test(prediction, the_excerpt_has_the_players_rules_and_nobody_elses) {
    fo_game *game = play_game(YARD "entities: [{kind: bully, at: [31337, 0]}]", false);
    cr_assert(has_text(fo_game_excerpt(game), "input.run * run_speed"));
    const char *secrets[] = {"vault_code", "4711", "plan", "90210", "push(", "31337", "seen_by"};
    for (size_t i = 0; i < FO_COUNT(secrets); i++) {
        cr_assert_not(has_text(fo_game_excerpt(game), secrets[i]), "%s", secrets[i]);
    }
    fo_game_destroy(game);
}

static bool have_same_baselines(const char *first, const char *second, uint64_t second_seed) {
    rig a = open_rig(first, 1), b = open_rig(second, second_seed);
    run_until(&a, 10);
    run_until(&b, 10);
    const fo_buffer *one = &a.baselines[10], *other = &b.baselines[10];
    bool is_same = one->size == other->size && memcmp(one->bytes, other->bytes, one->size) == 0;
    close_rig(&a);
    close_rig(&b);
    return is_same;
}

Test(prediction, a_baseline_does_not_depend_on_the_seed_a_private_var_or_a_hidden_entity) {
    const char *usual = YARD "entities: [{kind: bully, at: [300, 0]}, {kind: ghost, at: [9, 0]}]";
    cr_assert(have_same_baselines(usual, usual, 2));
    cr_assert(have_same_baselines(
        usual, YARD "entities: [{kind: bully, at: [300, 0], vars: {plan: 1}}, {kind: ghost}]", 1));
    cr_assert_not(have_same_baselines(
        usual, YARD "entities: [{kind: bully, at: [301, 0]}, {kind: ghost, at: [9, 0]}]", 1));
}

Test(prediction, a_player_without_an_entity_is_told_of_no_hidden_one) {
    fo_game *game = play_game(
        "{format: 2, player: {kind: hero, predict: true}, shared: {spy: none}, public: [spy],"
        " machines: {spy: {states: {s: {enter: shared.spy = self}}},"
        "            hero: {states: {s: {tick: 'if shared.spy == none { despawn() }'}}}},"
        " kinds: {hero: {machines: [hero]}, spy: {machines: [spy], seen_by: false}},"
        " entities: [{kind: spy}]}",
        false);
    fo_world *world = play_world((fo_world_def){game});
    cr_assert(fo_world_step(world, &(fo_input){FO_JOIN, .player = PLAYER, .name = "ann"}, 1, NULL));
    fo_value spy;
    cr_assert(fo_world_get(world, FO_NONE, "shared.spy", &spy) && spy.cell == 1);
    fo_buffer bytes = baseline_of(world, -1);
    fo_game *excerpt =
        fo_game_from_excerpt(fo_game_excerpt(game).text, fo_game_excerpt(game).size, NULL);
    fo_baseline baseline;
    cr_assert(fo_read_baseline(excerpt, bytes.bytes, bytes.size, &baseline, NULL));
    cr_assert_eq(fo_world_entities(baseline.world, NULL, 0), 0);
    cr_assert(fo_world_get(baseline.world, FO_NONE, "shared.spy", &spy) && spy.cell == FO_NONE);
    fo_world_destroy(baseline.world);
    fo_game_destroy(excerpt);
    fo_buffer_free(&bytes);
    fo_world_destroy(world);
    fo_game_destroy(game);
}

Test(prediction, bytes_that_are_cut_short_are_refused) {
    rig r = open_rig(YARD, 1);
    run_until(&r, 10);
    fo_source excerpt = fo_game_excerpt(r.game);
    for (size_t size = 0; size < excerpt.size; size += 7) {
        cr_assert_null(fo_predictor_create(excerpt.text, size, NULL));
    }
    fo_error error;
    cr_assert_not(
        fo_predictor_confirm(r.client, r.baselines[10].bytes, r.baselines[10].size - 1, &error));
    cr_assert_eq(error.code, FO_BAD_FILE);
    cr_assert_not(fo_predictor_advance(r.client, 0, 10));
    close_rig(&r);
}

Test(prediction, a_player_that_uses_a_host_function_is_refused_by_name) {
    const char text[] =
        "{format: 2, player: {kind: hero, predict: true}, kinds: {hero: {machines: [m]}},"
        " functions: {wind(t): {host_version: 1, takes: [number], gives: number}},"
        " machines: {m: {states: {s: {tick: velocity.x = wind(1)}}}}}";
    fo_error error;
    cr_assert_null(
        fo_game_create(&(fo_game_def){&(fo_source){"a.yaml", text, sizeof text - 1}, 1}, &error));
    cr_assert(strstr(error.message, "host function \"wind\""), "%s", error.message);
}

// Whatever a world holds, its baseline must be a state that the client's excerpt can have.
static void confirm_each_tick(const fo_game *game, uint64_t seed, bool is_random, int64_t ticks) {
    fo_world *world = fo_world_create(&(fo_world_def){game, seed}, NULL);
    fo_predictor *client = predictor_for(game);
    for (int64_t tick = 1; world && tick <= ticks; tick++) {
        fo_input inputs[RANDOM_INPUTS_MAX] = {{FO_JOIN, .player = PLAYER, .name = "ann"},
                                              {FO_JOIN, .player = 2, .name = "bo"}};
        size_t count = tick == 1 ? 2 : is_random ? random_inputs(seed, tick, inputs) : 0;
        if (!fo_world_step(world, inputs, count, NULL)) {
            break;
        }
        fo_buffer bytes = baseline_of(world, -1);
        fo_error error;
        cr_assert(fo_predictor_confirm(client, bytes.bytes, bytes.size, &error),
                  "%s, seed %d, tick %d: %s", fo_game_name(game), (int)seed, (int)tick,
                  error.message);
        fo_buffer_free(&bytes);
    }
    fo_predictor_destroy(client);
    fo_world_destroy(world);
}

Test(prediction, every_built_in_game_can_be_predicted) {
    char names[512];
    fo_list_builtin_games(names, sizeof names);
    for (char *name = strtok(names, ", "); name; name = strtok(NULL, ", ")) {
        fo_game *game = fo_game_builtin(name, NULL);
        confirm_each_tick(game, 1, false, 900);
        fo_game_destroy(game);
    }
}

Test(prediction, so_can_random_games) {
    for (uint64_t seed = 1; seed < 120; seed += 2) {
        fo_buffer text = {0}, predicted = {0};
        write_random_game(seed, 3, &text);
        const char *player = strstr(text.bytes, "\nplayer: {") + strlen("\nplayer: {");
        fo_buffer_format(&predicted, "%.*spredict: true, %s", (int)(player - text.bytes),
                         text.bytes, player);
        fo_game *game = play_game(predicted.bytes, false);
        confirm_each_tick(game, seed, true, 30);
        fo_game_destroy(game);
        fo_buffer_free(&text);
        fo_buffer_free(&predicted);
    }
}
