// The signals of a frozen entity wait for it to thaw, and can pile up without end. So that a tick
// does not sort and copy that backlog again and again, a large one is parked: moved out of the
// table of signals, into a list for each entity. Parked signals are still state, and
// fo_settle_signals puts them back before anything reads it.
#pragma once

#include "sim/world/world.h"

// Parks what the table holds for frozen entities, if that is a lot. The table must be sorted.
void fo_park_signals(fo_world *world);
// Appends to the table the signals of those who have thawed, or of all. Gives the first row that it
// added. Each is older than any that its receiver has in the table already.
uint32_t fo_unpark_signals(fo_world *world, bool takes_all);
// Ends a tick by setting aside the memory to unpark all, so that reading the state cannot fail.
void fo_reserve_for_parked_signals(fo_world *world);
void fo_drop_parked_signals(fo_world *world);
