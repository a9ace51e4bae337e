// One tick: its phases, in order. docs/rules.md says what each of them does.
#include "sim/tick/phases.h"
#include "sim/world/limits.h"
#include "sim/world/observe.h"

#include <inttypes.h>

static const struct {
    const char *name;
    void (*run)(fo_world *world);
} phases[] = {
    {"machines", fo_step_machines},    {"effects", fo_land_effects},
    {"motion", fo_move_bodies},        {"touches", fo_find_touches},
    {"life cycle", fo_run_life_cycle}, {"invariants", fo_check_invariants},
};

static void notify_phase(fo_world *world, const char *name) {
    if (fo_is_observed(world, FO_NOTE_PHASE)) {
        fo_publish(world);
        fo_notify(world, (fo_note){.type = FO_NOTE_PHASE, .text = name}, (fo_row){0}, NULL);
    }
}

static void begin_tick(fo_world *world) {
    world->tick++;
    world->stores[FO_EVENT_TABLE].count = 0;
    world->effect_order.count = world->spawns.count = world->initializers.count = 0;
    world->becoming.count = world->teleports.count = world->arrivals.count = 0;
    for (size_t w = 0; w < world->worker_count; w++) {
        world->workers[w].effects.count = 0;
    }
    fo_clear_charges(world);
}

static void run_phases(fo_world *world, const fo_input *inputs, size_t count) {
    begin_tick(world);
    notify_phase(world, "inputs");
    fo_apply_inputs(world, inputs, count);
    for (size_t i = 0; i < FO_COUNT(phases) && !fo_has_failed(world); i++) {
        notify_phase(world, phases[i].name);
        phases[i].run(world);
    }
    notify_phase(world, NULL);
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
