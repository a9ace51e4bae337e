#include "tools/play/playback.h"

#include "tools/cli/cli.h"
#include "tools/play/playback_inside.h"
#include "tools/play/print.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_FIELDS_NAMED = 10 };

void fo_playback_problem(fo_playback *p, fo_verdict verdict, const fo_error *error) {
    fo_buffer *out = &p->result->problem;
    fo_buffer_text(out, out->size ? "\n" : "");
    if (error->file[0] && error->line) {
        fo_buffer_format(out, "%s:%" PRIu32 ":%" PRIu32 ": ", error->file, error->line,
                         error->column);
    } else if (error->file[0] && strcmp(error->file, p->archive.path) != 0) {
        fo_buffer_format(out, "%s: ", error->file);
    }
    fo_buffer_format(out, "%s%s", error->message, fo_advice_on(error));
    p->result->verdict = FO_MAX(p->result->verdict, verdict);
}

void fo_playback_error(fo_playback *p, const fo_error *error) {
    p->result->invariants_hold &= error->code != FO_INVARIANT && error->code != FO_LIMIT;
    fo_playback_problem(p, fo_exit_status(error->code) == FO_EXIT_FINDING ? FO_FAILED : FO_BROKEN,
                        error);
}

static void hear_loss(void *context, const fo_error *problem) {
    if (problem->code != FO_OK) {
        fo_playback_error(context, problem);
    }
}

// Getting ready ----------------------------------------------------------------------------------

static bool needs_every_tick(const fo_playback_def *def) {
    return def->world.game || def->until || def->record || def->prints_trace ||
           def->prints_transitions;
}

static bool find_stretch(fo_playback *p, fo_error *error) {
    const fo_playback_def *def = p->def;
    p->start = FO_FIRST_TICK;
    p->end = INT64_MAX;
    if ((def->from && !fo_archive_tick(&p->archive, def->from, &p->start, error)) ||
        (def->to && !fo_archive_tick(&p->archive, def->to, &p->end, error))) {
        return false;
    }
    if (p->start > p->end) {
        return fo_fail(error, FO_BAD_INPUT, "--from is tick %" PRId64 ", which is after --to",
                       p->start);
    }
    // One file of many may be shorter than the rest, and one that was cut short says so already.
    if (def->to && (!def->is_alone || p->info->ends_early)) {
        p->end = FO_MIN(p->end, p->info->last_tick);
    }
    if (def->to && (p->end < p->info->first_tick || p->end > p->info->last_tick)) {
        return fo_fail(error, FO_BAD_INPUT,
                       "there is no tick %" PRId64 ": the recording runs from %" PRId64
                       " to %" PRId64,
                       p->end, p->info->first_tick, p->info->last_tick);
    }
    if (def->to && !def->from && !needs_every_tick(def)) {
        p->start = p->end;
    }
    return true;
}

bool fo_playback_begin(fo_playback *p, fo_error *error) {
    const fo_playback_def *def = p->def;
    fo_replay_def playing = {
        .recording = p->archive.recording,
        .world = def->world,
        .abandoned = !def->from && !def->to && !needs_every_tick(def),
        .listener = {hear_loss, p},
    };
    fo_replay_destroy(p->replay);
    p->replay = fo_replay_create(&playing, p->start, error);
    p->has_whole_tick = p->replay;
    return p->replay;
}

static bool load_recorded(const fo_playback *p, int64_t tick, fo_loaded *loaded, fo_error *error) {
    fo_replay_def def = {.recording = p->archive.recording};
    fo_replay *replay = fo_replay_create(&def, FO_MIN(tick, p->info->last_tick), error);
    *loaded = replay ? fo_replay_take(replay) : (fo_loaded){0};
    return replay;
}

// Each tick --------------------------------------------------------------------------------------

// Looks for the entity to follow, until there is one.
static bool find_entity(fo_playback *p, fo_error *error) {
    if (!fo_ask_who(&p->who, fo_playback_world(p), fo_replay_game_epoch(p->replay), &p->entity,
                    error)) {
        return false;
    }
    if (p->entity && p->def->prints_transitions) {
        fo_replay_observe(p->replay, fo_watch_transitions(&p->transitions, p->entity));
    }
    return true;
}

