#include "tools/cli/progress.h"
#include "tools/explore/episode.h"
#include "tools/explore/explore.h"

#include <stdatomic.h>

enum {
    SHORTEST_EPISODE = 20,
    MOST_DOUBLINGS = 6,
    // An episode cannot build on the others of its round. So rounds start small, while nearly every
    // episode finds something, and gain an episode each time that so many ticks have been played.
    SMALLEST_ROUND = 4,
    LARGEST_ROUND = 256,
    TICKS_TO_GROW_A_ROUND = 8000,
    MOST_CHECKPOINTS = 1 << 16,
    FAILURES_THAT_DOOM = 4,
};

#define NO_CHECKPOINT SIZE_MAX

// A world worth returning to, and the way there from an earlier one.
typedef struct checkpoint {
    size_t parent;
    uint64_t seed;
    fo_moves moves;
    fo_snapshot *snapshot; // NULL once it has been dropped to save memory.
    fo_fight fight;
    fo_novelty novelty;
    uint64_t new_values[4]; // The keys of the first few that it showed.
    size_t new_value_count;
    uint64_t visits, returns, failures; // Episodes begun here, taken in, and failed.
} checkpoint;

typedef struct search {
    const fo_search_def *def;
    fo_search_result *result;
    fo_random random;
    fo_probes probes;
    FO_LIST(checkpoint) checkpoints;
    size_t snapshot_bytes;
    fo_frontier frontier;
    uint64_t deadline;

    fo_episode *episodes;
    size_t episode_count; // In this round.
    atomic_size_t next_episode;
    fo_world *worlds[FO_MAX_THREADS]; // One for each thread, made when it is first needed.
} search;

// Checkpoints ------------------------------------------------------------------------------------

// The weight fades with each visit, so the newest checkpoints get the most episodes.
static uint64_t weight_of(const checkpoint *point) {
    uint64_t fading = (point->visits + 2) * (point->visits + 2);
    return point->snapshot ? 1 + ((uint64_t)point->novelty << 16) / fading : 0;
}

static size_t choose_checkpoint(search *s) {
    size_t chosen;
    if (fo_random_below(&s->random, 3) && fo_frontier_choose(&s->frontier, &s->random, &chosen) &&
        s->checkpoints.items[chosen].snapshot) {
        return chosen;
    }
    uint64_t total = 0;
    FO_EACH (point, s->checkpoints) {
        total += weight_of(point);
    }
    uint64_t left = fo_random_below(&s->random, total);
    for (chosen = 0; left >= weight_of(&s->checkpoints.items[chosen]); chosen++) {
        left -= weight_of(&s->checkpoints.items[chosen]);
    }
    return chosen;
}

// A start is never dropped, so there is always somewhere to play from.
static bool drop_a_snapshot(search *s) {
    checkpoint *worst = NULL;
    FO_EACH (point, s->checkpoints) {
        if (point->snapshot && point->parent != NO_CHECKPOINT &&
            (!worst || weight_of(point) < weight_of(worst))) {
            worst = point;
        }
    }
    if (worst) {
        s->snapshot_bytes -= fo_snapshot_size(worst->snapshot);
        fo_snapshot_destroy(worst->snapshot);
        worst->snapshot = NULL;
    }
    return worst;
}

// Takes over the checkpoint's moves and snapshot, even if it fails.
static bool add_checkpoint(search *s, checkpoint point) {
    if (!FO_PUSH(s->checkpoints, point)) {
        fo_snapshot_destroy(point.snapshot);
        FO_FREE(point.moves);
        return false;
    }
    s->snapshot_bytes += fo_snapshot_size(point.snapshot);
    while (s->snapshot_bytes > s->def->snapshot_bytes && drop_a_snapshot(s)) {
    }
    return true;
}

// Taking in an episode ---------------------------------------------------------------------------

// How much of an episode has been taken in.
typedef struct intake {
    fo_episode *episode;
    size_t checkpoint; // The last that it passed.
    size_t moves;      // Those that led up to that checkpoint.
    size_t features;
} intake;

static bool append_moves(fo_moves *to, const fo_moves *from, size_t first, size_t end) {
    if (!FO_RESERVE(*to, to->count + end - first)) {
        return false;
    }
    for (size_t i = first; i < end; i++) {
        to->items[to->count++] = from->items[i];
    }
    return true;
}

// An earlier episode of the same round may have found them too, and then they are not new.
static void take_features(search *s, intake *in, size_t end, checkpoint *credited) {
    for (; in->features < end; in->features++) {
        fo_feature_seen feature = in->episode->scan.found.items[in->features];
        if (fo_counts_get(&s->result->seen, feature.key)) {
            continue;
        }
        fo_counts_add(&s->result->seen, feature.key, 1);
        credited->novelty = FO_MAX(credited->novelty, feature.novelty);
        if (feature.novelty == FO_NEW_VALUE &&
            credited->new_value_count < FO_COUNT(credited->new_values)) {
            credited->new_values[credited->new_value_count++] = feature.key;
        }
    }
}

