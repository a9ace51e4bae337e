#include "tools/play/outcomes.h"

#include "tools/play/print.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *fo_last_outcome(const fo_outcomes *outcomes) {
    return outcomes->count ? outcomes->items[outcomes->count - 1].outcome : "none";
}

bool fo_track_outcome(fo_outcomes *outcomes, const fo_world *world, fo_error *error) {
    fo_outcome_change now = {fo_world_tick(world), fo_outcome_of(world)};
    return strcmp(now.outcome, fo_last_outcome(outcomes)) == 0 || FO_PUSH(*outcomes, now) ||
           fo_fail_memory(error);
}

bool fo_recorded_outcomes(const fo_recording *recording, int64_t first, int64_t last,
                          fo_outcomes *outcomes, fo_error *error) {
    fo_replay *replay = fo_replay_create(&(fo_replay_def){.recording = recording}, first, error);
    bool ok = replay && fo_track_outcome(outcomes, fo_replay_world(replay), error);
    while (ok && fo_world_tick(fo_replay_world(replay)) < last && !fo_replay_is_over(replay)) {
        ok = (fo_replay_step(replay, error) || error->code == FO_INVARIANT) &&
             fo_track_outcome(outcomes, fo_replay_world(replay), error);
    }
    fo_replay_destroy(replay);
    return ok;
}

size_t fo_count_wins(const fo_outcomes *outcomes) {
    size_t count = 0;
    FO_EACH (change, *outcomes) {
        count += strcmp(change->outcome, "won") == 0;
    }
    return count;
}

typedef struct phrase {
    char text[80];
} phrase;

// "becomes won at tick 60" for the change at `index`, or "stays none" if there is no such change.
static phrase describe(const fo_outcomes *outcomes, size_t index) {
    phrase said;
    if (index < outcomes->count) {
        const fo_outcome_change *change = &outcomes->items[index];
        (void)snprintf(said.text, sizeof said.text, "becomes %s at tick %" PRId64, change->outcome,
                       change->tick);
    } else {
        (void)snprintf(said.text, sizeof said.text, "stays %s", fo_last_outcome(outcomes));
    }
    return said;
}

bool fo_check_outcomes(const fo_outcomes *recorded, const fo_outcomes *found, fo_error *error) {
    size_t same = 0;
    while (same < recorded->count && same < found->count &&
           strcmp(recorded->items[same].outcome, found->items[same].outcome) == 0) {
        same++;
    }
    return same == FO_MAX(recorded->count, found->count) ||
           fo_fail(error, FO_DIVERGED, "the outcome %s, but in the recording it %s",
                   describe(found, same).text, describe(recorded, same).text);
}
