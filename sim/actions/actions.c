#include "sim/actions/actions.h"

#include "sim/actions/become.h"
#include "sim/actions/damage.h"
#include "sim/actions/slow.h"
#include "sim/actions/spawn.h"
#include "sim/number/vec.h"
#include "sim/world/players.h"

// On entities ------------------------------------------------------------------------------------

static void send(fo_world *world, const fo_effect *effect, fo_row target) {
    fo_signal signal = {effect->site->subject, effect->actor, effect->value, effect->vector,
                        .label = (fo_symbol)effect->label};
    fo_queue_signal(world, fo_get(target, FO_ID), signal);
}

static void damage(fo_world *world, const fo_effect *effect, fo_row target) {
    fo_blow blow = fo_blow_by(world, effect->site->has_credit ? effect->extra : effect->actor);
    blow.amount = effect->value;
    blow.label = (fo_symbol)effect->label;
    blow.cost_source = effect->site->cost_source;
    fo_damage(world, target, blow);
}

static void heal(fo_world *world, const fo_effect *effect, fo_row target) {
    (void)world;
    if (effect->value > 0 && fo_get(target, FO_HEALTH) > 0) {
        fo_number healed = fo_get(target, FO_HEALTH) + effect->value;
        fo_put(target, FO_HEALTH, FO_MIN(healed, fo_get(target, FO_MAX_HEALTH)));
    }
}

// Motion adds the sum to the velocity, so that a push is not undone by the target's own script.
static void push(fo_world *world, const fo_effect *effect, fo_row target) {
    (void)world;
    fo_put_vec(target, FO_PUSHES, fo_vec_add(fo_get_vec(target, FO_PUSHES), effect->vector));
}

static void hit(fo_world *world, const fo_effect *effect, fo_row target) {
    fo_vec relative = fo_vec_subtract(effect->vector, fo_get_vec_before(target, FO_VELOCITY));
    fo_effect blow = *effect;
    blow.value = fo_multiply(fo_length(relative), target.store->kind->impact);
    push(world, effect, target);
    damage(world, &blow, target);
}

static void travel(fo_world *world, const fo_effect *effect, fo_row target) {
    fo_teleport teleport = {fo_get(target, FO_ID), effect->extra, effect->vector};
    fo_check_memory(world, FO_PUSH(world->teleports, teleport));
}

// On the world -----------------------------------------------------------------------------------

static void set_shared(fo_world *world, const fo_effect *effect, fo_row row) {
    (void)world;
    fo_put_value(row, effect->site->column, (fo_value){effect->site->type, .vec = effect->vector});
}

static void add_to_shared(fo_world *world, const fo_effect *effect, fo_row row) {
    for (uint32_t axis = 0; axis < FO_ROOM_FOR(effect->site->type); axis++) {
        uint32_t column = effect->site->column + axis;
        if (axis < world->game->dimensions) {
            fo_put(row, column, fo_add(fo_get(row, column), effect->vector.axis[axis]));
        }
    }
}

static bool can_pay(const fo_world *world, const fo_effect *effect) {
    return fo_get(fo_world_row(world), effect->site->column) >= effect->extra;
}

static void spend(fo_world *world, const fo_effect *effect, fo_row row) {
    fo_put(row, effect->site->column,
           fo_subtract(fo_get(row, effect->site->column), effect->extra));
    send(world, effect, fo_find_present(world, effect->actor));
}

// It goes to the player's entity if that has the var, since the player's row then holds only a
// copy.
static void credit(fo_world *world, const fo_effect *effect, fo_row target) {
    uint32_t var = effect->site->column,
             column = target.store->kind ? target.store->kind->plan->kept_columns[var] : 0;
    if (!column) {
        target = fo_find_player(world, effect->extra / FO_ONE);
        column = world->game->layout->kept_columns[var];
    }
    if (target.store) {
        fo_put(target, column, fo_add(fo_get(target, column), effect->value));
    }
}

static void reset(fo_world *world, const fo_effect *effect, fo_row row) {
    (void)row;
    const fo_zone *zone = fo_zone_named(world->game, effect->extra);
    if (zone) {
        world->zones[zone - world->game->zones.items].must_reset = true;
    }
}

