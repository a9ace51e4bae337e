#include "tools/explore/shrink.h"

#include "proto/plugins.h"
#include "tools/cli/progress.h"

#include <stdio.h>
#include <string.h>

enum {
    SLACK = 600, // How many ticks later a failure may come, if it then takes fewer inputs.
    FEW_MOVES = 16,
};

typedef struct shrinker {
    fo_finding *best;
    fo_world *world;
    fo_snapshot *start;
    int64_t start_tick, budget;
    fo_moves trial;
    fo_progress bar;
    fo_error *error;
    bool has_failed;
} shrinker;

const char *fo_failure_name(const fo_game *game, const fo_error *error) {
    static const char *const limits[] = {"entities", "effects", "loops"};
    bool is_limit = error->code == FO_LIMIT;
    for (size_t i = 0; i < (is_limit ? FO_COUNT(limits) : game->invariants.count); i++) {
        const char *name = is_limit ? limits[i] : game->invariants.items[i].name;
        char words[sizeof error->message];
        (void)snprintf(words, sizeof words, is_limit ? "(limits.%s)" : "invariant \"%s\" failed",
                       name);
        if (strstr(error->message, words)) {
            return name;
        }
    }
    return "failure";
}

fo_world *fo_open_start(const fo_load_def *start, fo_error *error) {
    fo_loaded loaded;
    if (!start->file.size) {
        return fo_create_world_with_plugins(&start->world, error);
    }
    return fo_load(start, &loaded, error) ? loaded.world : NULL;
}

// Takes the moves stamped `tick` from the front of what is left.
static const fo_input *take_moves(const fo_moves *moves, size_t *next, int64_t tick,
                                  size_t *count) {
    size_t first = *next;
    while (*next < moves->count && moves->items[*next].tick == tick) {
        ++*next;
    }
    *count = *next - first;
    return *count ? &moves->items[first] : NULL;
}

bool fo_fails_alike(const fo_finding *finding, const fo_error *error) {
    const fo_game *game = finding->start.world.game;
    return error->code == finding->error.code &&
           strcmp(fo_failure_name(game, error), fo_failure_name(game, &finding->error)) == 0;
}

// Plays the trial, which becomes the best if it fails alike by `last`.
static bool attempt(shrinker *work, int64_t last) {
    if (work->has_failed || work->budget <= 0) {
        return false;
    }
    work->has_failed = !fo_world_roll_back(work->world, work->start, work->error);
    if (work->bar.total) {
        fo_progress_update(&work->bar, work->bar.total - (uint64_t)work->budget);
    }
    size_t next = 0, count;
    for (int64_t tick = work->start_tick + 1; !work->has_failed && tick <= last; tick++) {
        const fo_input *moves = take_moves(&work->trial, &next, tick, &count);
        fo_error error;
        work->budget--;
        if (fo_world_step(work->world, moves, count, &error)) {
            continue;
        }
        if (!fo_fails_alike(work->best, &error)) {
            return false;
        }
        fo_moves spare = work->best->moves;
        work->best->moves = work->trial;
        work->best->moves.count = next;
        work->best->tick = tick;
        work->best->error = error;
        work->trial = spare;
        return true;
    }
    return false;
}

// Copies the best moves into the trial. Those from `first` up to `end` are left out, and those
// after them come `sooner` by so many ticks.
static void prepare(shrinker *work, size_t first, size_t end, int64_t sooner) {
    const fo_moves *moves = &work->best->moves;
    work->trial.count = 0;
    for (size_t i = 0; i < moves->count; i++) {
        if (i < first || i >= end) {
            work->trial.items[work->trial.count] = moves->items[i];
            work->trial.items[work->trial.count++].tick -= i >= end ? sooner : 0;
        }
    }
}

// Tries without the moves, and with the time that they took cut out too.
static bool try_without(shrinker *work, size_t first, size_t end) {
    const fo_moves *moves = &work->best->moves;
    int64_t span = end < moves->count ? moves->items[end].tick - moves->items[first].tick : 0;
    prepare(work, first, end, span);
    if (span && attempt(work, work->best->tick)) {
        return true;
    }
    prepare(work, first, end, 0);
    return attempt(work, work->best->tick + SLACK);
}

