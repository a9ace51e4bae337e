#include "sim/actions/damage.h"

#include "sim/world/observe.h"

static void notify_blow(const fo_world *world, fo_note_type type, fo_row victim, fo_blow blow) {
    if (fo_is_watched(world, type, fo_get(victim, FO_ID))) {
        fo_note note = {.type = type, .other = blow.attacker, .value.cell = blow.amount};
        fo_notify(world, note, victim, NULL);
    }
}

void fo_raise_death(fo_world *world, fo_row victim, fo_blow blow) {
    notify_blow(world, FO_NOTE_DIED, victim, blow);
    fo_raise_signal(world, fo_get(victim, FO_ID), (fo_signal){FO_DIED, blow.attacker},
                    blow.cost_source);
}

bool fo_damage(fo_world *world, fo_row victim, fo_blow blow) {
    fo_number health = fo_get(victim, FO_HEALTH);
    if (health <= 0 || blow.amount <= 0 || fo_get(victim, FO_IMMORTAL)) {
        return false;
    }
    fo_id id = fo_get(victim, FO_ID);
    fo_put(victim, FO_HEALTH, FO_MAX(health - blow.amount, 0));
    notify_blow(world, FO_NOTE_DAMAGED, victim, blow);
    fo_raise_signal(world, id, (fo_signal){FO_HURT, blow.attacker, blow.amount}, blow.cost_source);
    fo_raise_signal(world, blow.attacker, (fo_signal){FO_LANDED, id, blow.amount},
                    blow.cost_source);
    if (blow.amount >= health) {
        fo_raise_death(world, victim, blow);
    }
    return true;
}
