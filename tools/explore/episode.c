#include "tools/explore/episode.h"

#include "tools/cli/progress.h"

enum { TICKS_BETWEEN_CLOCK_READS = 16 };

static bool add_discovery(fo_episode *episode, const fo_world *world) {
    fo_discovery found = {NULL, episode->moves.count, episode->scan.found.count, episode->fight};
    if (episode->snapshot_bytes) {
        found.snapshot = fo_snapshot_take(world, NULL);
        if (!found.snapshot) {
            return false;
        }
        episode->snapshot_bytes -=
            FO_MIN(episode->snapshot_bytes, fo_snapshot_size(found.snapshot));
    }
    if (!FO_PUSH(episode->discoveries, found)) {
        fo_snapshot_destroy(found.snapshot);
        return false;
    }
    return true;
}

static bool play_tick(fo_episode *episode, fo_bot *bots, fo_world *world, fo_error *error) {
    size_t old_moves = episode->moves.count, old_features = episode->scan.found.count;
    for (size_t i = 0; i < episode->bot_count; i++) {
        if (!fo_move_bot(&bots[i], world, &episode->random, &episode->moves)) {
            return fo_fail_memory(error);
        }
    }
    episode->ticks++;
    episode->last_tick = fo_world_tick(world) + 1;
    size_t count = episode->moves.count - old_moves;
    if (!fo_world_step(world, count ? episode->moves.items + old_moves : NULL, count, error)) {
        return false;
    }
    fo_scan_world(&episode->scan, world);
    episode->fight = fo_fight_after_tick(episode->fight, world);
    bool is_best = fo_keep_if_best(&episode->best, episode->fight);
    bool is_dull = !is_best && episode->scan.found.count == old_features;
    return (!episode->scan.found_keys.failed && (is_dull || add_discovery(episode, world))) ||
           fo_fail_memory(error);
}

static bool is_out_of_time(const fo_episode *episode) {
    return episode->deadline && episode->ticks % TICKS_BETWEEN_CLOCK_READS == 0 &&
           fo_milliseconds() >= episode->deadline;
}

void fo_play_episode(fo_episode *episode, fo_world *world) {
    fo_bot bots[FO_MAX_BOTS];
    for (size_t i = 0; i < episode->bot_count; i++) {
        bots[i] = fo_make_bot(&episode->random, (int64_t)i + 1);
    }
    fo_begin_scan(&episode->scan, world);
    bool ok = fo_world_roll_back(world, episode->start, &episode->error);
    while (ok && episode->ticks < episode->length && !is_out_of_time(episode)) {
        ok = play_tick(episode, bots, world, &episode->error);
    }
}

void fo_episode_clear(fo_episode *episode) {
    FO_EACH (discovery, episode->discoveries) {
        fo_snapshot_destroy(discovery->snapshot);
    }
    episode->discoveries.count = episode->moves.count = episode->scan.found.count = 0;
    episode->ticks = episode->last_tick = 0;
    episode->error.code = FO_OK;
}

void fo_episode_free(fo_episode *episode) {
    fo_episode_clear(episode);
    FO_FREE(episode->discoveries);
    FO_FREE(episode->moves);
    fo_novelty_scan_free(&episode->scan);
}