static bool print_tick(fo_playback *p, fo_error *error) {
    const fo_playback_def *def = p->def;
    if (def->entity && !p->entity) {
        return true;
    }
    size_t table, row;
    p->has_seen_entity |= fo_world_find(fo_playback_world(p), p->entity, &table, &row);
    return (!def->prints_trace || fo_print_state_json(fo_playback_world(p), p->entity, error)) &&
           (!def->prints_transitions ||
            fo_print_transitions(&p->transitions, fo_playback_world(p), def->prints_json, error));
}

static void explain_change(fo_playback *p) {
    p->result->first_change = fo_replay_first_change(p->replay);
    fo_loaded recorded;
    if (load_recorded(p, p->result->first_change, &recorded, NULL)) {
        fo_add_first_change(&p->change, recorded.world, fo_playback_world(p));
    }
    fo_loaded_free(&recorded);
}

static bool inspect_tick(fo_playback *p, fo_error *error) {
    const fo_playback_def *def = p->def;
    p->result->last_tick = fo_world_tick(fo_playback_world(p));
    if (fo_playback_is_trial(p) && p->result->first_change < 0 &&
        fo_replay_first_change(p->replay) >= 0) {
        explain_change(p);
    }
    return (!fo_playback_is_trial(p) ||
            fo_track_outcome(&p->result->outcomes, fo_playback_world(p), error)) &&
           (!def->until ||
            fo_ask_condition(&p->condition, fo_playback_world(p), fo_replay_game_epoch(p->replay),
                             &p->condition_holds, error)) &&
           (!def->entity || p->entity || find_entity(p, error)) && print_tick(p, error);
}

static bool has_more(const fo_playback *p) {
    int64_t tick = p->result->last_tick;
    if (p->condition_holds || tick >= p->end) {
        return false;
    }
    bool tries_unfinished =
        p->info->hit_limit || (p->info->has_unfinished_tick && p->def->tries_unfinished);
    return !fo_replay_is_over(p->replay) || (tries_unfinished && tick == p->info->last_tick);
}

static bool was_played_past(const fo_playback *p, int64_t tick) {
    for (size_t i = 0; !fo_playback_is_trial(p) && i < p->info->mark_count; i++) {
        const fo_mark *mark = &p->info->marks[i];
        if (mark->type == FO_MARK_FAILURE && mark->tick == tick && !fo_replay_is_over(p->replay)) {
            return true;
        }
    }
    return false;
}

// A recording holds states only in its keyframes, so the next of those is where fields can be
// named.
static void explain_divergence(fo_playback *p) {
    fo_buffer *out = &p->result->problem;
    fo_world *computed, *recorded;
    fo_error error;
    if (!fo_replay_next_keyframe(p->replay, &computed, &recorded, &error)) {
        fo_buffer_format(out, "\nthe fields cannot be named: %s", error.message);
        return;
    }
    fo_buffer_format(out, "\nat the next keyframe, tick %" PRId64, fo_world_tick(recorded));
    if (fo_world_hash(computed) == fo_world_hash(recorded)) {
        fo_buffer_text(out, ", the state is the recorded one again");
    } else {
        fo_buffer_text(out, ":");
        fo_add_changes(out, recorded, computed, MOST_FIELDS_NAMED);
    }
    fo_world_destroy(computed);
    fo_world_destroy(recorded);
}

// Plays one tick. False if the playback must stop.
static bool step(fo_playback *p) {
    fo_error error;
    bool ok = fo_replay_step(p->replay, &error);
    if (ok && fo_world_tick(fo_playback_world(p)) > p->end) {
        ok = fo_fail(&error, FO_BAD_FILE,
                     "there is no tick %" PRId64 ": the recording has a gap after tick %" PRId64,
                     p->end, p->result->last_tick);
    }
    if (!ok && error.code == FO_INVARIANT && was_played_past(p, p->result->last_tick + 1)) {
        // Whoever made the recording saw this, and rewound or played on.
        fo_buffer_format(&p->result->warnings, "%s; play went on\n", error.message);
        ok = true;
    }
    if (!ok) {
        p->has_whole_tick = error.code == FO_INVARIANT || error.code == FO_DIVERGED;
        if (error.code == FO_DIVERGED) {
            p->result->first_change = fo_replay_first_change(p->replay);
        }
        // An input that an edited game refuses is a change in the game, not a fault in the file.
        if (fo_playback_is_trial(p) && error.code == FO_BAD_INPUT) {
            fo_playback_problem(p, FO_FAILED, &error);
        } else {
            fo_playback_error(p, &error);
        }
        if (error.code == FO_DIVERGED && !fo_playback_is_trial(p)) {
            explain_divergence(p);
        }
    }
    if (p->has_whole_tick && !inspect_tick(p, &error)) {
        fo_playback_error(p, &error);
        ok = false;
    }
    return ok;
}

