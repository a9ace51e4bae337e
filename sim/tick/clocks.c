// Each entity's own time: how fast it runs, and where that leaves its animation.
#include "sim/tick/core.h"

#include "foliot/number.h"

static fo_number current_slow(const fo_world *world, fo_row row, uint32_t column, uint32_t until) {
    if (fo_get(row, until) && fo_get(row, until) < world->tick) {
        fo_put(row, column, FO_ONE);
        fo_put(row, until, 0);
    }
    return fo_get(row, column);
}

fo_number fo_zone_pace(const fo_world *world, const fo_zone *zone) {
    const fo_game *game = world->game;
    fo_row globals = fo_globals(world);
    fo_number slow = current_slow(world, globals, fo_zone_column(game, zone, FO_ZONE_SLOW),
                                  fo_zone_column(game, zone, FO_ZONE_SLOW_UNTIL));
    bool is_occupied = fo_get(globals, fo_zone_column(game, zone, FO_ZONE_OCCUPIED));
    return zone->on_exit == FO_EXIT_PAUSE && !is_occupied ? 0 : slow;
}

// One that an input made in this tick was stamped before it began to lag. Frozen, it would keep
// that stamp, and so have entered its states in its own future.
static void keep_stamps_in_the_past(const fo_world *world, fo_row entity) {
    FO_EACH (plan, entity.store->kind->plan->machines) {
        for (uint32_t i = 0; i < plan->depth && fo_get(entity, plan->fresh_column); i++) {
            fo_number entered = fo_get(entity, plan->entered_column + i);
            fo_put(entity, plan->entered_column + i, FO_MIN(entered, fo_clock_of(world, entity)));
        }
    }
}

static void set_pace(const fo_world *world, fo_row entity, fo_number outer) {
    fo_number pace = fo_multiply(current_slow(world, entity, FO_SLOW, FO_SLOW_UNTIL), outer);
    fo_put(entity, FO_PACE, pace);
    fo_put(entity, FO_LAG, fo_get(entity, FO_LAG) + FO_ONE - pace);
    if (pace < FO_ONE) {
        keep_stamps_in_the_past(world, entity);
    }
}

// A zone's pace spares its players, or one who froze it could never act again.
static void set_paces(const fo_world *world) {
    FO_EACH_KIND (store, world) {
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
                                fo_blame_kind(world->game, entity.store->kind));
            }
        }
        if (!animation->loops || fo_has_failed(world)) {
            break;
        }
    }
}

fo_number fo_frame_at(const fo_animation *animation, fo_number played) {
    int64_t frame = played / animation->frame_time;
    return (animation->loops ? frame % animation->frames : FO_MIN(frame, animation->frames - 1)) *
           FO_ONE;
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
    if (world->game->layout->features & FO_SLOWING) {
        set_paces(world);
    }
    FO_EACH_KIND (store, world) {
        for (fo_row row = {store, 0}; store->columns[FO_ANIMATION] && row.index < store->count;
             row.index++) {
            animate(world, row);
        }
    }
}
