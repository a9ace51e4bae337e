// The engine's measurements. Each is a ratio of two times, taken in turn within one run, since a
// machine's speed drifts; and the fastest of several rounds counts, since noise only ever adds.
#include "tools/bench/bench.h"

#include "proto/timeline.h"
#include "sim/base/list.h"
#include "sim/model/fields.h"
#include "tools/bench/by_hand.h"
#include "tools/cli/cli.h"
#include "tools/play/job_pool.h"

#include <math.h>
#include <string.h>
#include <uv.h>

typedef enum task { PLAY, RECORD, BY_HAND, TAKE_KEYFRAME, RESTORE_KEYFRAME, COPY_STATE } task;

typedef struct side {
    task task;
    fo_workload *workload;
    size_t size, threads;
    bool portable;
} side;

typedef struct measure {
    const char *name, *meaning;
    int64_t ticks; // Or copies.
    side tried, against;
} measure;

#define MOTHS(task, size, ...) \
    { task, fo_moths, size, __VA_ARGS__ }
#define ARCHERS(task, size, threads) \
    { task, fo_skirmish, size, threads }

static const measure measures[] = {
    {"by_hand", "10,000 moths, against C written by hand", 600, MOTHS(PLAY, 10000, 1),
     MOTHS(BY_HAND, 10000, 1)},
    {"portable", "the same with portable kernels", 600, MOTHS(PLAY, 10000, 1, true),
     MOTHS(BY_HAND, 10000, 1)},
    {"fight", "a skirmish of 2,000, against C written by hand", 600, ARCHERS(PLAY, 2000, 1),
     ARCHERS(BY_HAND, 2000, 1)},
    {"fight_small", "the same with 40", 1800, ARCHERS(PLAY, 40, 1), ARCHERS(BY_HAND, 40, 1)},
    {"fight_threads", "a skirmish of 20,000, two threads against one", 90, ARCHERS(PLAY, 20000, 2),
     ARCHERS(PLAY, 20000, 1)},
    {"threads", "100,000 moths, two threads against one", 120, MOTHS(PLAY, 100000, 2),
     MOTHS(PLAY, 100000, 1)},
    {"threads_small", "the same with 1,000", 3000, MOTHS(PLAY, 1000, 2), MOTHS(PLAY, 1000, 1)},
    {"scaling", "a skirmish of 20,000 against one of 2,000", 90, ARCHERS(PLAY, 20000, 1),
     ARCHERS(PLAY, 2000, 1)},
    {"recording", "10,000 moths, recorded against not", 600, MOTHS(RECORD, 10000, 1),
     MOTHS(PLAY, 10000, 1)},
    {"keyframe_take", "taking a keyframe of 10,000 moths, against memcpy", 500,
     MOTHS(TAKE_KEYFRAME, 10000, 1), MOTHS(COPY_STATE, 10000, 1)},
    {"keyframe_restore", "restoring it, against memcpy", 500, MOTHS(RESTORE_KEYFRAME, 10000, 1),
     MOTHS(COPY_STATE, 10000, 1)},
};

// One side of a measure, as it runs.
typedef struct trial {
    side side;
    int64_t ticks;
    fo_game *game;
    fo_job_pool *pool;
    double best;
    int64_t sum; // Of the creatures' coordinates, to show that both sides did the same work.
} trial;

double fo_seconds(void) {
    return (double)uv_hrtime() / 1e9;
}

static bool discard(void *context, const void *bytes, size_t size) {
    (void)context;
    (void)bytes;
    (void)size;
    return true;
}

static int64_t sum_of_creatures(const fo_world *world) {
    fo_state state = fo_world_state(world);
    int64_t sum = 0;
    for (const fo_table *table = state.tables; table < state.tables + state.table_count; table++) {
        bool are_creatures = strcmp(table->name, "moth") == 0 ||
                             strcmp(table->name, "north") == 0 || strcmp(table->name, "south") == 0;
        for (size_t row = 0; are_creatures && row < table->row_count; row++) {
            sum += llabs(table->columns[FO_POSITION][row]) +
                   llabs(table->columns[FO_POSITION + 1][row]);
        }
    }
    return sum;
}

// Each of these gives the seconds that it took, or a negative after filling `error`.

static double time_play(trial *t, fo_timeline *timeline, fo_error *error) {
    double start = fo_seconds();
    if (t->side.task == RECORD) {
        fo_timeline_record(timeline, (fo_sink){discard, NULL});
    }
    for (int64_t tick = 0; tick < t->ticks; tick++) {
        if (!fo_timeline_step(timeline, NULL, 0, error)) {
            return -1;
        }
    }
    double seconds = fo_seconds() - start;
    t->sum = sum_of_creatures(fo_timeline_world(timeline));
    return seconds;
}

