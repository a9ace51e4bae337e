// After a recording has been played: its verdict, and the files and state that were asked for.

#include "tools/cli/files.h"
#include "tools/play/outputs.h"
#include "tools/play/playback_inside.h"
#include "tools/play/print.h"

#include <inttypes.h>

// A tick that stopped half way leaves no world to print or save, so this plays to the one before.
static bool restore_last_whole_tick(fo_playback *p, fo_error *error) {
    if (!fo_playback_is_trial(p)) {
        p->start = p->result->last_tick;
    }
    bool ok = fo_playback_begin(p, error);
    while (ok && fo_world_tick(fo_playback_world(p)) < p->result->last_tick) {
        ok = fo_replay_step(p->replay, error);
    }
    return ok;
}

static bool find_recorded_outcomes(fo_playback *p, fo_error *error) {
    fo_playback_result *result = p->result;
    bool is_unchanged = result->first_change < 0 && result->verdict == FO_PASSED;
    if (!is_unchanged) {
        return fo_recorded_outcomes(p->archive.recording, p->start,
                                    p->condition_holds ? result->last_tick : p->end,
                                    &result->recorded_outcomes, error);
    }
    FO_EACH (change, result->outcomes) {
        if (!FO_PUSH(result->recorded_outcomes, *change)) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

static void judge_trial(fo_playback *p) {
    fo_playback_result *result = p->result;
    fo_error error;
    if (!find_recorded_outcomes(p, &error)) {
        fo_playback_error(p, &error);
        return;
    }
    result->recorded_outcome = fo_last_outcome(&result->recorded_outcomes);
    bool is_same = fo_check_outcomes(&result->recorded_outcomes, &result->outcomes, &error);
    if (result->first_change < 0) {
        fo_buffer_text(&result->summary, "; no tick changes");
    } else {
        fo_buffer_format(&result->summary, "; first change at tick %" PRId64 "%s%s",
                         result->first_change, p->change.size ? ": " : "",
                         p->change.size ? p->change.bytes : "");
    }
    fo_buffer_format(&result->summary, "; outcome %s; invariants %s", is_same ? "holds" : "changes",
                     result->invariants_hold ? "hold" : "fail");
    if (!is_same && p->def->judge <= FO_JUDGE_OUTCOME) {
        fo_playback_error(p, &error);
    }
    if (result->first_change >= 0 && p->def->judge == FO_JUDGE_HASHES) {
        fo_fail(&error, FO_DIVERGED, "the hashes differ from tick %" PRId64 " on",
                result->first_change);
        fo_playback_error(p, &error);
    }
}

static void judge_condition(fo_playback *p) {
    if (p->condition_holds) {
        fo_buffer_format(&p->result->summary, "; `%s` holds", p->def->until);
    } else if (p->result->verdict == FO_PASSED) {
        fo_error error;
        fo_fail(&error, FO_OK, "`%s` holds on no tick", p->def->until);
        fo_playback_problem(p, FO_FAILED, &error);
    }
}

// Whatever is judged, a recording is not replaced by one that holds less than it does.
static bool may_rewrite(fo_playback *p) {
    fo_playback_result *result = p->result;
    bool loses_win = fo_count_wins(&result->outcomes) < fo_count_wins(&result->recorded_outcomes);
    if (loses_win || p->info->is_damaged) {
        fo_buffer_format(&result->warnings,
                         "it is not recorded anew, since %s; --record writes another file\n",
                         loses_win ? "that would lose a win" : "it is damaged");
    }
    return !loses_win && !p->info->is_damaged;
}

static bool give_results(fo_playback *p, fo_error *error) {
    const fo_playback_def *def = p->def;
    fo_playback_result *result = p->result;
    if (def->rewrites && result->verdict == FO_PASSED && result->first_change >= 0 &&
        may_rewrite(p)) {
        result->is_rewritten = fo_write_buffer(p->archive.path, &p->new_recording, error);
        if (!result->is_rewritten) {
            return false;
        }
        fo_buffer_text(&result->summary, "; recorded anew");
    }
    if (def->record && !fo_write_buffer(def->record, &p->new_recording, error)) {
        return false;
    }
    if (fo_is_same_file(def->save, def->record)) { // Paths compare only once it exists.
        return fo_fail(error, FO_BAD_INPUT, "--save and --record name the same file");
    }
    return (!def->save || fo_write_save(def->save, fo_playback_world(p), error)) &&
           (!def->prints_json || def->prints_transitions ||
            fo_print_state_json(fo_playback_world(p), p->entity, error));
}

bool fo_playback_conclude(fo_playback *p, fo_error *error) {
    if (!p->has_whole_tick && !restore_last_whole_tick(p, error)) {
        return false;
    }
    p->result->outcome = fo_outcome_of(fo_playback_world(p));
    fo_add_summary(&p->result->summary, fo_playback_world(p));
    if (p->def->entity && !p->has_seen_entity) {
        return fo_fail(error, FO_BAD_INPUT, "--entity %.100s is no entity on any tick played",
                       p->def->entity);
    }
    if (p->def->until) {
        judge_condition(p);
    }
    if (fo_playback_is_trial(p)) {
        judge_trial(p);
    }
    return p->result->verdict == FO_BROKEN || give_results(p, error);
}
