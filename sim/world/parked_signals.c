#include "sim/world/parked_signals.h"

#include <string.h>

enum { LEAST_TO_PARK = 256 };

// The queue of an entity, which is made if there is none. NULL if memory runs out.
static fo_parked_queue *queue_of(fo_world *world, fo_id id, size_t *place) {
    while (*place < world->parked.count && world->parked.items[*place].id < id) {
        ++*place;
    }
    if (*place == world->parked.count || world->parked.items[*place].id != id) {
        if (!FO_RESERVE(world->parked, world->parked.count + 1)) {
            return NULL;
        }
        fo_parked_queue *gap = &world->parked.items[*place];
        memmove(gap + 1, gap, (world->parked.count++ - *place) * sizeof *gap);
        *gap = (fo_parked_queue){id};
    }
    return &world->parked.items[*place];
}

static bool park(fo_parked_queue *queue, fo_row signal) {
    const fo_indices *stored = &signal.store->schema->stored;
    if (!queue || !FO_RESERVE(queue->cells, queue->cells.count + stored->count)) {
        return false;
    }
    FO_EACH (column, *stored) {
        queue->cells.items[queue->cells.count++] = fo_get(signal, *column);
    }
    return true;
}

// An observer may read the state in the middle of a tick, so nothing is parked while there is one.
// A press that can expire stays in the table, and so must all that came after it.
void fo_park_signals(fo_world *world) {
    fo_store *signals = &world->stores[FO_SIGNAL_TABLE];
    if (signals->count < LEAST_TO_PARK || world->observer.note) {
        return;
    }
    uint32_t kept = 0;
    size_t place = 0;
    fo_id held_back = FO_NONE;
    FO_EACH_ROW (signal, signals) {
        fo_id to = fo_get(signal, FO_SIGNAL_TO);
        bool can_expire =
            world->game->rules.presses_expire_when_frozen && fo_get(signal, FO_SIGNAL_UNTIL);
        held_back = can_expire ? to : held_back;
        if (to == held_back || fo_get(fo_find_present(world, to), FO_PACE)) {
            fo_store_move(signals, kept++, signal.index, 1);
        } else if (!fo_check_memory(world, park(queue_of(world, to, &place), signal))) {
            return;
        }
    }
    signals->count = kept;
}

static void unpark(fo_world *world, const fo_parked_queue *queue) {
    fo_store *signals = &world->stores[FO_SIGNAL_TABLE];
    for (size_t next = 0; next < queue->cells.count;) {
        fo_row row = fo_store_add(signals);
        if (!fo_check_memory(world, row.store)) {
            return;
        }
        FO_EACH (column, signals->schema->stored) {
            fo_put(row, *column, queue->cells.items[next++]);
        }
    }
}

uint32_t fo_unpark_signals(fo_world *world, bool takes_all) {
    uint32_t first = world->stores[FO_SIGNAL_TABLE].count;
    size_t kept = 0;
    FO_EACH (queue, world->parked) {
        fo_row entity = fo_find(world, queue->id);
        if (entity.store && !takes_all && !fo_get(entity, FO_PACE)) {
            world->parked.items[kept++] = *queue;
            continue;
        }
        if (entity.store) {
            unpark(world, queue);
        }
        FO_FREE(queue->cells);
    }
    world->parked.count = kept;
    return first;
}

void fo_reserve_for_parked_signals(fo_world *world) {
    fo_store *signals = &world->stores[FO_SIGNAL_TABLE];
    size_t rows = signals->count;
    FO_EACH (queue, world->parked) {
        rows += queue->cells.count / signals->schema->stored.count;
    }
    if (world->parked.count) {
        fo_check_memory(world, fo_store_reserve(signals, rows) &&
                                   fo_store_reserve(&world->spare_signals, rows) &&
                                   FO_RESERVE(world->sorter, rows) &&
                                   FO_RESERVE(world->sorter.spare, rows));
    }
}

void fo_drop_parked_signals(fo_world *world) {
    FO_EACH (queue, world->parked) {
        FO_FREE(queue->cells);
    }
    FO_FREE(world->parked);
}