static double time_copies(const trial *t, fo_world *world, fo_error *error) {
    fo_snapshot *keyframe = fo_snapshot_take(world, NULL);
    size_t size = keyframe ? fo_snapshot_size(keyframe) : 1;
    char *volatile copy = malloc(size); // Volatile, so that no copy is optimised away.
    bool ok = keyframe && copy;
    double start = fo_seconds();
    for (int64_t i = 0; ok && i < t->ticks; i++) {
        if (t->side.task == TAKE_KEYFRAME) {
            keyframe = fo_snapshot_take(world, keyframe);
            ok = keyframe;
        } else if (t->side.task == RESTORE_KEYFRAME) {
            ok = fo_world_roll_back(world, keyframe, NULL);
        } else {
            memcpy(copy, keyframe, size);
        }
    }
    double seconds = fo_seconds() - start;
    free(copy);
    fo_snapshot_destroy(keyframe);
    return ok || fo_fail_memory(error) ? seconds : -1;
}

static double time_once(trial *t, fo_error *error) {
    if (t->side.task == BY_HAND) {
        fo_fail_memory(error);
        fo_by_hand *play = t->side.workload == fo_moths ? fo_moths_by_hand : fo_skirmish_by_hand;
        return play(t->side.size, t->ticks, &t->sum);
    }
    fo_timeline_def def = {.start.world = {.game = t->game, .portable = t->side.portable},
                           .is_bare = true};
    fo_job_pool_serve(t->pool, &def.start.world);
    fo_timeline *timeline = fo_timeline_create(&def, error);
    double seconds = !timeline                ? -1
                     : t->side.task <= RECORD ? time_play(t, timeline, error)
                                              : time_copies(t, fo_timeline_world(timeline), error);
    fo_timeline_destroy(timeline);
    return seconds;
}

static bool prepare(trial *t, fo_error *error) {
    fo_buffer text = {0};
    t->side.workload(&text, t->side.size);
    t->pool = fo_job_pool_create(t->side.threads);
    t->best = INFINITY;
    fo_source source = {"workload.yaml", text.bytes, text.size};
    if (text.failed || !t->pool) {
        fo_fail_memory(error);
    } else {
        t->game = fo_game_create(&(fo_game_def){.sources = &source, .source_count = 1}, error);
    }
    fo_buffer_free(&text);
    return t->game;
}

static bool take_measure(const measure *m, uint64_t rounds, double *ratio, fo_error *error) {
    trial trials[2] = {{m->tried, m->ticks}, {m->against, m->ticks}};
    bool ok = prepare(&trials[0], error) && prepare(&trials[1], error);
    for (uint64_t turn = 0; ok && turn < 2 * rounds; turn++) {
        double seconds = time_once(&trials[turn % 2], error);
        trials[turn % 2].best = fmin(trials[turn % 2].best, seconds);
        ok = seconds >= 0;
    }
    if (ok && m->tried.size == m->against.size && trials[0].sum != trials[1].sum) {
        ok = fo_fail(error, FO_DIVERGED, "%s: the two sides did not end in the same places",
                     m->name);
    }
    *ratio = ok ? trials[0].best / trials[1].best : 0;
    for (size_t i = 0; i < 2; i++) {
        fo_game_destroy(trials[i].game);
        fo_job_pool_destroy(trials[i].pool);
    }
    return ok;
}

int fo_run_benchmarks(const fo_args *args) {
    const char *filter = fo_flag_text(args, "filter");
    size_t taken = 0;
    for (const measure *m = measures; m < measures + FO_COUNT(measures); m++) {
        double ratio;
        fo_error error;
        if (filter && !strstr(m->name, filter)) {
            continue;
        }
        if (!take_measure(m, fo_flag_whole(args, "rounds"), &ratio, &error)) {
            return fo_complain(NULL, &error);
        }
        if (fo_flag_given(args, "json")) {
            fo_print(stdout, "{\"measure\": \"%s\", \"time_ratio\": %.3f}\n", m->name, ratio);
        } else {
            fo_print(stdout, "%-17s %6.2f times the time   %s\n", m->name, ratio, m->meaning);
        }
        (void)fflush(stdout);
        taken++;
    }
    return taken ? FO_EXIT_FINE : fo_misuse(args, "no measure has \"%s\" in its name", filter);
}
