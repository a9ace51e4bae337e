// Phase 5: touches. Workers find them all first, so that who takes part is settled as the phase
// begins; then they land in order.
#include "sim/actions/actions.h"
#include "sim/actions/damage.h"
#include "sim/tick/phases.h"
#include "sim/world/limits.h"

static bool can_touch(fo_row toucher) {
    return fo_is_alive(toucher) && !fo_get(toucher, FO_DESPAWNED) && !fo_get(toucher, FO_SPENT) &&
           fo_get(toucher, FO_PACE);
}

static void note_touch(fo_worker *worker, fo_row toucher, fo_row victim) {
    if (fo_charge(worker, fo_cost_of_kind(worker->world->game, toucher.store->kind))) {
        worker->is_out_of_memory |= !FO_PUSH(worker->contacts, (fo_contact){toucher, victim});
    }
}

static bool passes_over(fo_row shot, fo_id id) {
    const fo_kind *kind = shot.store->kind;
    bool passes = id == fo_get(shot, FO_OWNER) || id == fo_get(shot, FO_ID);
    for (uint32_t i = 0; i < kind->touch.pierce; i++) {
        passes |= id == fo_get(shot, kind->plan->pierced_column + i);
    }
    return passes;
}

// A shot meets its victims one after another, until it has no piercing left.
static void find_first(fo_worker *worker, fo_row shot, const fo_local_group *local,
                       const fo_moving_box *path) {
    const fo_kind *kind = shot.store->kind;
    uint32_t met[FO_MAX_PIERCE + 3], left = 1; // Its victims, its owner and itself.
    for (uint32_t i = 0; i < kind->touch.pierce; i++) {
        left += !fo_get(shot, kind->plan->pierced_column + i);
    }
    for (size_t count = 0; left > 0 && count < FO_COUNT(met); count++) {
        met[count] =
            fo_sweep_first(&local->trees[FO_AS_MOVES], local->moves.items, path, met, count);
        if (met[count] == FO_NO_ITEM) {
            return;
        }
        if (!passes_over(shot, local->members[met[count]].id)) {
            note_touch(worker, shot, local->members[met[count]].row);
            left--;
        }
    }
}

static void find_victims(fo_worker *worker, fo_row toucher) {
    const fo_kind *kind = toucher.store->kind;
    const fo_group_index *victims = &worker->world->groups[FO_TOUCHABLE][kind->touch.group];
    const fo_local_group *local = &victims->spaces[fo_space_of(worker->world, toucher)];
    fo_box swept = fo_swept_box(worker->world->game, toucher);
    if (!local->count || !fo_occupancy_may_touch(&local->occupancy, &swept)) {
        return;
    }
    fo_moving_box path = fo_move_of(toucher);
    if (kind->touch.once) {
        find_first(worker, toucher, local, &path);
    } else if (fo_sweep_all(&local->trees[FO_AS_MOVES], local->moves.items, &path,
                            &worker->found)) {
        FO_EACH (met, worker->found) {
            if (local->members[*met].id != fo_get(toucher, FO_ID)) {
                note_touch(worker, toucher, local->members[*met].row);
            }
        }
    } else {
        worker->is_out_of_memory = true;
    }
}

static void search_share(fo_worker *worker) {
    int64_t limit = worker->world->game->limits.effects;
    worker->contacts.count = 0;
    FO_EACH_KIND (store, worker->world) {
        uint32_t first, end;
        fo_worker_rows(worker, store, &first, &end);
        bool touches = store->kind->touch.group != FO_NO_INDEX;
        for (fo_row row = {store, first};
             touches && row.index < end && worker->load <= limit && !fo_is_interrupted(worker);
             row.index++) {
            if (can_touch(row)) {
                find_victims(worker, row);
            } else if (fo_get(row, FO_SPENT) && fo_get(row, FO_PACE)) {
                fo_put(row, FO_DESPAWNED, 1); // Only now, as it can be touched in its last tick.
            }
        }
    }
}