static bool drop_moves(shrinker *work) {
    const fo_moves *moves = &work->best->moves;
    size_t before = moves->count;
    for (size_t size = moves->count; size > 0; size = size > 4 ? size / 2 : size - 1) {
        for (size_t first = 0; first < moves->count;) {
            first += try_without(work, first, FO_MIN(first + size, moves->count)) ? 0 : size;
        }
    }
    return moves->count < before;
}

// Drops every use of one input at once, which the halving of drop_moves would be slow to find.
static void drop_inputs(shrinker *work) {
    FO_EACH (input, work->best->start.world.game->inputs) {
        work->trial.count = 0;
        FO_EACH (move, work->best->moves) {
            if (move->name != input->name) {
                work->trial.items[work->trial.count++] = *move;
            }
        }
        if (work->trial.count < work->best->moves.count) {
            attempt(work, work->best->tick + SLACK);
        }
    }
}

static bool close_gaps(shrinker *work) {
    const fo_moves *moves = &work->best->moves;
    int64_t before = work->best->tick;
    for (size_t i = 0; i < moves->count; i++) {
        int64_t earliest = i ? moves->items[i - 1].tick : work->start_tick + 1;
        for (int64_t sooner = moves->items[i].tick - earliest; sooner > 0 && i < moves->count;) {
            prepare(work, i, i, sooner);
            bool is_better = attempt(work, work->best->tick) && i < moves->count;
            sooner = is_better ? FO_MIN(sooner, moves->items[i].tick - earliest) : sooner / 2;
        }
    }
    return work->best->tick < before;
}

// Drops an input and delays the rest, since waiting may do what that input did.
static bool trade_for_time(shrinker *work) {
    const fo_moves *moves = &work->best->moves;
    size_t before = moves->count;
    for (size_t i = 0; moves->count <= FEW_MOVES && i + 1 < moves->count; i++) {
        for (int64_t later = 1; later < SLACK && i + 1 < moves->count; later += 1 + later / 4) {
            prepare(work, i, i + 1, -later);
            if (attempt(work, work->best->tick + SLACK)) {
                break;
            }
        }
    }
    return moves->count < before;
}

// Takes the value and the vector off each signal that fails as well without them.
static void simplify_signals(shrinker *work) {
    for (size_t i = 0; i < work->best->moves.count; i++) {
        prepare(work, 0, 0, 0);
        fo_input *move = &work->trial.items[i];
        if (move->type == FO_SIGNAL) {
            *move = (fo_input){FO_SIGNAL, move->tick, move->player, .name = move->name,
                               .text = move->text};
            attempt(work, work->best->tick);
        }
    }
}

bool fo_shrink(fo_finding *finding, int64_t budget, bool shows_progress, fo_error *error) {
    shrinker work = {finding, fo_open_start(&finding->start, error), .budget = budget,
                     .error = error};
    if (!work.world) {
        return false;
    }
    work.bar = (fo_progress){.label = "shrinking", .total = shows_progress ? (uint64_t)budget : 0};
    work.start_tick = fo_world_tick(work.world);
    work.start = fo_snapshot_take(work.world, NULL);
    if (work.start && FO_RESERVE(work.trial, finding->moves.count)) {
        drop_inputs(&work);
        for (bool is_smaller = true; is_smaller;) {
            is_smaller = drop_moves(&work);
            is_smaller |= close_gaps(&work);
            is_smaller = is_smaller || trade_for_time(&work);
        }
        simplify_signals(&work);
    } else {
        work.has_failed = !fo_fail_memory(error);
    }
    finding->is_smallest = work.budget > 0;
    fo_progress_clear(&work.bar);
    FO_FREE(work.trial);
    fo_snapshot_destroy(work.start);
    fo_world_destroy(work.world);
    return !work.has_failed;
}

bool fo_record_finding(const fo_finding *finding, fo_buffer *recording, fo_error *error) {
    fo_timeline_def def = {
        .start = finding->start, .sink = fo_buffer_sink(recording), .is_bare = true};
    fo_timeline *timeline = fo_timeline_create(&def, error);
    if (!timeline) {
        return false;
    }
    size_t next = 0, count;
    bool goes_on = true;
    for (int64_t tick = fo_timeline_about(timeline).tick + 1; goes_on; tick++) {
        FO_ASSERT(tick <= finding->tick); // Or the world is not a function of its inputs.
        const fo_input *moves = take_moves(&finding->moves, &next, tick, &count);
        goes_on = fo_timeline_step(timeline, moves, count, error);
    }
    fo_timeline_destroy(timeline);
    return fo_fails_alike(finding, error);
}