static bool take_discovery(search *s, intake *in, fo_discovery *discovery) {
    checkpoint point = {in->checkpoint, s->checkpoints.items[in->checkpoint].seed,
                        .snapshot = discovery->snapshot, .fight = discovery->fight};
    take_features(s, in, discovery->feature_count, &point);
    if (!point.snapshot || s->checkpoints.count >= MOST_CHECKPOINTS) {
        return true;
    }
    bool is_best = fo_keep_if_best(&s->frontier.best, point.fight);
    if (!is_best && !point.novelty) {
        return true;
    }
    point.novelty = FO_MAX(point.novelty, FO_NEW_PLACE);
    if (!append_moves(&point.moves, &in->episode->moves, in->moves, discovery->move_count)) {
        return false;
    }
    discovery->snapshot = NULL;
    in->moves = discovery->move_count;
    in->checkpoint = s->checkpoints.count;
    return add_checkpoint(s, point) &&
           (!is_best || fo_frontier_add(&s->frontier, point.fight.health_level, in->checkpoint));
}

// Lists every move from the start to the end of the episode.
static bool retrace(const search *s, const intake *in, fo_moves *all) {
    fo_indices way = {0};
    bool ok = true;
    for (size_t at = in->checkpoint; ok && at != NO_CHECKPOINT;
         at = s->checkpoints.items[at].parent) {
        ok = FO_PUSH(way, (uint32_t)at);
    }
    all->count = 0;
    for (size_t i = way.count; ok && i-- > 0;) {
        const fo_moves *moves = &s->checkpoints.items[way.items[i]].moves;
        ok = append_moves(all, moves, 0, moves->count);
    }
    FO_FREE(way);
    return ok && append_moves(all, &in->episode->moves, in->moves, in->episode->moves.count);
}

// Of all the ways to one failure, the soonest is kept, as it is the quickest to shrink.
static bool keep_finding(search *s, const intake *in) {
    const fo_episode *episode = in->episode;
    size_t index = 0;
    while (index < s->result->findings.count &&
           !fo_fails_alike(&s->result->findings.items[index], &episode->error)) {
        index++;
    }
    if (index == s->result->findings.count &&
        !FO_PUSH(s->result->findings, (fo_finding){.tick = INT64_MAX})) {
        return false;
    }
    fo_finding *found = &s->result->findings.items[index];
    if (found->tick <= episode->last_tick) {
        return true;
    }
    *found = (fo_finding){s->def->start, found->moves, episode->last_tick, episode->error};
    found->start.world.seed = s->checkpoints.items[in->checkpoint].seed;
    bool ok = retrace(s, in, &found->moves);
    found->first_move_count = found->moves.count;
    return ok;
}

// A checkpoint from which every episode fails is doomed. The values that it showed must count as
// new again in some other world, or one bug would hide all that lies behind them.
static void count_failure(search *s, checkpoint *start) {
    if (++start->failures == FAILURES_THAT_DOOM && start->returns == FAILURES_THAT_DOOM) {
        for (size_t i = 0; i < start->new_value_count; i++) {
            fo_counts_reset(&s->result->seen, start->new_values[i]);
        }
        start->novelty = FO_OLD;
    }
}

static bool take_episode(search *s, fo_episode *episode, fo_error *error) {
    fo_status code = episode->error.code;
    if (code != FO_OK && code != FO_LIMIT && code != FO_INVARIANT) {
        return fo_pass_on(error, &episode->error);
    }
    s->result->ticks += episode->ticks;
    s->result->deepest_tick = FO_MAX(s->result->deepest_tick, episode->last_tick);
    intake in = {episode, episode->checkpoint};
    FO_EACH (discovery, episode->discoveries) {
        if (!take_discovery(s, &in, discovery)) {
            return fo_fail_memory(error);
        }
    }
    take_features(s, &in, episode->scan.found.count, &(checkpoint){0}); // Of a tick that failed.
    checkpoint *start = &s->checkpoints.items[episode->checkpoint];
    start->returns++;
    if (code != FO_OK) {
        count_failure(s, start);
    }
    return (!s->result->seen.failed && (code == FO_OK || keep_finding(s, &in))) ||
           fo_fail_memory(error);
}

// Rounds -----------------------------------------------------------------------------------------

