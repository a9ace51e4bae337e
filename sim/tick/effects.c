// Phase 3: effects land, by the actor's id and then in the order that it did them.
#include "sim/actions/actions.h"
#include "sim/tick/phases.h"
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
    if (target.store) {
        fo_notify_effect(world, effect, target);
        effect->site->action->land(world, effect, target);
    }
}

static void land_on_group(fo_world *world, const fo_effect *effect) {
    const fo_site *site = effect->site;
    uint32_t space = fo_space_of(world, fo_find_present(world, effect->actor));
    fo_local_group *local = &world->groups[FO_AS_TICK_BEGAN][site->group].spaces[space];
    fo_indices *found = &world->workers[0].found;
    bool is_area = site->action->target == FO_ON_AREA;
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

static void land(fo_world *world, const fo_effect *effect) {
    const fo_action *action = effect->site->action;
    bool is_on_zone = action->target == FO_ON_ENTITY_OR_ZONE && effect->site->type == FO_NAME;
    if (action->target == FO_ON_GROUP || action->target == FO_ON_AREA) {
        land_on_group(world, effect);
    } else if (action->target == FO_ON_SPAWN) {
        action->land(world, effect, fo_find_present(world, effect->actor));
    } else if (action->target == FO_ON_WORLD || is_on_zone) {
        fo_notify_effect(world, effect, (fo_row){0});
        action->land(world, effect, fo_world_row(world));
    } else {
        land_on_entity(world, effect, fo_find(world, effect->target));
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
