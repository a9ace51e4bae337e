// Where a game's ticks go. The clock is read whenever a phase or a batch begins, and the time since
// the last reading goes to whichever was running.
#include "tools/bench/bench.h"

#include "sim/base/list.h"
#include "sim/trace.h"
#include "tools/cli/cli.h"
#include "tools/play/session.h"

#include <inttypes.h>
#include <string.h>

// A phase, a machine or a state. The engine's texts last, so their addresses tell accounts apart.
typedef struct account {
    const char *phase, *machine, *state;
    double seconds;
    uint64_t runs; // Scripts run, counting each entity.
} account;

typedef struct profile {
    FO_LIST(account) accounts;
    account running;
    double since;
    bool is_out_of_memory;
} profile;

static void credit(profile *p, account entry) {
    FO_EACH (known, p->accounts) {
        if (known->phase == entry.phase && known->machine == entry.machine &&
            known->state == entry.state) {
            known->seconds += entry.seconds;
            known->runs += entry.runs;
            return;
        }
    }
    p->is_out_of_memory |= !FO_PUSH(p->accounts, entry);
}

static void take_note(void *context, const fo_note *note) {
    profile *p = context;
    if (note->type != FO_NOTE_PHASE && note->type != FO_NOTE_BATCH) {
        return;
    }
    account done = p->running;
    done.seconds = fo_seconds() - p->since;
    if (done.state) {
        credit(p, done);
        credit(p, (account){done.phase, done.machine, NULL, done.seconds, done.runs});
    }
    if (done.phase) {
        credit(p, (account){done.phase, NULL, NULL, done.seconds});
    }
    p->running = note->type == FO_NOTE_PHASE
                     ? (account){note->text}
                     : (account){done.phase, note->machine, note->state, .runs = note->count};
    p->since = fo_seconds(); // Again, to leave out the bookkeeping.
}

static int costliest_first(const void *left, const void *right) {
    const account *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

typedef struct totals {
    double seconds, ticks;
} totals;

static void print_line(const account *line, totals all) {
    int indent = (line->machine != NULL) * 2 + (line->state != NULL) * 2;
    const char *name = line->state ? line->state : line->machine ? line->machine : line->phase;
    fo_paint(stdout, indent ? FO_PLAIN : FO_BOLD, "%*s%-*s %5.1f%% %10.2f", indent, "", 32 - indent,
             name, 100 * line->seconds / all.seconds, line->seconds * 1e6 / all.ticks);
    if (line->runs) {
        fo_print(stdout, " %12.1f", (double)line->runs / all.ticks);
    }
    fo_print(stdout, "\n");
}

static bool is_just_under(const account *line, const account *parent) {
    if (!parent) {
        return !line->machine;
    }
    return !parent->state && line->phase == parent->phase &&
           (parent->machine ? line->machine == parent->machine && line->state
                            : line->machine && !line->state);
}

static void print_under(const profile *p, const account *parent, totals all) {
    FO_EACH (line, p->accounts) {
        if (is_just_under(line, parent)) {
            print_line(line, all);
            print_under(p, line, all);
        }
    }
}

static void print_profile(profile *p, const fo_game *game, int64_t ticks) {
    totals all = {0, (double)ticks};
    FO_EACH (line, p->accounts) {
        all.seconds += line->machine ? 0 : line->seconds;
    }
    qsort(p->accounts.items, p->accounts.count, sizeof *p->accounts.items, costliest_first);
    fo_print(stdout,
             "%" PRId64 " ticks at %.2f us each, which is %.3f%% of one core at %u a second\n\n",
             ticks, all.seconds * 1e6 / all.ticks,
             100 * all.seconds / all.ticks * fo_game_tick_rate(game), fo_game_tick_rate(game));
    fo_paint(stdout, FO_DIM, "%-32s %6s %10s %12s\n", "phase, machine, state", "share", "us a tick",
             "runs a tick");
    print_under(p, NULL, all);
}

static int profile_session(fo_session *session) {
    fo_world *world = fo_timeline_world(session->timeline);
    int64_t first = fo_world_tick(world);
    profile p = {0};
    fo_error error;
    bool ok = true;
    fo_world_observe(world, (fo_observer){take_note, &p, FO_NONE});
    while (ok && fo_world_tick(world) < session->last_tick) {
        size_t count;
        const fo_input *inputs = fo_session_inputs(session, &count);
        ok = fo_timeline_step(session->timeline, inputs, count, &error);
    }
    if (p.is_out_of_memory) {
        ok = fo_fail_memory(&error);
    } else if (p.accounts.count) {
        print_profile(&p, fo_world_game(world), fo_world_tick(world) - first);
    }
    FO_FREE(p.accounts);
    return ok ? FO_EXIT_FINE : fo_complain(NULL, &error);
}

int fo_run_profile(const fo_args *args) {
    fo_session session = {0};
    int status = fo_session_open(&session, args, (fo_world_def){0});
    if (status == FO_EXIT_FINE) {
        status = profile_session(&session);
    }
    fo_session_close(&session);
    return status;
}