static void use_up(fo_row shot, fo_id victim) {
    const fo_kind *kind = shot.store->kind;
    for (uint32_t i = 0; i < kind->touch.pierce; i++) {
        if (!fo_get(shot, kind->plan->pierced_column + i)) {
            fo_put(shot, kind->plan->pierced_column + i, victim);
            return;
        }
    }
    fo_put(shot, FO_SPENT, 1);
}

static void land_touch(fo_world *world, fo_row toucher, fo_row victim) {
    const fo_kind *kind = toucher.store->kind;
    fo_id id = fo_get(toucher, FO_ID), victim_id = fo_get(victim, FO_ID);
    fo_id attacker = kind->touch.once && fo_get(toucher, FO_OWNER) ? fo_get(toucher, FO_OWNER) : id;
    int64_t grazed = fo_get(victim, FO_GRAZED);
    bool has_grace = grazed && (world->tick - grazed) * FO_ONE < victim.store->kind->grace;
    fo_queue_signal(world, id, (fo_signal){FO_TOUCHED, victim_id});
    fo_blow blow = {attacker, kind->touch.damage, fo_cost_of_kind(world->game, kind)};
    if (!has_grace && fo_damage(world, victim, blow)) {
        fo_put_if_kept(victim, FO_GRAZED, world->tick);
        if (world->observer.note) {
            fo_site site = {kind->where, "touch", .action = fo_action_named("touch")};
            fo_notify_effect(world, &(fo_effect){&site, id, .value = blow.amount}, victim);
        }
    }
    if (kind->touch.once) {
        use_up(toucher, victim_id);
    }
}

// In a large group, most members have nothing near them, and are not worth putting in a tree.
static void map_touchers(fo_world *world, uint32_t group) {
    enum { LARGE = 256 };
    const fo_game *game = world->game;
    size_t victims = 0;
    FO_EACH (kind, game->groups.items[group].kinds) {
        victims += fo_store_of(world, *kind)->count;
    }
    world->touchers.words = NULL;
    world->boxes.count = 0;
    if (victims < LARGE || !FO_RESERVE(world->boxes, world->entity_count)) {
        return;
    }
    FO_EACH_KIND (store, world) {
        for (fo_row row = {store, 0}; store->kind->touch.group == group && row.index < store->count;
             row.index++) {
            world->boxes.items[world->boxes.count++] = fo_swept_box(game, row);
        }
    }
    world->touchers = fo_occupancy_plan(world->boxes.items, world->boxes.count, game->dimensions);
    if (FO_RESERVE(world->toucher_words, world->touchers.word_count)) {
        fo_occupancy_fill(&world->touchers, world->toucher_words.items, world->boxes.items,
                          world->boxes.count);
    }
}

void fo_find_touches(fo_world *world) {
    bool any = false;
    fo_expire_groups(world, FO_TOUCHABLE);
    FO_EACH_KIND (store, world) {
        uint32_t group = store->kind->touch.group;
        if (store->count && group != FO_NO_INDEX &&
            !world->groups[FO_TOUCHABLE][group].is_current) {
            map_touchers(world, group);
            fo_gather(world, FO_TOUCHABLE, group, 1U << FO_AS_MOVES);
            any = true;
        }
    }
    if (!any) {
        return;
    }
    fo_run_on_workers(world, search_share);
    fo_sorter *order = &world->sorter;
    order->count = 0;
    for (size_t w = 0; w < world->busy_workers && !fo_has_failed(world); w++) {
        for (size_t i = 0; i < world->workers[w].contacts.count; i++) {
            fo_id toucher = fo_get(world->workers[w].contacts.items[i].row, FO_ID);
            fo_check_memory(world, FO_PUSH(*order, fo_queued_by(w, i, toucher)));
        }
    }
    fo_check_memory(world, fo_sort(order));
    for (size_t i = 0; i < order->count && !fo_has_failed(world); i++) {
        fo_sort_item item = order->items[i];
        const fo_contact *touch =
            &world->workers[fo_queued_worker(item)].contacts.items[fo_queued_index(item)];
        land_touch(world, touch->row, touch->victim);
    }
}
