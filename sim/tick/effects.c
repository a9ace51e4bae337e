// Phase 3: effects land, by the actor's id and then in the order that it did them.
#include "sim/tick/core.h"

#include "sim/number/vec.h"

static bool put_in_order(fo_world *world) {
    fo_sorter *order = &world->effect_order;
    for (size_t w = 0; w < world->busy_workers; w++) {
        const fo_worker *worker = &world->workers[w];
        if (!FO_RESERVE(*order, order->count + worker->effects.count)) {
            return false;
        }
        for (size_t i = 0; i < worker->effects.count; i++) {
            order->items[order->count++] = fo_noted_by(w, i, worker->effects.items[i].actor);
        }
    }
    return fo_sort(order);
}

const fo_effect *fo_effect_at(const fo_world *world, size_t order) {
    fo_sort_item item = world->effect_order.items[order];
    return &fo_noter(world, item)->effects.items[fo_note_index(item)];
}

void fo_tell_of_effect(const fo_world *world, const fo_effect *effect, fo_row target) {
    if (fo_is_watched(world, target.store ? fo_get(target, FO_ID) : FO_NONE)) {
        fo_note note = {.type = FO_NOTE_EFFECT,
                        .other = effect->actor,
                        .value = {.type = FO_NUMBER, .cell = effect->value},
                        .vector = effect->vector};
        fo_tell(world, note, target, effect->site);
    }
}

bool fo_damage(fo_world *world, fo_row victim, fo_id attacker, fo_number amount, uint32_t culprit) {
    fo_number health = fo_get(victim, FO_HEALTH);
    if (health <= 0 || amount <= 0 || fo_get(victim, FO_IMMORTAL)) {
        return false;
    }
    fo_id id = fo_get(victim, FO_ID);
    fo_put(victim, FO_HEALTH, FO_MAX(health - amount, 0));
    fo_raise_signal(world, id, (fo_signal){FO_HURT, attacker, amount}, culprit);
    fo_raise_signal(world, attacker, (fo_signal){FO_LANDED, id, amount}, culprit);
    if (amount >= health) {
        fo_raise_signal(world, id, (fo_signal){FO_DIED, attacker}, culprit);
    }
    return true;
}

// A duration of 0 changes nothing, and a negative one is for good.
static void slow(const fo_world *world, const fo_effect *effect, fo_row row, uint32_t pace_column,
                 uint32_t until_column) {
    if (effect->extra) {
        int64_t ticks = (effect->extra + FO_ONE - 1) / FO_ONE;
        fo_put(row, pace_column, FO_MIN(FO_MAX(effect->value, 0), FO_ONE));
        fo_put(row, until_column, effect->extra < 0 ? 0 : world->tick + ticks);
    }
}

static void hit(fo_world *world, const fo_effect *effect, fo_row target) {
    fo_put_vec(target, FO_PUSHES, fo_vec_add(fo_get_vec(target, FO_PUSHES), effect->vector));
    if (effect->type == FO_EFFECT_HIT) {
        fo_vec relative = fo_vec_subtract(effect->vector, fo_get_vec_before(target, FO_VELOCITY));
        fo_number amount = fo_multiply(fo_length(relative), target.store->kind->impact);
        fo_damage(world, target, effect->actor, amount, effect->site->culprit);
    }
}

static void land_on(fo_world *world, const fo_effect *effect, fo_row target) {
    const fo_site *site = effect->site;
    fo_tell_of_effect(world, effect, target);
    switch (effect->type) {
    case FO_EFFECT_SEND:
    case FO_EFFECT_BROADCAST:
        fo_queue_signal(world, fo_get(target, FO_ID),
                        (fo_signal){site->subject, effect->actor, effect->value, effect->vector});
        break;
    case FO_EFFECT_DAMAGE:
    case FO_EFFECT_STRIKE:
        fo_damage(world, target, effect->actor, effect->value, site->culprit);
        break;
    case FO_EFFECT_HEAL:
        if (effect->value > 0 && fo_get(target, FO_HEALTH) > 0) {
            fo_number healed = fo_get(target, FO_HEALTH) + effect->value;
            fo_put(target, FO_HEALTH, FO_MIN(healed, target.store->kind->health));
        }
        break;
    case FO_EFFECT_PUSH:
    case FO_EFFECT_HIT:
        hit(world, effect, target);
        break;
    case FO_EFFECT_SLOW:
        slow(world, effect, target, FO_SLOW, FO_SLOW_UNTIL);
        break;
    case FO_EFFECT_TRAVEL:
        fo_check_memory(
            world, FO_PUSH(world->trips, (fo_trip){effect->target, effect->value, effect->vector}));
        break;
    default:
        FO_ASSERT(false); // No other effect has a target.
    }
}

static void land_on_group(fo_world *world, const fo_effect *effect) {
    uint32_t group = effect->site->group;
    fo_crowd *crowd =
        &world->rosters[group].crowds[fo_space_of(world, fo_find_present(world, effect->actor))];
    fo_indices *found = &world->workers[0].found;
    bool is_strike = effect->type == FO_EFFECT_STRIKE;
    if (is_strike && !fo_find_within(world, group, crowd, effect->vector, effect->extra, found)) {
        return;
    }
    for (size_t i = 0; i < (is_strike ? found->count : crowd->count); i++) {
        const fo_member *member = &crowd->members[is_strike ? found->items[i] : i];
        if (member->id != effect->actor && fo_charge_world(world, effect->site->culprit)) {
            land_on(world, effect, member->row);
        }
    }
}

