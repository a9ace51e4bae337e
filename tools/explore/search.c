// The search: pick a camp, go on an outing from it, and make a camp wherever something is new.
#include "foliot/number.h"
#include "tools/cli/progress.h"
#include "tools/explore/explore.h"

#include <string.h>

enum { SHORTEST_OUTING = 20, LONGEST_OUTING = 1280, MAX_CAMPS = 1 << 16, DOOMING_FAILURES = 4 };

#define NO_CAMP SIZE_MAX

// A world worth returning to, and the way there from an earlier one.
typedef struct camp {
    size_t world, parent;
    fo_moves moves;
    fo_snapshot *snapshot; // NULL once it has been given up for its memory.
    fo_news news;
    fo_number harm; // Done to others on the way here.
    uint64_t visits, failures;
} camp;

typedef struct search {
    const fo_search_def *def;
    fo_search_result *result;
    fo_random random;
    FO_LIST(fo_world *) worlds; // One for each seed.
    FO_LIST(camp) camps;
    size_t snapshot_bytes;
    size_t base;    // The camp that this outing began at.
    size_t here;    // The camp that this outing last passed.
    fo_moves moves; // Since then.
    fo_number harm;
    fo_front front;
} search;

// Camps ------------------------------------------------------------------------------------------

// Interest fades with each visit, so the newest ground gets the most.
static uint64_t weight_of(const camp *place) {
    return place->snapshot ? 1 + ((uint64_t)place->news.best << 16) /
                                     ((place->visits + 2) * (place->visits + 2))
                           : 0;
}

static size_t choose_camp(search *hunt) {
    size_t chosen;
    if (fo_random_below(&hunt->random, 3) &&
        fo_choose_from_front(&hunt->front, &hunt->random, &chosen) &&
        hunt->camps.items[chosen].snapshot) {
        return chosen;
    }
    uint64_t total = 0;
    FO_EACH (place, hunt->camps) {
        total += weight_of(place);
    }
    uint64_t left = fo_random_below(&hunt->random, total);
    for (chosen = 0; left >= weight_of(&hunt->camps.items[chosen]); chosen++) {
        left -= weight_of(&hunt->camps.items[chosen]);
    }
    return chosen;
}

// A start is never given up, so there is always somewhere to go.
static bool give_up_a_camp(search *hunt) {
    camp *worst = NULL;
    FO_EACH (place, hunt->camps) {
        if (place->snapshot && place->parent != NO_CAMP &&
            (!worst || weight_of(place) < weight_of(worst))) {
            worst = place;
        }
    }
    if (worst) {
        hunt->snapshot_bytes -= fo_snapshot_size(worst->snapshot);
        fo_snapshot_destroy(worst->snapshot);
        worst->snapshot = NULL;
    }
    return worst;
}

static bool make_camp(search *hunt, size_t world, fo_news news) {
    camp made = {world, hunt->here, hunt->moves, fo_snapshot_take(hunt->worlds.items[world], NULL),
                 news,  hunt->harm};
    if (!made.snapshot || !FO_PUSH(hunt->camps, made)) {
        fo_snapshot_destroy(made.snapshot);
        return false;
    }
    hunt->here = hunt->camps.count - 1;
    hunt->moves = (fo_moves){0};
    hunt->snapshot_bytes += fo_snapshot_size(made.snapshot);
    while (hunt->snapshot_bytes > hunt->def->snapshot_bytes && give_up_a_camp(hunt)) {
    }
    return true;
}

// Findings ---------------------------------------------------------------------------------------

static bool retrace(const search *hunt, fo_moves *all) {
    size_t count = hunt->moves.count;
    for (size_t at = hunt->here; at != NO_CAMP; at = hunt->camps.items[at].parent) {
        count += hunt->camps.items[at].moves.count;
    }
    if (!FO_RESERVE(*all, count)) {
        return false;
    }
    all->count = count;
    const fo_moves *leg = &hunt->moves;
    for (size_t at = hunt->here; count > 0; at = hunt->camps.items[at].parent) {
        for (size_t i = leg->count; i > 0; i--) {
            all->items[--count] = leg->items[i - 1];
        }
        if (at == NO_CAMP) {
            break;
        }
        leg = &hunt->camps.items[at].moves;
    }
    return true;
}

// Of all the ways to one failure, the soonest is kept, as it is the quickest to shrink.
static bool keep_finding(search *hunt, size_t world, int64_t tick, const fo_error *failure) {
    const fo_game *game = hunt->def->start.world.game;
    fo_finding *found = NULL;
    FO_EACH (each, hunt->result->findings) {
        if (each->error.code == failure->code &&
            strcmp(fo_failure_name(game, &each->error), fo_failure_name(game, failure)) == 0) {
            found = each;
        }
    }
    if (found && found->tick <= tick) {
        return true;
    }
    if (!found && !FO_PUSH(hunt->result->findings, (fo_finding){0})) {
        return false;
    }
    found = found ? found : &hunt->result->findings.items[hunt->result->findings.count - 1];
    *found = (fo_finding){hunt->def->start, found->moves, tick, *failure, .first_tick = tick};
    found->start.world.seed += world;
    bool ok = retrace(hunt, &found->moves);
    found->first_move_count = found->moves.count;
    return ok;
}

// Outings ----------------------------------------------------------------------------------------

