// Phase 3: effects land, by the actor's id and then in the order that it did them.
#include "sim/actions/actions.h"
#include "sim/tick/phases.h"
#include "sim/world/group_search.h"
#include "sim/world/limits.h"

static bool put_in_order(fo_world *world) {
    fo_sorter *order = &world->effect_order;
    for (size_t w = 0; w < world->busy_workers; w++) {
        const fo_worker *worker = &world->workers[w];
        if (!FO_RESERVE(*order, order->count + worker->effects.count)) {
            return false;
        }
        for (size_t i = 0; i < worker->effects.count; i++) {
            order->items[order->count++] = fo_queued_by(w, i, worker->effects.items[i].actor);
        }
    }
    return fo_sort(order);
}

static void land_on_entity(fo_world *world, const fo_effect *effect, fo_row target) {
    // A predicting client lacks the scripts with which others would react, so it leaves them be.
    if (target.store && (!world->game->is_excerpt || fo_get(target, FO_PLAYER))) {
        fo_notify_effect(world, effect, target);
        const fo_action *action = effect->site->action;
        if (!action->can_land || action->can_land(world, effect)) {
            action->land(world, effect, target);
        }
    }
}

static void land_on_group(fo_world *world, const fo_effect *effect) {
    const fo_site *site = effect->site;
    uint32_t space = fo_space_of(world, fo_find_present(world, effect->actor));
    fo_local_group *local = &world->groups[FO_AS_TICK_BEGAN][site->group].spaces[space];
    fo_indices *found = &world->workers[0].found;
    bool is_area = site->action->target == FO_ON_AREA;
    if (site->has_member) {
        const fo_member *member = &local->members[fo_place_in(local, effect->target)];
        if (!is_area || fo_is_in_area(member, effect->vector, effect->extra)) {
            land_on_entity(world, effect, member->row);
        }
        return;
    }
    if (is_area &&
        !fo_find_in_area(world, site->group, local, effect->vector, effect->extra, found)) {
        return;
    }
    for (size_t i = 0; i < (is_area ? found->count : local->count); i++) {
        const fo_member *member = &local->members[is_area ? found->items[i] : i];
        if (member->id != effect->actor && fo_charge_world(world, site->cost_source)) {
            land_on_entity(world, effect, member->row);
        }
    }
}

static void land_on_world(fo_world *world, const fo_effect *effect) {
    const fo_action *action = effect->site->action;
    fo_notify_effect(world, effect, (fo_row){0});
    if (!action->can_land || action->can_land(world, effect)) {
        action->land(world, effect, fo_world_row(world));
    }
}

static void land(fo_world *world, const fo_effect *effect) {
    const fo_action *action = effect->site->action;
    fo_row target = {0};
    switch (action->target) {
    case FO_ON_GROUP:
    case FO_ON_AREA:
        land_on_group(world, effect);
        return;
    case FO_ON_SPAWN:
        action->land(world, effect, fo_find_present(world, effect->actor));
        return;
    case FO_ON_ENTITY_OR_ZONE:
    case FO_ON_ENTITY:
        if (effect->site->type != FO_NAME) {
            land_on_entity(world, effect, fo_find(world, effect->target));
            return;
        }
        break;
    case FO_ON_ACTOR:
        target = fo_find_present(world, effect->actor);
        break;
    case FO_ON_PLAYER:
        target = fo_find(world, fo_world_player_entity(world, effect->extra / FO_ONE));
        break;
    case FO_ON_WORLD:
        break;
    }
    if (target.store) {
        land_on_entity(world, effect, target);
    } else {
        land_on_world(world, effect);
    }
}

void fo_land_effects(fo_world *world) {
    fo_check_memory(world, put_in_order(world));
    for (size_t i = 0; i < world->effect_order.count && !fo_has_failed(world); i++) {
        fo_sort_item item = world->effect_order.items[i];
        land(world, &world->workers[fo_queued_worker(item)].effects.items[fo_queued_index(item)]);
        if (fo_is_interrupted(&world->workers[0])) {
            fo_collect_charges(world);
        }
    }
}
