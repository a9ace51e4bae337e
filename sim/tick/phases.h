// The phases of a tick, each in a file of its own. step.c runs them in this order.
#pragma once

#include "sim/world/world.h"

void fo_apply_inputs(fo_world *world, const fo_input *inputs, size_t count);
void fo_step_machines(fo_world *world);
void fo_land_effects(fo_world *world);
void fo_move_bodies(fo_world *world);
void fo_find_touches(fo_world *world);
void fo_run_life_cycle(fo_world *world);
void fo_check_invariants(fo_world *world);

// Parts of those phases --------------------------------------------------------------------------

// clocks.c: sets every entity's pace for this tick, and advances its animation.
void fo_advance_clocks(fo_world *world);
fo_number fo_zone_pace(const fo_world *world, const fo_zone *zone);

// machines.c: keeps what entities will see of each other as they step, which is their groups and a
// copy of each column that one writes and another reads.
void fo_freeze_view(fo_world *world);

// parts.c: moves each part to its bone. With `is_motion`, that move also gives it its velocity.
void fo_place_parts(fo_world *world, bool is_motion);

// portals.c: queues a teleport for each player who has moved into a portal.
void fo_find_portals(fo_world *world);

// zones.c: starts, resets and puts to sleep the zones that are due, and advances their waves.
void fo_update_zones(fo_world *world);

// visibility.c: before entities are removed, notes who could not see those that emitted events.
void fo_note_unseen_emitters(fo_world *world);