static void emit(fo_world *world, const fo_effect *effect, fo_row row) {
    fo_row event = fo_store_add(&world->stores[FO_EVENT_TABLE]);
    if (fo_check_memory(world, event.store)) {
        fo_put(row, FO_LAST_EVENT, fo_get(row, FO_LAST_EVENT) + 1);
        fo_put(event, FO_EVENT_NUMBER, fo_get(row, FO_LAST_EVENT));
        fo_put(event, FO_EVENT_NAME, effect->site->subject);
        fo_put(event, FO_EVENT_ENTITY, effect->actor);
        fo_put(event, FO_EVENT_ZONE, fo_get(fo_find_present(world, effect->actor), FO_ZONE));
        fo_put_vec(event, FO_EVENT_POSITION, effect->vector);
        fo_put(event, FO_EVENT_VALUE, effect->value);
    }
}

// The first outcome stands until play_on().
static void decide(fo_row row, fo_symbol outcome) {
    if (!fo_get(row, FO_OUTCOME)) {
        fo_put(row, FO_OUTCOME, outcome);
    }
}

static void win(fo_world *world, const fo_effect *effect, fo_row row) {
    (void)effect;
    decide(row, world->game->layout->won);
}

static void lose(fo_world *world, const fo_effect *effect, fo_row row) {
    (void)effect;
    decide(row, world->game->layout->lost);
}

static void play_on(fo_world *world, const fo_effect *effect, fo_row row) {
    (void)world;
    (void)effect;
    fo_put(row, FO_OUTCOME, 0);
}

// The table --------------------------------------------------------------------------------------

static const fo_action rows[] = {
    {"send", "es?nv", FO_ON_ENTITY, send, .options = FO_TAKES_LABEL},
    {"broadcast", "gs?nv", FO_ON_GROUP, send, .options = FO_TAKES_LABEL},
    {"damage",
     "en",
     FO_ON_ENTITY,
     damage,
     {FO_HEALTH},
     .options = FO_TAKES_LABEL | FO_TAKES_CREDIT},
    {"strike",
     "gvrn",
     FO_ON_AREA,
     damage,
     {FO_HEALTH},
     .reads = FO_SIZE,
     .options = FO_TAKES_LABEL},
    {"heal", "en", FO_ON_ENTITY, heal, {FO_HEALTH}},
    {"push", "ev", FO_ON_ENTITY, push, {FO_PUSHES, FO_VELOCITY}},
    {"hit", "ev", FO_ON_ENTITY, hit, {FO_PUSHES, FO_VELOCITY, FO_HEALTH}, .reads = FO_VELOCITY},
    {"slow", "tn?d", FO_ON_ENTITY_OR_ZONE, fo_slow, {FO_SLOW}, "zones"},
    {"freeze", "t?d", FO_ON_ENTITY_OR_ZONE, fo_slow, {FO_SLOW}, "zones"},
    {"travel", "ezv", FO_ON_ENTITY, travel, {FO_POSITION, FO_ZONE, FO_TELEPORTED}},
    {"become", "k", FO_ON_ACTOR, fo_queue_becoming, .writes_under = "id", .format = 2},
    {"credit", "rqn", FO_ON_PLAYER, credit, .writes_under = "vars", .format = 2},
    {"spend", "hrs?nv", FO_ON_WORLD, spend, .writes_under = "shared", .format = 2,
     .can_land = can_pay, .options = FO_TAKES_LABEL},
    {"reset", "z", FO_ON_WORLD, reset, .writes_under = "zones"},
    {"emit", "w?pn", FO_ON_WORLD, emit, .writes_under = "last_event"},
    {"win", "", FO_ON_WORLD, win, .writes_under = "outcome"},
    {"lose", "", FO_ON_WORLD, lose, .writes_under = "outcome"},
    {"play_on", "", FO_ON_WORLD, play_on, .writes_under = "outcome"},
    // The compiler writes these out itself.
    {"spawn", NULL, FO_ON_SPAWN, fo_queue_spawn},
    {"initialize", NULL, FO_ON_SPAWN, fo_queue_initializer},
    {"=", NULL, FO_ON_WORLD, set_shared},
    {"+=", NULL, FO_ON_WORLD, add_to_shared},
    // Phase 5 lands a touch itself. The row only says what one can change.
    {"touch", NULL, FO_ON_ENTITY, NULL, {FO_HEALTH, FO_GRAZED}},
};

const fo_actions fo_all_actions = {rows, FO_COUNT(rows)};