static void play(fo_playback *p) {
    const fo_playback_def *def = p->def;
    if (def->record || def->rewrites) {
        fo_replay_record(p->replay, fo_buffer_sink(&p->new_recording));
    }
    if (def->prints_transitions && !def->entity) {
        fo_replay_observe(p->replay, fo_watch_transitions(&p->transitions, FO_NONE));
    }
    bool prints = def->prints_trace || def->prints_transitions;
    bool writes = def->save || def->record;
    fo_progress bar = {.label = "replaying", .total = (uint64_t)FO_MIN(p->end, p->info->last_tick)};
    while (has_more(p) && step(p) && !(prints && !writes && fo_output_failed())) {
        if (def->is_alone && !prints) {
            fo_progress_update(&bar, (uint64_t)p->result->last_tick);
        }
    }
    fo_progress_clear(&bar);
    fo_replay_record(p->replay, (fo_sink){0});
}

// The whole ---------------------------------------------------------------------------------------

static void hear_flaw(void *context, const fo_error *flaw) {
    fo_playback *p = context;
    p->result->is_whole = false;
    if (p->def->is_strict) {
        fo_playback_problem(p, FO_FAILED, flaw);
    } else {
        fo_buffer_format(&p->result->warnings, "%s\n", flaw->message);
    }
}

static void check_file(fo_playback *p) {
    p->result->is_whole = true;
    fo_recording_warn(p->archive.recording, (fo_listener){hear_flaw, p});
    if (p->info->has_unfinished_tick && !p->info->hit_limit && !p->def->tries_unfinished) {
        fo_buffer_format(&p->result->warnings,
                         "tick %" PRId64 " began and never ended; --unfinished tries it\n",
                         p->info->last_tick + 1);
    }
    for (size_t i = 0; i < p->info->mark_count; i++) {
        const fo_mark *mark = &p->info->marks[i];
        if (mark->type == FO_MARK_GAP && !mark->is_abandoned && !mark->is_damage) {
            fo_error gap;
            fo_fail(&gap, FO_OK, "there is a gap before tick %" PRId64, mark->tick);
            hear_flaw(p, &gap);
        }
    }
}

static bool play_back(fo_playback *p, const char *path, fo_error *error) {
    if (!fo_archive_open(&p->archive, path, false, error)) {
        return false;
    }
    p->info = fo_recording_about(p->archive.recording);
    check_file(p);
    if (!find_stretch(p, error) || !fo_playback_begin(p, error) || !inspect_tick(p, error)) {
        return false;
    }
    play(p);
    return p->result->verdict == FO_BROKEN || fo_playback_conclude(p, error);
}

void fo_play_back(const char *path, const fo_playback_def *def, fo_playback_result *result) {
    uint64_t began = fo_milliseconds();
    *result = (fo_playback_result){.last_tick = -1, .first_change = -1, .invariants_hold = true};
    fo_playback p = {.def = def,
                     .result = result,
                     .condition = {"--until", def->until},
                     .who = {"--entity", def->entity}};
    fo_error error;
    if (!play_back(&p, path, &error) && !(error.code == FO_LOST && result->problem.size)) {
        fo_playback_error(&p, &error);
    }
    fo_flag_script_free(&p.condition);
    fo_flag_script_free(&p.who);
    fo_replay_destroy(p.replay);
    fo_archive_close(&p.archive);
    fo_transitions_free(&p.transitions);
    fo_buffer_free(&p.change);
    fo_buffer_free(&p.new_recording);
    result->milliseconds = fo_milliseconds() - began;
}

void fo_playback_result_free(fo_playback_result *result) {
    fo_buffer_free(&result->summary);
    fo_buffer_free(&result->problem);
    fo_buffer_free(&result->warnings);
    FO_FREE(result->outcomes);
    FO_FREE(result->recorded_outcomes);
}
