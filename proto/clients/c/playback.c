// Plays frames back smoothly, and reports what the picture has reached.
#include "internal.h"

#include <stdlib.h>

// Interpolating ----------------------------------------------------------------------------------

// One that teleported or changed zone stays put, so it is never drawn where it has not been.
static void move_toward(fo_client_entity *from, const fo_client_entity *to, double share) {
    const fo_client_field *mark = from->row.table->shape->teleported;
    if (to && to->zone == from->zone &&
        fo_client_cell(to->row, mark, 0) == fo_client_cell(from->row, mark, 0)) {
        for (size_t axis = 0; axis < 3; axis++) {
            from->position[axis] += (to->position[axis] - from->position[axis]) * share;
        }
    }
}

static const fo_client_world *interpolate(fo_decoder *decoder, const fo_client_frame *before,
                                          const fo_client_frame *after) {
    size_t count = before->world.entity_count;
    if (count > decoder->moved_capacity) {
        free(decoder->moved);
        decoder->moved = calloc(2 * count, sizeof *decoder->moved);
        decoder->moved_capacity = decoder->moved ? 2 * count : 0;
    }
    if (count > decoder->moved_capacity) {
        return &before->world; // Less smooth, but still right.
    }
    double share =
        (decoder->playhead - before->world.tick) / (after->world.tick - before->world.tick);
    for (size_t i = 0; i < count; i++) {
        fo_client_entity *entity = &decoder->moved[i];
        *entity = before->world.entities[i];
        const fo_client_table *table = &after->tables[entity->row.table - before->tables];
        move_toward(entity, fo_client_find_in(&after->world, table, entity->id), share);
    }
    decoder->sample = before->world;
    decoder->sample.tick = decoder->playhead;
    decoder->sample.entities = decoder->moved;
    decoder->sample.event_count = 0;
    decoder->sample.died = (fo_datum){0};
    return &decoder->sample;
}

const fo_client_world *fo_decoder_sample(fo_decoder *decoder, double seconds, double delay) {
    if (!decoder->frame_count || !(delay > 0)) {
        decoder->playhead = decoder->newest.tick;
        return &decoder->newest;
    }
    // It runs faster when it trails by more than the delay, and slower when by less. It never
    // stops, so it reaches the last tick of a world that has been paused.
    double rate = (double)decoder->layout.tick_rate, oldest = decoder->frames[0]->world.tick;
    double speed = 0.8 + 0.2 * (decoder->newest.tick - decoder->playhead) / (delay * rate);
    double tick = decoder->playhead + (seconds > 0 ? seconds : 0) * rate * speed;
    decoder->playhead = tick > decoder->newest.tick ? decoder->newest.tick
                        : tick > oldest             ? tick
                                                    : oldest;
    for (size_t next = 1; next < decoder->frame_count; next++) {
        if (decoder->frames[next]->world.tick > decoder->playhead) {
            return interpolate(decoder, decoder->frames[next - 1], decoder->frames[next]);
        }
    }
    return &decoder->newest;
}

// Reporting changes ------------------------------------------------------------------------------