// How many of its kind the actor has spawned so far in this tick.
static uint64_t count_elders(const fo_world *world, const fo_effect *spawn) {
    for (size_t i = world->births.count; i-- > 0;) {
        const fo_effect *earlier = fo_effect_at(world, world->births.items[i].effect);
        if (earlier->actor != spawn->actor) {
            break;
        }
        if (earlier->site->subject == spawn->site->subject) {
            return world->births.items[i].elders + 1;
        }
    }
    return 0;
}

// Children are counted by kind, so that one more bullet leaves the luck of a minion alone.
static void plan_birth(fo_world *world, const fo_effect *effect, size_t order) {
    fo_row parent = fo_find_present(world, effect->actor);
    uint64_t litter = fo_mix(~(uint64_t)fo_get(parent, FO_LUCK), (uint64_t)world->tick);
    uint64_t elders = count_elders(world, effect);
    fo_birth birth = {order, elders,
                      fo_key_in_list(world->game, litter, effect->site->subject, elders),
                      fo_get(parent, FO_ZONE), fo_get(parent, FO_FACING)};
    fo_check_memory(world, FO_PUSH(world->births, birth));
}

static void emit(fo_world *world, const fo_effect *effect) {
    fo_row globals = fo_globals(world), event = fo_store_add(&world->stores[FO_EVENT_TABLE]);
    if (fo_check_memory(world, event.store)) {
        fo_put(globals, FO_LAST_EVENT, fo_get(globals, FO_LAST_EVENT) + 1);
        fo_put(event, FO_EVENT_NUMBER, fo_get(globals, FO_LAST_EVENT));
        fo_put(event, FO_EVENT_NAME, effect->site->subject);
        fo_put(event, FO_EVENT_ENTITY, effect->actor);
        fo_put(event, FO_EVENT_ZONE, fo_get(fo_find_present(world, effect->actor), FO_ZONE));
        fo_put_vec(event, FO_EVENT_POSITION, effect->vector);
        fo_put(event, FO_EVENT_VALUE, effect->value);
    }
}

static void change_shared(const fo_world *world, const fo_effect *effect) {
    fo_row globals = fo_globals(world);
    for (uint32_t axis = 0; axis < (effect->site->type == FO_VEC ? 3 : 1); axis++) {
        uint32_t column = effect->site->subject + axis;
        fo_cell cell = effect->vector.axis[axis];
        fo_put(globals, column,
               effect->type == FO_EFFECT_ADD_SHARED ? fo_add(fo_get(globals, column), cell) : cell);
    }
}

static void land_on_world(fo_world *world, const fo_effect *effect) {
    const fo_game *game = world->game;
    fo_row globals = fo_globals(world);
    const fo_zone *zone = fo_zone_named(game, effect->target);
    fo_tell_of_effect(world, effect, (fo_row){0});
    if (effect->type == FO_EFFECT_EMIT) {
        emit(world, effect);
    } else if (effect->type == FO_EFFECT_OUTCOME) {
        if (!effect->value || !fo_get(globals, FO_OUTCOME)) {
            fo_put(globals, FO_OUTCOME, effect->value);
        }
    } else if (effect->type == FO_EFFECT_SET_SHARED || effect->type == FO_EFFECT_ADD_SHARED) {
        change_shared(world, effect);
    } else if (zone && effect->type == FO_EFFECT_RESET) {
        world->zones[zone - game->zones.items].must_reset = true;
    } else if (zone) {
        slow(world, effect, globals, fo_zone_column(game, zone, FO_ZONE_SLOW),
             fo_zone_column(game, zone, FO_ZONE_SLOW_UNTIL));
    }
}

static void land(fo_world *world, size_t order) {
    const fo_effect *effect = fo_effect_at(world, order);
    switch (effect->type) {
    case FO_EFFECT_BROADCAST:
    case FO_EFFECT_STRIKE:
        land_on_group(world, effect);
        break;
    case FO_EFFECT_SPAWN:
        plan_birth(world, effect, order);
        break;
    case FO_EFFECT_DRESS: // It waits with its spawn.
        break;
    case FO_EFFECT_SET_SHARED:
    case FO_EFFECT_ADD_SHARED:
    case FO_EFFECT_SLOW_ZONE:
    case FO_EFFECT_RESET:
    case FO_EFFECT_EMIT:
    case FO_EFFECT_OUTCOME:
        land_on_world(world, effect);
        break;
    default: {
        fo_row target = fo_find(world, effect->target);
        if (target.store) {
            land_on(world, effect, target);
        }
    }
    }
}

void fo_land_effects(fo_world *world) {
    fo_check_memory(world, put_in_order(world));
    for (size_t order = 0; order < world->effect_order.count && !fo_has_failed(world); order++) {
        land(world, order);
    }
}
