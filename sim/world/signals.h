// Every entity's queue of signals, all in one table. A tick appends to the table freely. A stable
// sort by receiver then makes each queue a run of rows, oldest first, and so it is between ticks.
#pragma once

#include "sim/model/symbols.h"
#include "sim/world.h"

typedef struct fo_signal {
    fo_symbol name;
    fo_id sender;
    fo_number value;
    fo_vec vector;
    int64_t until; // For a press, the last tick on which it may be read.
    // The rest are kept only in format 2. Without an origin, both it and the player are the
    // sender's.
    fo_symbol label;
    fo_id origin;
    int64_t player;
} fo_signal;

// One entity's queue: its `row` in its kind's table, and a run of rows in the table of signals.
typedef struct fo_signal_range {
    uint32_t row, first, count;
    bool is_closed; // It has been cut short by despawn().
} fo_signal_range;

// For a signal that has been counted toward the tick's limit already, as an effect or a contact.
void fo_queue_signal(fo_world *world, fo_id to, fo_signal signal);
// Counts a signal toward the limit, and queues it.
void fo_raise_signal(fo_world *world, fo_id to, fo_signal signal, uint32_t cost_source);

// Sorts the table by receiver, dropping signals to entities that are gone.
void fo_sort_signals(fo_world *world);
// Sorts it, and gives each kind's store the ranges of its rows that have signals.
void fo_deliver_signals(fo_world *world);
// Keeps only buffered presses that nothing took, and the queues of frozen entities.
void fo_drop_read_signals(fo_world *world);
// Puts parked signals back in the table. Whatever reads the whole state calls this first.
void fo_settle_signals(const fo_world *seen);
