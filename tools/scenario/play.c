// Playing a scenario once for each seed. Runs are spread over the threads, each of which has its
// own copy of the scenario, and their results are taken in the order of their seeds.
#include "tools/cli/values.h"
#include "tools/play/ordered_jobs.h"
#include "tools/scenario/scenario.h"

#include <inttypes.h>
#include <string.h>

typedef struct run {
    fo_scenario *scenario; // The copy that plays it.
    fo_buffer *recording;  // Optional.
    fo_timeline *timeline;
    int64_t tick;

    fo_run_result result;
    bool *passes; // For each expectation.
    fo_cell values[FO_MAX_MEASURES];
    bool counts_goals;
    fo_counts goals;
    fo_buffer message;
} run;

// One run ----------------------------------------------------------------------------------------

static bool is_expected(const fo_scenario *scenario, const fo_error *stop) {
    FO_EACH (each, scenario->expectations) {
        if (each->what.type == FO_STOPS && strstr(stop->message, each->what.name)) {
            return stop->code == FO_LIMIT || stop->code == FO_INVARIANT;
        }
    }
    return false;
}

// A tick that passed a limit left no world to ask, so only the stop itself is judged.
static bool judge(run *r, bool is_last, const fo_error *stop, fo_error *error) {
    fo_scenario *scenario = r->scenario;
    bool has_world = !stop || stop->code == FO_INVARIANT;
    FO_EACH (each, scenario->expectations) {
        if ((has_world || each->what.type == FO_STOPS) &&
            !fo_judge_tick(scenario, each, r->tick, is_last, stop ? stop->message : NULL, error)) {
            return false;
        }
    }
    if (is_last && has_world && r->timeline) {
        r->result.is_measured =
            fo_take_measures(scenario, fo_timeline_world(r->timeline), r->values, error);
        if (!r->result.is_measured) {
            return false;
        }
    }
    return !scenario->tracker.has_failed || fo_fail_memory(error);
}

static bool judge_stop(run *r, fo_error *error) {
    fo_error stop = *error;
    return is_expected(r->scenario, &stop) && judge(r, true, &stop, error);
}

static bool is_over(const run *r, fo_world *world, bool *is_last, fo_error *error) {
    const fo_scenario *scenario = r->scenario;
    fo_value has_come = {0};
    bool ok = !scenario->until || r->tick == scenario->start_tick ||
              fo_evaluate(scenario->until, world, &has_come, NULL, error);
    *is_last = has_come.cell || r->tick == scenario->last_tick;
    return ok;
}

// False if the run ends in a way that the scenario does not expect.
static bool play_ticks(run *r, fo_error *error) {
    fo_scenario *scenario = r->scenario;
    fo_world *world = fo_timeline_world(r->timeline);
    fo_start_tracking(scenario, world, r->counts_goals ? &r->goals : NULL);
    for (bool is_last; is_over(r, world, &is_last, error) && judge(r, is_last, NULL, error);) {
        if (is_last) {
            return true;
        }
        r->tick++;
        if (!fo_collect_due_inputs(scenario, world, error) ||
            !fo_remember_values(scenario, world, error)) {
            return false;
        }
        fo_track_next_tick(scenario);
        bool ok = fo_timeline_step(r->timeline, scenario->due.items, scenario->due.count, error);
        if (ok || error->code == FO_INVARIANT) {
            fo_track_entities(scenario);
        }
        if (!ok) {
            return judge_stop(r, error);
        }
    }
    return false;
}

static void explain_stop(run *r, const fo_error *stop) {
    fo_buffer *out = &r->message;
    fo_buffer_format(out, "The run stopped at %s: ", fo_show_tick(r->scenario->game, r->tick).text);
    if (stop->line) {
        fo_buffer_format(out, "%s:%" PRIu32 ": ", stop->file, stop->line);
    }
    fo_buffer_format(out, "%s\n", stop->message);
}

static void reach_verdict(run *r, bool has_ended_well, const fo_error *error) {
    if (!has_ended_well) {
        explain_stop(r, error);
    }
    r->result.has_passed = has_ended_well;
    for (size_t i = 0; i < r->scenario->expectations.count; i++) {
        const fo_expectation *each = &r->scenario->expectations.items[i];
        r->passes[i] = fo_has_passed(each);
        if (!r->passes[i] && !each->share && (has_ended_well || each->standing.wrong_tick >= 0)) {
            fo_explain_failure(&r->message, r->scenario, each);
            r->result.has_passed = false;
        }
    }
    if (!r->result.has_passed && has_ended_well && error->code != FO_OK) {
        explain_stop(r, error);
    }
}