// A camp from which every outing fails is past saving. What it found must be found again in some
// other world, or one bug would hide all that lies behind that.
static void note_failure(search *hunt) {
    camp *base = &hunt->camps.items[hunt->base];
    if (++base->failures == DOOMING_FAILURES && base->visits == DOOMING_FAILURES) {
        fo_forget_news(&hunt->result->coverage, &base->news);
        base->news = (fo_news){FO_OLD};
    }
}

// Makes a camp if the last tick earned one. False if memory runs out.
static bool take_stock(search *hunt, size_t world) {
    fo_coverage *coverage = &hunt->result->coverage;
    fo_survey(coverage, hunt->worlds.items[world]);
    size_t level = fo_health_level(hunt->worlds.items[world]);
    // It counts from the last fall or outcome, as a game that starts over could be fought for ever.
    hunt->harm = level ? fo_add(hunt->harm, fo_harm_done(hunt->worlds.items[world])) : 0;
    bool advances = fo_is_advance(&hunt->front, level, hunt->harm);
    if (hunt->camps.count >= MAX_CAMPS || !(advances || coverage->news.best)) {
        return !coverage->has_failed;
    }
    coverage->news.best = FO_MAX(coverage->news.best, FO_NEW_PLACE);
    return make_camp(hunt, world, coverage->news) &&
           (!advances || fo_advance(&hunt->front, level, hunt->harm, hunt->here));
}

static bool step(search *hunt, fo_bot *bots, size_t index, bool *goes_on, fo_error *error) {
    fo_world *world = hunt->worlds.items[index];
    fo_coverage *coverage = &hunt->result->coverage;
    size_t earlier = hunt->moves.count;
    for (size_t i = 0; i < hunt->def->bot_count; i++) {
        if (!fo_move_bot(&bots[i], world, &hunt->random, &hunt->moves)) {
            return fo_fail_memory(error);
        }
    }
    int64_t tick = fo_world_tick(world) + 1;
    size_t count = hunt->moves.count - earlier;
    hunt->result->ticks++;
    hunt->result->deepest_tick = FO_MAX(hunt->result->deepest_tick, tick);
    coverage->news = (fo_news){0};
    *goes_on = fo_world_step(world, count ? hunt->moves.items + earlier : NULL, count, error);
    if (!*goes_on) {
        note_failure(hunt);
        return (error->code == FO_LIMIT || error->code == FO_INVARIANT) &&
               (keep_finding(hunt, index, tick, error) || fo_fail_memory(error));
    }
    return take_stock(hunt, index) || fo_fail_memory(error);
}

static bool go_out(search *hunt, fo_error *error) {
    hunt->base = hunt->here = choose_camp(hunt);
    hunt->moves.count = 0;
    hunt->result->outings++;
    camp *base = &hunt->camps.items[hunt->here];
    size_t world = base->world;
    base->visits++;
    hunt->harm = base->harm;
    if (!fo_world_roll_back(hunt->worlds.items[world], base->snapshot, error)) {
        return false;
    }
    fo_bot bots[FO_MAX_BOTS];
    for (size_t i = 0; i < hunt->def->bot_count; i++) {
        bots[i] = fo_make_bot(&hunt->random, (int64_t)i + 1);
    }
    int64_t length = SHORTEST_OUTING;
    while (length < LONGEST_OUTING && fo_random_below(&hunt->random, 2)) {
        length *= 2;
    }
    int64_t end = FO_MIN(hunt->result->ticks + length, hunt->def->ticks);
    for (bool goes_on = true; goes_on && hunt->result->ticks < end;) {
        if (!step(hunt, bots, world, &goes_on, error)) {
            return false;
        }
    }
    return true;
}

static bool make_worlds(search *hunt, fo_error *error) {
    for (size_t i = 0; i < hunt->def->seed_count; i++) {
        fo_load_def start = hunt->def->start;
        start.world.seed += i;
        fo_world *world = fo_open_start(&start, error);
        if (!world) {
            return false;
        }
        if (!FO_PUSH(hunt->worlds, world)) {
            fo_world_destroy(world);
            return fo_fail_memory(error);
        }
        hunt->here = NO_CAMP;
        if (!fo_start_coverage(&hunt->result->coverage, world) ||
            !make_camp(hunt, i, (fo_news){FO_NEW_RULE})) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

bool fo_search(const fo_search_def *def, fo_search_result *result, fo_error *error) {
    *result = (fo_search_result){0};
    search hunt = {def, result, {.seed = fo_mix(def->start.world.seed, 0)}};
    fo_progress bar = {.label = "exploring",
                       .total = def->milliseconds ? def->milliseconds : (uint64_t)def->ticks};
    uint64_t began = fo_milliseconds(), done = 0;
    bool ok = make_worlds(&hunt, error);
    while (ok && result->ticks < def->ticks && done < bar.total) {
        ok = go_out(&hunt, error);
        done = def->milliseconds ? fo_milliseconds() - began : (uint64_t)result->ticks;
        fo_progress_update(&bar, done);
    }
    fo_progress_clear(&bar);
    FO_EACH (place, hunt.camps) {
        fo_snapshot_destroy(place->snapshot);
        FO_FREE(place->moves);
    }
    FO_EACH (world, hunt.worlds) {
        fo_world_destroy(*world);
    }
    fo_front_free(&hunt.front);
    FO_FREE(hunt.camps);
    FO_FREE(hunt.worlds);
    FO_FREE(hunt.moves);
    return ok;
}

void fo_search_result_free(fo_search_result *result) {
    FO_EACH (finding, result->findings) {
        FO_FREE(finding->moves);
    }
    FO_FREE(result->findings);
    fo_coverage_free(&result->coverage);
}
