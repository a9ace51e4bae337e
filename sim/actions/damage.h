// Blows. Every loss of health goes through here, whether from damage(), strike(), hit() or a touch.
#pragma once

#include "sim/world/world.h"

typedef struct fo_blow {
    fo_id attacker; // Who is credited. It may be gone.
    fo_number amount;
    uint32_t cost_source; // For the signals that it raises.
    fo_symbol label;
    fo_id origin; // Of the attacker, and that origin's player.
    int64_t player;
} fo_blow;

fo_blow fo_blow_by(const fo_world *world, fo_id attacker); // With no amount yet.

// Runs the victim's `on_damage`, lowers its health, and raises `hurt`, `landed` and `died`. False
// if it did nothing.
bool fo_damage(fo_world *world, fo_row victim, fo_blow blow);
// Raises `died` for a victim whose health has just reached zero.
void fo_raise_death(fo_world *world, fo_row victim, fo_blow blow);