// A round's episodes are equally long, so that no thread waits for another. Every second round has
// twice the shortest length or more, every fourth has four times that or more, and so on.
static void plan_round(search *s, uint64_t round) {
    int64_t length = SHORTEST_EPISODE << FO_MIN(__builtin_ctzll(round), MOST_DOUBLINGS);
    size_t wanted =
        (size_t)FO_MIN(SMALLEST_ROUND + s->result->ticks / TICKS_TO_GROW_A_ROUND, LARGEST_ROUND);
    int64_t left = s->def->ticks - s->result->ticks;
    for (s->episode_count = 0; s->episode_count < wanted && left > 0; left -= length) {
        fo_episode *episode = &s->episodes[s->episode_count++];
        episode->checkpoint = choose_checkpoint(s);
        checkpoint *start = &s->checkpoints.items[episode->checkpoint];
        start->visits++;
        episode->start = start->snapshot;
        episode->fight = start->fight;
        episode->best = s->frontier.best;
        episode->random = (fo_random){fo_random_below(&s->random, UINT64_MAX)};
        episode->bot_count = s->def->bot_count;
        episode->snapshot_bytes = s->def->snapshot_bytes / wanted;
        episode->length = FO_MIN(length, left);
        episode->deadline = s->deadline;
        episode->scan.probes = &s->probes;
        episode->scan.known = &s->result->seen;
    }
}

static void play_episodes(void *context, size_t thread) {
    search *s = context;
    for (size_t i = s->next_episode++; i < s->episode_count; i = s->next_episode++) {
        if (!s->worlds[thread]) {
            s->worlds[thread] = fo_open_start(&s->def->start, &s->episodes[i].error);
        }
        if (s->worlds[thread]) {
            fo_play_episode(&s->episodes[i], s->worlds[thread]);
        }
    }
}

static bool play_round(search *s, uint64_t round, fo_error *error) {
    plan_round(s, round);
    s->next_episode = 0;
    fo_job_pool *pool = s->def->pool;
    fo_job_pool_run(pool, play_episodes, s, FO_MIN(s->episode_count, fo_job_pool_size(pool)));
    bool ok = true;
    for (size_t i = 0; ok && i < s->episode_count; i++) {
        ok = take_episode(s, &s->episodes[i], error);
        fo_episode_clear(&s->episodes[i]);
    }
    return ok;
}

static bool add_start(search *s, uint64_t seed, fo_error *error) {
    fo_load_def start = s->def->start;
    start.world.seed = seed;
    fo_world *world = fo_open_start(&start, error);
    if (!world) {
        return false;
    }
    fo_count_starting_goals(&s->result->seen, world);
    fo_novelty_scan scan = {&s->probes, &s->result->seen};
    fo_scan_world(&scan, world);
    fo_counts_merge(&s->result->seen, &scan.found_keys);
    fo_novelty_scan_free(&scan);
    fo_snapshot *snapshot = fo_snapshot_take(world, NULL);
    fo_world_destroy(world);
    checkpoint point = {NO_CHECKPOINT, seed, .snapshot = snapshot, .novelty = FO_NEW_GOAL};
    return (snapshot && add_checkpoint(s, point)) || fo_fail_memory(error);
}

static void free_search(search *s) {
    FO_EACH (point, s->checkpoints) {
        fo_snapshot_destroy(point->snapshot);
        FO_FREE(point->moves);
    }
    for (size_t i = 0; i < FO_MAX_THREADS; i++) {
        fo_world_destroy(s->worlds[i]);
    }
    for (size_t i = 0; s->episodes && i < LARGEST_ROUND; i++) {
        fo_episode_free(&s->episodes[i]);
    }
    free(s->episodes);
    fo_frontier_free(&s->frontier);
    FO_FREE(s->checkpoints);
    FO_FREE(s->probes);
}

bool fo_explore(const fo_search_def *def, fo_search_result *result, fo_error *error) {
    *result = (fo_search_result){0};
    uint64_t began = def->milliseconds ? fo_milliseconds() : 0;
    search s = {def,
                result,
                {fo_mix(def->start.world.seed, 0)},
                .deadline = began + def->milliseconds,
                .episodes = calloc(LARGEST_ROUND, sizeof(fo_episode))};
    bool ok = s.episodes && fo_find_probes(&s.probes, def->start.world.game);
    if (!ok) {
        fo_fail_memory(error);
    }
    for (size_t i = 0; ok && i < def->seed_count; i++) {
        ok = add_start(&s, def->start.world.seed + i, error);
    }
    fo_progress bar = {.label = "exploring",
                       .total = def->milliseconds ? def->milliseconds : (uint64_t)def->ticks};
    for (uint64_t round = 1, done = 0; ok && done < bar.total; round++) {
        ok = play_round(&s, round, error);
        done = def->milliseconds ? fo_milliseconds() - began : (uint64_t)result->ticks;
        fo_progress_update(&bar, done);
    }
    fo_progress_clear(&bar);
    free_search(&s);
    return ok;
}

void fo_search_result_free(fo_search_result *result) {
    FO_EACH (finding, result->findings) {
        FO_FREE(finding->moves);
    }
    FO_FREE(result->findings);
    fo_counts_free(&result->seen);
}