static int compare_ids(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static int64_t *find_id(int64_t *ids, size_t count, int64_t id) {
    return count ? bsearch(&id, ids, count, sizeof *ids, compare_ids) : NULL;
}

static int compare_changes(const void *left, const void *right) {
    return compare_ids(&((const fo_client_change *)left)->id,
                       &((const fo_client_change *)right)->id);
}

// The queue holds only those that are gone, in id order.
static void mark_the_dead(fo_client_report *report, const fo_client_world *world) {
    fo_datum id = fo_datum_at(world->died, 0);
    for (size_t n = fo_datum_count(world->died); n > 0; n--, id = fo_datum_next(id)) {
        fo_client_change wanted = {.id = fo_client_whole(id)};
        fo_client_change *found =
            bsearch(&wanted, report->queue, report->queued, sizeof wanted, compare_changes);
        if (found) {
            found->type = FO_CLIENT_DIED;
        }
    }
}

// Queues the difference between the entities last reported and those of frame `shown`. Without
// memory it queues nothing, and the next call tries again.
static void queue_changes(fo_decoder *decoder, size_t shown) {
    fo_client_report *report = &decoder->report;
    const fo_client_world *world = &decoder->frames[shown]->world;
    size_t count = world->entity_count;
    int64_t *ids = calloc(count + 1, sizeof *ids);
    free(report->queue);
    report->queue = ids ? calloc(count + report->id_count + 1, sizeof *report->queue) : NULL;
    report->queued = report->given = 0;
    if (!report->queue) {
        free(ids);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = world->entities[i].id;
    }
    qsort(ids, count, sizeof *ids, compare_ids);

    bool is_cut = world->epoch != report->epoch; // Ids mean other entities in another epoch.
    for (size_t i = 0; i < report->id_count; i++) {
        if (is_cut || !find_id(ids, count, report->ids[i])) {
            report->queue[report->queued++] =
                (fo_client_change){FO_CLIENT_LEFT, report->ids[i], {0}};
        }
    }
    for (size_t i = 0; !is_cut && i <= shown; i++) {
        if (decoder->frames[i]->serial > report->serial) {
            mark_the_dead(report, &decoder->frames[i]->world);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (is_cut || !find_id(report->ids, report->id_count, ids[i])) {
            report->queue[report->queued++] = (fo_client_change){FO_CLIENT_APPEARED, ids[i], {0}};
        }
    }
    free(report->ids);
    report->ids = ids;
    report->id_count = count;
    report->epoch = world->epoch;
    report->serial = decoder->frames[shown]->serial;
}

static int64_t number_at(fo_client_row row, const char *path) {
    return (int64_t)fo_client_get(row, path).number;
}

// A frame's events are in the order of their numbers.
static fo_client_row first_event_after(const fo_client_world *world, int64_t number) {
    size_t low = 0;
    for (size_t high = world->event_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (number_at(fo_client_event(world, middle), "number") <= number) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < world->event_count ? fo_client_event(world, low) : (fo_client_row){0};
}

static bool next_effect(fo_decoder *decoder, fo_client_change *change) {
    fo_client_report *report = &decoder->report;
    if (report->event_epoch != decoder->newest.epoch) {
        report->event_epoch = decoder->newest.epoch;
        report->last_event = 0;
    }
    for (size_t i = 0; i < decoder->frame_count; i++) {
        const fo_client_world *world = &decoder->frames[i]->world;
        fo_client_row event = first_event_after(world, report->last_event);
        if (event.table) {
            fo_client_value tick = fo_client_get(event, "tick"); // A version 1 server gives none.
            if ((tick.type ? tick.number : world->tick) > decoder->playhead) {
                return false;
            }
            report->last_event = number_at(event, "number");
            *change = (fo_client_change){FO_CLIENT_EFFECT, number_at(event, "entity"), event};
            return true;
        }
    }
    return false;
}

bool fo_decoder_next_change(fo_decoder *decoder, fo_client_change *change) {
    if (!decoder->frame_count) {
        return false;
    }
    size_t shown = decoder->frame_count - 1;
    while (shown > 0 && decoder->frames[shown]->world.tick > decoder->playhead) {
        shown--;
    }
    fo_client_report *report = &decoder->report;
    if (report->given == report->queued && report->serial != decoder->frames[shown]->serial) {
        queue_changes(decoder, shown);
    }
    if (report->given == report->queued) {
        return next_effect(decoder, change);
    }
    *change = report->queue[report->given++];
    if (change->type == FO_CLIENT_APPEARED) {
        const fo_client_entity *entity = fo_client_find(&decoder->frames[shown]->world, change->id);
        change->row = entity ? entity->row : change->row;
    }
    return true;
}
