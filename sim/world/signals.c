#include "sim/world/signals.h"

#include "sim/world/limits.h"
#include "sim/world/parked_signals.h"

void fo_queue_signal(fo_world *world, fo_id to, fo_signal signal) {
    fo_row row = fo_store_add(&world->stores[FO_SIGNAL_TABLE]);
    if (fo_check_memory(world, row.store)) {
        fo_put(row, FO_SIGNAL_TO, to);
        fo_put(row, FO_SIGNAL_NAME, signal.name);
        fo_put(row, FO_SIGNAL_SENDER, signal.sender);
        fo_put(row, FO_SIGNAL_VALUE, signal.value);
        fo_put_vec(row, FO_SIGNAL_VECTOR, signal.vector);
        fo_put(row, FO_SIGNAL_UNTIL, signal.until);
    }
    if (row.store && fo_keeps(row, FO_SIGNAL_LABEL)) {
        fo_row sender = signal.origin ? (fo_row){0} : fo_find(world, signal.sender);
        fo_put(row, FO_SIGNAL_LABEL, signal.label);
        fo_put(row, FO_SIGNAL_ORIGIN, sender.store ? fo_origin_of(sender) : signal.origin);
        fo_put(row, FO_SIGNAL_PLAYER, sender.store ? fo_origin_player_of(sender) : signal.player);
    }
}

void fo_raise_signal(fo_world *world, fo_id to, fo_signal signal, uint32_t cost_source) {
    if (fo_charge_world(world, cost_source)) {
        fo_queue_signal(world, to, signal);
    }
}

// Rows from `first_older` on come before the rest of their receiver's queue.
static void sort_signals(fo_world *world, uint32_t first_older) {
    fo_store *signals = &world->stores[FO_SIGNAL_TABLE], *sorted = &world->spare_signals;
    fo_sorter *sorter = &world->sorter;
    if (!signals->count || !fo_check_memory(world, FO_RESERVE(*sorter, signals->count))) {
        return;
    }
    sorter->count = 0;
    FO_EACH_ROW (signal, signals) {
        fo_id to = fo_get(signal, FO_SIGNAL_TO);
        if (fo_find(world, to).store) {
            sorter->items[sorter->count++] =
                (fo_sort_item){(uint64_t)to * 2 + (signal.index < first_older), signal.index};
        }
    }
    if (!fo_check_memory(world, fo_sort(sorter) && fo_store_fill(sorted, sorter->count, false))) {
        return;
    }
    FO_EACH (column, signals->schema->stored) {
        for (size_t i = 0; i < sorter->count; i++) {
            sorted->columns[*column][i] = signals->columns[*column][sorter->items[i].value];
        }
    }
    fo_store unsorted = *signals;
    *signals = *sorted;
    *sorted = unsorted;
}

void fo_sort_signals(fo_world *world) {
    sort_signals(world, 0);
}

void fo_settle_signals(const fo_world *seen) {
    if (seen->parked.count) {
        fo_world *world = (fo_world *)seen; // The state stays the same; only its storage changes.
        sort_signals(world, fo_unpark_signals(world, true));
        fo_publish(world);
    }
}

static uint32_t queue_size(const fo_store *signals, uint32_t first) {
    const fo_cell *to = signals->columns[FO_SIGNAL_TO];
    uint32_t end = first + 1;
    while (end < signals->count && to[end] == to[first]) {
        end++;
    }
    return end - first;
}

void fo_deliver_signals(fo_world *world) {
    sort_signals(world, fo_unpark_signals(world, false));
    const fo_store *signals = &world->stores[FO_SIGNAL_TABLE];
    if (fo_has_failed(world) ||
        !fo_check_memory(world, FO_RESERVE(world->signal_ranges, signals->count))) {
        return;
    }
    // A counting sort by table, within which the receivers' rows are already in order.
    FO_EACH_KIND_IN_USE (store, world) {
        store->end_range = 0;
    }
    for (uint32_t first = 0; first < signals->count; first += queue_size(signals, first)) {
        fo_find_present(world, signals->columns[FO_SIGNAL_TO][first]).store->end_range++;
    }
    uint32_t total = 0;
    FO_EACH_KIND_IN_USE (store, world) {
        store->first_range = total;
        total += store->end_range;
        store->end_range = store->first_range;
    }
    for (uint32_t first = 0, count; first < signals->count; first += count) {
        fo_row to = fo_find_present(world, signals->columns[FO_SIGNAL_TO][first]);
        count = queue_size(signals, first);
        world->signal_ranges.items[to.store->end_range++] =
            (fo_signal_range){to.index, first, count};
    }
}

void fo_drop_read_signals(fo_world *world) {
    fo_store *signals = &world->stores[FO_SIGNAL_TABLE];
    bool can_freeze = world->game->layout->all_need[FO_SLOW];
    uint32_t kept = 0;
    if (fo_has_failed(world)) {
        return;
    }
    FO_EACH_ROW (signal, signals) {
        int64_t until = fo_get(signal, FO_SIGNAL_UNTIL);
        bool is_buffered = until > world->tick && !fo_get(signal, FO_SIGNAL_USED);
        bool may_wait = can_freeze && !(until && world->game->rules.presses_expire_when_frozen);
        if (is_buffered ||
            (may_wait && !fo_get(fo_find_present(world, fo_get(signal, FO_SIGNAL_TO)), FO_PACE))) {
            fo_store_move(signals, kept++, signal.index, 1);
        }
    }
    signals->count = kept;
    fo_park_signals(world);
}
