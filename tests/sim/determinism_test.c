// Each test plays random games twice, once plainly and once in a way that must change nothing.
// `build/random_game SEED CROWD` prints the game of a seed that fails.
#include "sim/trace.h"
#include "tests/support/dice.h"
#include "tests/support/play.h"
#include "tests/support/random_game.h"

#include <criterion/criterion.h>
#include <pthread.h>

#define MOST_THREADS 4

typedef struct trial {
    unsigned seeds, crowd, ticks;
    fo_world_def def; // For the second world. Its game and seed are filled in.
    bool explain;
    fo_world *(*before_tick)(fo_world *world, const fo_world_def *def);
} trial;

// Returns how many ticks the two played, which is fewer than asked if both pass a limit.
static unsigned compare_worlds(const trial *t, const fo_game *plain_game, fo_world_def def) {
    dice seed = {.seed = def.seed};
    fo_world *plain = play_world((fo_world_def){.game = plain_game, .seed = def.seed});
    fo_world *other = play_world(def);
    unsigned tick = 0;
    for (; tick < t->ticks; tick++) {
        other = t->before_tick ? t->before_tick(other, &def) : other;
        REQUIRE(fo_world_hash(plain) == fo_world_hash(other), seed, tick);
        fo_input inputs[RANDOM_INPUTS_MAX];
        size_t count = random_inputs(def.seed, tick + 1, inputs);
        fo_error error;
        bool stepped = fo_world_step(plain, inputs, count, &error);
        REQUIRE(stepped || error.code == FO_LIMIT, seed, tick);
        REQUIRE(fo_world_step(other, inputs, count, &error) == stepped, seed, tick);
        if (!stepped) {
            break;
        }
    }
    fo_world_destroy(plain);
    fo_world_destroy(other);
    return tick;
}

static void run_trial(trial t) {
    unsigned played = 0;
    for (unsigned seed = 0; seed < t.seeds; seed++) {
        fo_buffer text = {0};
        write_random_game(seed, t.crowd, &text);
        fo_game *plain = play_game(text.bytes, false), *other = play_game(text.bytes, t.explain);
        t.def.game = other;
        t.def.seed = seed;
        played += compare_worlds(&t, plain, t.def);
        fo_game_destroy(plain);
        fo_game_destroy(other);
        fo_buffer_free(&text);
    }
    cr_assert_gt(played, t.seeds * t.ticks / 2, "most games stopped early");
}

Test(determinism, portable_kernels_agree_with_the_fastest) {
    run_trial((trial){.seeds = 60, .crowd = 70, .ticks = 60, .def.portable = true});
}

typedef struct errand {
    fo_job *job;
    void *work;
    size_t worker;
} errand;

static void *run_errand(void *context) {
    const errand *e = context;
    e->job(e->work, e->worker);
    return NULL;
}

// The pool is only a count of its uses. The last worker starts first, to upset any hidden order.
static void run_on_threads(void *pool, fo_job *job, void *work, size_t count) {
    pthread_t threads[MOST_THREADS];
    errand errands[MOST_THREADS];
    FO_ASSERT(count <= MOST_THREADS);
    for (size_t i = 0; i < count; i++) {
        errands[i] = (errand){job, work, count - 1 - i};
        FO_ASSERT(pthread_create(&threads[i], NULL, run_errand, &errands[i]) == 0);
    }
    for (size_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    *(size_t *)pool += count > 1;
}

Test(determinism, two_to_four_threads_agree_with_one) {
    for (size_t threads = 2; threads <= MOST_THREADS; threads++) {
        size_t uses = 0;
        fo_world_def def = {.run_jobs = run_on_threads, .pool = &uses, .threads = threads};
        run_trial((trial){.seeds = 4, .crowd = 9000, .ticks = 8, .def = def});
        cr_assert_gt(uses, 0, "the crowd is too small to be shared out");
    }
}

static fo_world *restore(fo_world *world, const fo_world_def *def) {
    fo_state state = fo_world_state(world);
    fo_error error;
    fo_world *restored = fo_world_restore(def, &state, &error);
    if (!restored) {
        cr_assert_fail("seed %d, tick %d: %s", (int)state.seed, (int)state.tick, error.message);
    }
    fo_world_destroy(world);
    return restored;
}

Test(determinism, a_world_restored_on_every_tick_agrees_with_the_straight_run) {
    run_trial((trial){.seeds = 60, .crowd = 20, .ticks = 60, .before_tick = restore});
}

static fo_world *stray_and_roll_back(fo_world *world, const fo_world_def *def) {
    fo_snapshot *snapshot = fo_snapshot_take(world, NULL);
    fo_input inputs[RANDOM_INPUTS_MAX];
    size_t count = random_inputs(def->seed + 2, fo_world_tick(world) + 1, inputs);
    fo_error error;
    fo_world_step(world, inputs, count, &error);
    FO_ASSERT(snapshot && fo_world_roll_back(world, snapshot, &error));
    fo_snapshot_destroy(snapshot);
    return world;
}

Test(determinism, a_tick_that_was_rolled_back_leaves_no_trace) {
    run_trial((trial){.seeds = 30, .crowd = 20, .ticks = 60, .before_tick = stray_and_roll_back});
}

static void ignore_note(void *context, const fo_note *note) {
    (void)context;
    (void)note;
}

static fo_world *watch(fo_world *world, const fo_world_def *def) {
    (void)def;
    fo_world_observe(world, (fo_observer){.note = ignore_note, .entity = FO_EVERYONE});
    return world;
}

Test(determinism, a_watched_and_explained_world_agrees_with_a_plain_one) {
    run_trial(
        (trial){.seeds = 30, .crowd = 20, .ticks = 60, .explain = true, .before_tick = watch});
}