static void play(run *r, uint64_t seed) {
    fo_scenario *scenario = r->scenario;
    fo_timeline_def def = {
        .start = {.file = {scenario->save.bytes, scenario->save.size},
                  .world = {.game = scenario->game, .seed = seed}},
        .sink = r->recording ? fo_buffer_sink(r->recording) : (fo_sink){0},
        .is_bare = true,
    };
    fo_forget_values(scenario);
    FO_EACH (each, scenario->expectations) {
        each->standing = (fo_standing){.wrong_tick = -1, .parts_tick = -1, .judged_to = -1};
        fo_buffer_clear(&each->parts);
    }
    fo_buffer_clear(&r->message);
    fo_counts_clear(&r->goals);
    r->result = (fo_run_result){seed};
    r->tick = scenario->start_tick;
    fo_error error = {FO_OK};
    r->timeline = fo_timeline_create(&def, &error);
    bool has_ended_well = r->timeline ? play_ticks(r, &error) : judge_stop(r, &error);
    fo_timeline_destroy(r->timeline);
    reach_verdict(r, has_ended_well, &error);
}

// All the runs -----------------------------------------------------------------------------------

typedef struct series {
    fo_scenario *scenario;
    run *slots;
    bool needs_every_run;
    uint64_t failure_count;
    uint64_t shown_seed; // The first that failed, or else the first.
} series;

static void play_seed(void *context, fo_ordered_job job) {
    series *all = context;
    run *r = &all->slots[job.slot];
    r->scenario = job.thread ? all->scenario->copies.items[job.thread - 1] : all->scenario;
    play(r, all->scenario->first_seed + job.index);
}

static bool keep_run(fo_scenario *scenario, const run *r) {
    fo_measurements *kept = &scenario->measurements;
    bool ok = true;
    for (size_t i = 0; ok && i < scenario->measures.count; i++) {
        ok = FO_PUSH(kept->values, r->values[i]);
    }
    return ok && FO_PUSH(kept->runs, r->result);
}

static bool take_run(void *context, size_t index, size_t slot) {
    (void)index;
    series *all = context;
    fo_scenario *scenario = all->scenario;
    const run *r = &all->slots[slot];
    for (size_t i = 0; i < scenario->expectations.count; i++) {
        scenario->expectations.items[i].seeds_passed += r->passes[i];
    }
    fo_counts_merge(&scenario->goals, &r->goals);
    scenario->message.failed |= r->message.failed || !keep_run(scenario, r);
    if (!r->result.has_passed && all->failure_count++ == 0) {
        all->shown_seed = r->result.seed;
        fo_buffer_add(&scenario->message, r->message.bytes, r->message.size);
    }
    return !scenario->message.failed && (!all->failure_count || all->needs_every_run);
}

static bool judge_series(const series *all) {
    fo_scenario *scenario = all->scenario;
    if (all->failure_count && scenario->seed_count > 1) {
        fo_buffer_format(&scenario->message, "That was with seed %" PRIu64 ".", all->shown_seed);
        if (all->needs_every_run) {
            fo_buffer_format(&scenario->message, " In all, %" PRIu64 " of %" PRIu64 " failed.",
                             all->failure_count, scenario->seed_count);
        }
        fo_buffer_text(&scenario->message, "\n");
    }
    if (all->failure_count || scenario->message.failed) {
        return false;
    }
    bool passes = true;
    FO_EACH (each, scenario->expectations) {
        passes &= !each->share || fo_judge_share(scenario, each);
    }
    return passes;
}

bool fo_play_scenario(fo_scenario *scenario, fo_play_options options) {
    for (size_t i = 1; i < FO_MIN(scenario->seed_count, fo_job_pool_size(options.pool)); i++) {
        fo_add_scenario_copy(scenario);
    }
    size_t slot_count = (size_t)FO_MIN(scenario->seed_count, fo_ordered_slot_count(options.pool));
    series all = {scenario, FO_NEW(scenario->arena, run, slot_count),
                  .needs_every_run = scenario->measures.count || fo_is_sweeping(&scenario->sweep),
                  .shown_seed = scenario->first_seed};
    for (size_t i = 0; i < slot_count; i++) {
        all.slots[i].passes = FO_NEW(scenario->arena, bool, scenario->expectations.count + 1);
        all.slots[i].counts_goals = options.counts_goals;
    }
    // Of many runs only one is recorded, and which is known only afterwards. It is played again.
    bool has_one_run = scenario->seed_count == 1;
    all.slots->recording = options.records && has_one_run ? &scenario->recording : NULL;
    fo_run_in_order(options.pool,
                    &(fo_ordered_jobs){(size_t)scenario->seed_count, play_seed, take_run, &all});
    if (options.records && !has_one_run) {
        all.slots->scenario = scenario;
        all.slots->recording = &scenario->recording;
        play(all.slots, all.shown_seed);
    }
    for (size_t i = 0; i < slot_count; i++) {
        fo_counts_free(&all.slots[i].goals);
        fo_buffer_free(&all.slots[i].message);
    }
    return judge_series(&all);
}
