#include "sim/actions/damage.h"

#include "sim/vm/vm.h"
#include "sim/world/limits.h"
#include "sim/world/observe.h"

fo_blow fo_blow_by(const fo_world *world, fo_id attacker) {
    fo_row row = world->game->format >= 2 ? fo_find(world, attacker) : (fo_row){0};
    return (fo_blow){attacker, .origin = row.store ? fo_origin_of(row) : attacker,
                     .player = row.store ? fo_origin_player_of(row) : 0};
}

static void notify_blow(const fo_world *world, fo_note_type type, fo_row victim, fo_blow blow) {
    if (fo_is_watched(world, type, fo_get(victim, FO_ID))) {
        fo_note note = {.type = type,
                        .other = blow.attacker,
                        .value.cell = blow.amount,
                        .label = fo_game_spell(world->game, blow.label),
                        .origin = blow.origin};
        fo_notify(world, note, victim, NULL);
    }
}

static void tell_victim(fo_world *world, fo_row victim, fo_blow blow, fo_symbol name,
                        fo_number value) {
    fo_signal signal = {name,
                        blow.attacker,
                        value,
                        .label = blow.label,
                        .origin = blow.origin,
                        .player = blow.player};
    fo_raise_signal(world, fo_get(victim, FO_ID), signal, blow.cost_source);
}

void fo_raise_death(fo_world *world, fo_row victim, fo_blow blow) {
    notify_blow(world, FO_NOTE_DIED, victim, blow);
    tell_victim(world, victim, blow, FO_DIED, 0);
}

// Gives the amount that is left after each of the victim's machines has had its turn.
static fo_number run_on_damage(fo_world *world, fo_row victim, fo_blow blow) {
    fo_worker *worker = &world->workers[0];
    fo_vec amount = {{blow.amount}};
    FO_EACH (machine, victim.store->kind->plan->machines) {
        if (!machine->on_damage) {
            continue;
        }
        const fo_cell parameters[] = {amount.x, blow.label, blow.attacker};
        for (size_t i = 0; i < FO_COUNT(parameters); i++) {
            worker->parameters[i] = (fo_lanes){&parameters[i]};
        }
        worker->store = victim.store;
        worker->machine = machine;
        worker->view = FO_AS_TICK_BEGAN;
        worker->answers = &amount;
        fo_run(worker, machine->on_damage, (uint32_t[FO_LANE_GROUP]){victim.index}, 1);
        for (size_t i = 0; i < FO_COUNT(parameters); i++) {
            worker->parameters[i] = (fo_lanes){0};
        }
        worker->answers = NULL;
        fo_collect_charges(world);
    }
    return amount.x;
}

bool fo_damage(fo_world *world, fo_row victim, fo_blow blow) {
    fo_number health = fo_get(victim, FO_HEALTH);
    if (health <= 0 || blow.amount <= 0 || fo_get(victim, FO_IMMORTAL)) {
        return false;
    }
    blow.amount = run_on_damage(world, victim, blow);
    if (blow.amount <= 0) {
        return false;
    }
    fo_put(victim, FO_HEALTH, FO_MAX(health - blow.amount, 0));
    notify_blow(world, FO_NOTE_DAMAGED, victim, blow);
    tell_victim(world, victim, blow, FO_HURT, blow.amount);
    fo_signal landed = {FO_LANDED, fo_get(victim, FO_ID), blow.amount, .label = blow.label};
    fo_raise_signal(world, blow.attacker, landed, blow.cost_source);
    if (blow.amount >= health) {
        fo_raise_death(world, victim, blow);
    }
    return true;
}
