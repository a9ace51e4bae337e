// State that a save leaves out shows as a difference one tick after loading. So each tick is played
// twice: by the world that has run straight through, and by one just made from its saved state.
#include "proto/file/columns.h"
#include "proto/plugins.h"
#include "tools/cli/cli.h"
#include "tools/explore/bots.h"
#include "tools/play/print.h"
#include "tools/play/session.h"

#include <inttypes.h>
#include <string.h>

enum {
    TICKS_BETWEEN_FILES = 100, // A whole file holds the game too, which is slow to compile.
    TICKS_BETWEEN_HABITS = 120,
};

typedef struct tester {
    fo_session session;
    fo_world *straight;
    fo_bot bots[FO_MAX_BOTS];
    size_t bot_count;
    fo_random random;
    fo_moves inputs; // Of this tick.
    fo_buffer saved, again;
    fo_snapshot *snapshot;
} tester;

static bool choose_inputs(tester *t, int64_t ticks_done, fo_error *error) {
    size_t count;
    const fo_input *logged = fo_session_inputs(&t->session, &count);
    t->inputs.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = FO_PUSH(t->inputs, logged[i]);
    }
    for (size_t i = 0; ok && i < t->bot_count; i++) {
        if (ticks_done % TICKS_BETWEEN_HABITS == 0) {
            t->bots[i] = fo_make_bot(&t->random, (int64_t)i + 1);
        }
        ok = fo_move_bot(&t->bots[i], t->straight, &t->random, &t->inputs);
    }
    return ok || fo_fail_memory(error);
}

static bool check_same(const tester *t, const fo_world *copy, const char *when, fo_error *error) {
    if (fo_world_hash(copy) == fo_world_hash(t->straight)) {
        return true;
    }
    fo_buffer change = {0};
    bool is_named = fo_add_first_change(&change, t->straight, copy);
    fo_fail(error, FO_DIVERGED, "at tick %" PRId64 ", %s: %s", fo_world_tick(t->straight), when,
            is_named ? change.bytes : "the hashes differ");
    fo_buffer_free(&change);
    return false;
}

static bool write_saved(const fo_world *world, bool as_file, fo_buffer *out, fo_error *error) {
    fo_buffer_clear(out);
    if (as_file) {
        return fo_save_write(world, out, error);
    }
    fo_writer writer = fo_msgpack_writer(out);
    fo_state state = fo_world_state(world);
    fo_write_columns(&writer, &state);
    return !out->failed || fo_fail_memory(error);
}

// The copy runs the portable kernels, so that they are checked against the fast ones as well.
static bool save_and_load(tester *t, bool as_file, fo_loaded *copy, fo_error *error) {
    if (!write_saved(t->straight, as_file, &t->saved, error)) {
        return false;
    }
    fo_load_def def = {.file = {t->saved.bytes, t->saved.size},
                       .world = fo_with_plugins((fo_world_def){.portable = true})};
    if (as_file) {
        fo_load(&def, copy, error);
    } else {
        def.world.game = fo_world_game(t->straight);
        copy->world = fo_read_columns(def.file, &def.world, error);
    }
    int64_t tick = fo_world_tick(t->straight);
    if (!copy->world) {
        return fo_fail(error, FO_DIVERGED, "at tick %" PRId64 ", the save does not load: %s", tick,
                       error->message);
    }
    return check_same(t, copy->world, "straight after loading", error) &&
           write_saved(copy->world, as_file, &t->again, error) &&
           ((t->again.size == t->saved.size &&
             memcmp(t->again.bytes, t->saved.bytes, t->saved.size) == 0) ||
            fo_fail(error, FO_DIVERGED, "at tick %" PRId64 ", saving again gives other bytes",
                    tick));
}

static bool step_copy(tester *t, fo_world *copy, const char *when, fo_error *error) {
    if (!fo_world_step(copy, t->inputs.items, t->inputs.count, error)) {
        return fo_fail(error, FO_DIVERGED, "%s, only the copy fails: %s", when, error->message);
    }
    return check_same(t, copy, when, error);
}

static bool test_tick(tester *t, int64_t ticks_done, fo_error *error) {
    fo_loaded copy = {0};
    bool ok = choose_inputs(t, ticks_done, error) &&
              save_and_load(t, ticks_done % TICKS_BETWEEN_FILES == 0, &copy, error);
    if (ok) {
        t->snapshot = fo_snapshot_take(copy.world, t->snapshot);
        ok = t->snapshot || fo_fail_memory(error);
    }
    ok = ok && fo_timeline_step(t->session.timeline, t->inputs.items, t->inputs.count, error) &&
         step_copy(t, copy.world, "one tick after loading", error) &&
         fo_world_roll_back(copy.world, t->snapshot, error) &&
         step_copy(t, copy.world, "one tick after a rewind", error);
    fo_loaded_free(&copy);
    return ok;
}

static int test(tester *t, const fo_args *args) {
    t->straight = fo_timeline_world(t->session.timeline);
    bool wants_bots = fo_flag_given(args, "bots") || !fo_flag_given(args, "inputs");
    t->bot_count = wants_bots ? (size_t)fo_flag_whole(args, "bots") : 0;
    t->random.seed = fo_world_state(t->straight).seed;

    int64_t count = t->session.last_tick - fo_world_tick(t->straight);
    fo_progress bar = {.label = "testing", .total = (uint64_t)count};
    fo_error error;
    bool ok = true;
    for (int64_t done = 0; ok && done < count; done++) {
        fo_progress_update(&bar, (uint64_t)done);
        ok = test_tick(t, done, &error);
    }
    fo_progress_clear(&bar);
    if (!ok) {
        return fo_complain(NULL, &error);
    }
    fo_print(stdout, "%" PRId64 " tick%s saved, loaded and rewound, with no difference\n", count,
             fo_plural((uint64_t)count));
    return FO_EXIT_FINE;
}

static int run(const fo_args *args) {
    tester t = {0};
    int status = fo_session_open(&t.session, args, (fo_world_def){0});
    if (status == FO_EXIT_FINE) {
        status = test(&t, args);
    }
    fo_snapshot_destroy(t.snapshot);
    fo_buffer_free(&t.saved);
    fo_buffer_free(&t.again);
    FO_FREE(t.inputs);
    fo_session_close(&t.session);
    return status;
}

const fo_command fo_command_synctest = {
    .name = "synctest",
    .operands = {"[GAME]"},
    .help = "Save, load, rewind and compare on every tick of a game.",
    .flags = FO_FLAGS(
        {"ticks", FO_FLAG_TIME, "N", "How many ticks, or how long.", .fallback = "20s"},
        FO_SESSION_FLAGS,
        {"bots", FO_FLAG_WHOLE, "N", "How many bots may join; with --inputs, none unless given.",
         .fallback = "2", .most = FO_MAX_BOTS}),
    .run = run,
};
