// One tick.
#include "sim/tick/core.h"

#include <inttypes.h>

static const struct {
    const char *name;
    void (*run)(fo_world *world);
} phases[] = {
    {"machines", fo_step_machines},     {"effects", fo_land_effects},
    {"motion", fo_move_bodies},         {"touches", fo_find_touches},
    {"life cycle", fo_turn_life_cycle}, {"invariants", fo_check_invariants},
};

static void tell_of_phase(fo_world *world, const char *name) {
    if (world->observer.note) {
        fo_publish(world);
        fo_tell(world, (fo_note){.type = FO_NOTE_PHASE, .text = name}, (fo_row){0}, NULL);
    }
}

static void begin_tick(fo_world *world) {
    world->tick++;
    world->stores[FO_EVENT_TABLE].count = 0;
    world->effect_order.count = world->births.count = 0;
    world->trips.count = world->arrivals.count = 0;
    for (size_t w = 0; w < world->worker_count; w++) {
        world->workers[w].effects.count = 0;
    }
    fo_clear_charges(world);
}

static void run_phases(fo_world *world, const fo_input *inputs, size_t count) {
    begin_tick(world);
    tell_of_phase(world, "inputs");
    fo_apply_inputs(world, inputs, count);
    for (size_t i = 0; i < FO_COUNT(phases) && !fo_has_failed(world); i++) {
        tell_of_phase(world, phases[i].name);
        phases[i].run(world);
    }
    tell_of_phase(world, NULL);
    fo_publish(world);
}

bool fo_world_step(fo_world *world, const fo_input *inputs, size_t count, fo_error *error) {
    if (!fo_world_check_functions(world, error)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!fo_game_check_input(world->game, &inputs[i], error)) {
            return false;
        }
    }
    if (world->tick == FO_TICK_MAX) {
        return fo_fail(error, FO_LIMIT, "a world cannot run past tick %" PRId64, FO_TICK_MAX);
    }
    if (!fo_has_failed(world)) {
        run_phases(world, inputs, count);
    }
    if (!fo_has_failed(world)) {
        return true;
    }
    fo_pass_on(error, &world->failure);
    // The tick was whole, so whether to go on is for the caller to say.
    if (world->failure.code == FO_INVARIANT) {
        world->failure.code = FO_OK;
    }
    return false;
}

void fo_world_observe(fo_world *world, fo_observer observer) {
    world->observer = observer;
}

void fo_tell(const fo_world *world, fo_note note, fo_row entity, const fo_site *site) {
    if (entity.store) {
        note.entity = fo_get(entity, FO_ID);
        note.kind = entity.store->kind->name;
    }
    if (site) {
        note.file = site->where.file;
        note.line = site->where.line;
        note.column = site->where.column;
        note.text = note.text ? note.text : site->text;
    }
    if (site && site->machine) {
        note.machine = site->machine->name;
        note.state = site->machine->states.items[site->state].path;
        note.transition = site->transition;
    }
    world->observer.note(world->observer.context, &note);
}

const char *fo_game_spell(const fo_game *game, fo_cell name) {
    return name ? game->symbols.texts.items[name] : NULL;
}
