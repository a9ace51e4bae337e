// Playing a scenario, once for each seed.
#include "tools/cli/values.h"
#include "tools/scenario/plot.h"

#include <inttypes.h>
#include <string.h>

static bool is_awaited(const fo_plot *plot, const fo_error *stop) {
    FO_EACH (each, plot->expectations) {
        if (each->what.type == FO_STOPS && strstr(stop->message, each->what.name)) {
            return stop->code == FO_LIMIT || stop->code == FO_INVARIANT;
        }
    }
    return false;
}

// A tick that passed a limit left no world to ask, so only the stop itself is judged.
static bool judge(fo_plot *plot, int64_t tick, const fo_error *stop, fo_error *error) {
    FO_EACH (each, plot->expectations) {
        bool can_judge = !stop || stop->code == FO_INVARIANT || each->what.type == FO_STOPS;
        if (can_judge && !fo_judge_tick(plot, each, tick, stop || tick == plot->last_tick,
                                        stop ? stop->message : NULL, error)) {
            return false;
        }
    }
    return !plot->census.has_failed || fo_fail_memory(error);
}

static bool judge_stop(fo_plot *plot, int64_t tick, fo_error *error) {
    fo_error stop = *error;
    return is_awaited(plot, &stop) && judge(plot, tick, &stop, error);
}

// False if the run ends in a way that the scenario does not expect. `tick` is where it ended.
static bool run(fo_plot *plot, int64_t *tick, fo_error *error) {
    fo_world *world = fo_timeline_world(plot->timeline);
    fo_start_watch(plot, world);
    while (judge(plot, *tick, NULL, error)) {
        if (*tick == plot->last_tick) {
            return true;
        }
        ++*tick;
        if (!fo_give_orders(plot, world, error) || !fo_remember_values(plot, world, error)) {
            return false;
        }
        fo_watch_tick(plot);
        bool is_whole = fo_timeline_step(plot->timeline, plot->due.items, plot->due.count, error);
        if (is_whole || error->code == FO_INVARIANT) {
            fo_take_census(plot);
        }
        if (!is_whole) {
            return judge_stop(plot, *tick, error);
        }
    }
    return false;
}

static void explain_stop(fo_plot *plot, int64_t tick, const fo_error *stop) {
    fo_buffer *out = &plot->message;
    fo_buffer_format(out, "The run stopped at %s: ", fo_show_tick(plot->game, tick).text);
    if (stop->line) {
        fo_buffer_format(out, "%s:%" PRIu32 ": ", stop->file, stop->line);
    }
    fo_buffer_format(out, "%s\n", stop->message);
}

static bool play(fo_plot *plot, uint64_t seed, fo_buffer *recording) {
    fo_timeline_def def = {
        .start = {.file = {plot->save.bytes, plot->save.size},
                  .world = {.game = plot->game, .seed = seed}},
        .sink = recording ? fo_buffer_sink(recording) : (fo_sink){0},
        .is_bare = true,
    };
    fo_forget_values(plot);
    FO_EACH (each, plot->expectations) {
        each->tally = (fo_plot_tally){.wrong_tick = -1, .parts_tick = -1, .judged_to = -1};
        fo_buffer_clear(&each->parts);
    }
    fo_error error = {FO_OK};
    int64_t tick = plot->start_tick;
    plot->timeline = fo_timeline_create(&def, &error);
    bool has_ended_well =
        plot->timeline ? run(plot, &tick, &error) : judge_stop(plot, tick, &error);
    fo_timeline_destroy(plot->timeline);
    plot->timeline = NULL;
    if (!has_ended_well) {
        explain_stop(plot, tick, &error);
    }
    bool passes = has_ended_well, was_stopped = has_ended_well && error.code != FO_OK;
    FO_EACH (each, plot->expectations) {
        bool has_passed = fo_has_passed(each);
        each->seeds_passed += has_passed;
        if (!has_passed && !each->share && (has_ended_well || each->tally.wrong_tick >= 0)) {
            fo_explain_failure(plot, each);
            passes = false;
        }
    }
    if (!passes && was_stopped) {
        explain_stop(plot, tick, &error);
    }
    return passes;
}

bool fo_play_plot(fo_plot *plot, bool records) {
    for (uint64_t i = 0; i < plot->seed_count; i++) {
        fo_buffer *recording = i ? &plot->spare_recording : &plot->recording;
        fo_buffer_clear(recording);
        if (play(plot, plot->first_seed + i, records ? recording : NULL)) {
            continue;
        }
        if (plot->seed_count > 1) {
            fo_buffer_format(&plot->message, "That was with seed %" PRIu64 ".\n",
                             plot->first_seed + i);
        }
        fo_buffer failed = *recording;
        *recording = plot->recording;
        plot->recording = failed;
        return false;
    }
    bool passes = true;
    FO_EACH (each, plot->expectations) {
        passes &= !each->share || fo_judge_share(plot, each);
    }
    return passes;
}
