// Each entity's own time: how fast it runs, and where that leaves its animation.
#include "sim/tick/phases.h"

#include "foliot/number.h"
#include "sim/actions/slow.h"

fo_number fo_zone_pace(const fo_world *world, const fo_zone *zone) {
    const fo_game *game = world->game;
    fo_row globals = fo_world_row(world);
    fo_number slow = fo_current_slow(world, globals, fo_zone_column(game, zone, FO_ZONE_SLOW));
    bool is_occupied = fo_get(globals, fo_zone_column(game, zone, FO_ZONE_OCCUPIED));
    return zone->on_exit == FO_EXIT_PAUSE && !is_occupied ? 0 : slow;
}

// An entity that an input made in this tick has this tick as the entry time of its states. If it is
// slowed at once, its own clock is behind that, so the times are moved back to match.
static void rewind_entry_times(const fo_world *world, fo_row entity) {
    FO_EACH (plan, entity.store->kind->plan->machines) {
        for (uint32_t i = 0; i < plan->depth && fo_get(entity, plan->fresh_column); i++) {
            fo_number entered = fo_get(entity, plan->entered_column + i);
            fo_put(entity, plan->entered_column + i, FO_MIN(entered, fo_clock_of(world, entity)));
        }
    }
}

static void set_pace(const fo_world *world, fo_row entity, fo_number outer) {
    fo_number pace = fo_multiply(fo_current_slow(world, entity, FO_SLOW), outer);
    fo_put(entity, FO_PACE, pace);
    fo_put(entity, FO_LAG, fo_get(entity, FO_LAG) + FO_ONE - pace);
    if (pace < FO_ONE) {
        rewind_entry_times(world, entity);
    }
}

// A zone's pace spares its players, or one who froze it could never act again.
static void set_paces(const fo_world *world) {
    FO_EACH_KIND_IN_USE (store, world) {
        FO_EACH_ROW (entity, store) {
            const fo_zone *zone = fo_zone_named(world->game, fo_get(entity, FO_ZONE));
            if (!fo_get(entity, FO_BONE)) {
                bool is_spared = !zone || fo_get(entity, FO_PLAYER);
                set_pace(world, entity, is_spared ? FO_ONE : fo_zone_pace(world, zone));
            }
        }
    }
    FO_EACH (kind, world->game->layout->part_kinds) {
        FO_EACH_ROW (part, fo_store_of(world, *kind)) {
            if (fo_get(part, FO_BONE)) {
                set_pace(world, part,
                         fo_get(fo_find_present(world, fo_get(part, FO_OWNER)), FO_PACE));
            }
        }
    }
}

// Sends the cues that come after `from` and no later than `to`, in every lap between them.
static void send_cues(fo_world *world, fo_row entity, const fo_animation *animation, fo_number from,
                      fo_number to) {
    fo_number length = animation->frame_time * animation->frames;
    fo_id id = fo_get(entity, FO_ID);
    for (fo_number lap = FO_MAX(from, 0) / length * length; lap <= to; lap += length) {
        FO_EACH (cue, animation->cues) {
            if (lap + cue->at > from && lap + cue->at <= to) {
                fo_raise_signal(world, id, (fo_signal){cue->signal, id},
                                fo_cost_of_kind(world->game, entity.store->kind));
            }
        }
        if (!animation->loops || fo_has_failed(world)) {
            break;
        }
    }
}

// `played` runs on through a loop's laps, so that no time is ever rounded away.
static void animate(fo_world *world, fo_row entity) {
    const fo_animation *animation = fo_animation_named(world->game, fo_get(entity, FO_ANIMATION));
    fo_number before = fo_get(entity, FO_PLAYED), after = fo_add(before, fo_get(entity, FO_PACE));
    if (!animation || after == before || fo_is_finished(animation, before)) {
        return;
    }
    fo_put(entity, FO_PLAYED, after);
    fo_put(entity, FO_FRAME, fo_frame_at(animation, after));
    if (animation->cues.count) {
        // A cue at 0 was passed as `play` ran, too late to be read in that tick.
        send_cues(world, entity, animation, before ? before : -1, after);
    }
}

void fo_advance_clocks(fo_world *world) {
    if (world->game->layout->all_need[FO_SLOW]) {
        set_paces(world);
    }
    FO_EACH_KIND_IN_USE (store, world) {
        for (fo_row row = {store, 0}; store->columns[FO_ANIMATION] && row.index < store->count;
             row.index++) {
            animate(world, row);
        }
    }
}
