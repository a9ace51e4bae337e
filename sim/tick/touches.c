// Phase 5: touches. Workers find them all first, so that who takes part is settled as the phase
// begins; then they land in order.
#include "sim/actions/actions.h"
#include "sim/actions/damage.h"
#include "sim/physics/colliders.h"
#include "sim/space/impact.h"
#include "sim/tick/phases.h"
#include "sim/vm/kind_keys.h"
#include "sim/world/limits.h"

static bool can_touch(fo_row toucher) {
    return fo_is_alive(toucher) && !fo_get(toucher, FO_DESPAWNED) && !fo_get(toucher, FO_SPENT) &&
           fo_get(toucher, FO_PACE);
}

// Finding ----------------------------------------------------------------------------------------

static void note_touch(fo_worker *worker, fo_row toucher, fo_row victim, const fo_touch *touch) {
    if (!fo_charge(worker, fo_cost_of_kind(worker->world->game, toucher.store->kind))) {
        return;
    }
    fo_contact contact = {toucher, victim, .touch = touch, .damage = touch->damage};
    if (touch->damage_program) {
        contact.damage =
            fo_ask_about(worker, touch->damage_program, toucher, fo_get(victim, FO_ID));
    }
    worker->is_out_of_memory |= !FO_PUSH(worker->contacts, contact);
}

// The members that a touch may reach; NULL if none is anywhere near the toucher.
static const fo_local_group *victims_near(const fo_worker *worker, fo_row toucher,
                                          const fo_touch *touch) {
    const fo_world *world = worker->world;
    const fo_local_group *local =
        &world->groups[FO_TOUCHABLE][touch->victims.group].spaces[fo_space_of(world, toucher)];
    fo_box swept = fo_swept_box(world->game, toucher);
    return local->count && fo_occupancy_may_touch(&local->occupancy, &swept) ? local : NULL;
}

static fo_hull hull_of(const fo_moving_box *box) {
    return (fo_hull){fo_box_around(box->from, box->half), fo_box_around(box->to, box->half)};
}

// Nothing can overlap a solid, so two bodies that end flush also meet if either of them is one.
static bool may_meet_flush(const fo_game *game, fo_row toucher, const fo_touch *touch) {
    bool has_solids = fo_keeps(toucher, FO_SOLID);
    FO_EACH (kind, game->groups.items[touch->victims.group].kinds) {
        has_solids |= fo_has_column(game->kinds.items[*kind].plan, FO_SOLID);
    }
    return has_solids;
}

static bool meets_or_ends_flush(fo_row toucher, fo_row victim, unsigned dimensions) {
    fo_moving_box moves[2] = {fo_move_of(toucher), fo_move_of(victim)};
    fo_hull own = hull_of(&moves[0]), other = hull_of(&moves[1]);
    fo_fraction when;
    return fo_hulls_meet(&own, &other, dimensions, &when) ||
           ((fo_is_solid(toucher) || fo_is_solid(victim)) &&
            fo_boxes_are_flush(&own.end, &other.end, dimensions));
}

// Leaves in the worker's `found` the members that the toucher meets during its move.
static void sweep(fo_worker *worker, fo_row toucher, const fo_touch *touch,
                  const fo_local_group *local) {
    const fo_game *game = worker->world->game;
    fo_indices *found = &worker->found;
    found->count = 0;
    if (!local) {
        return;
    }
    fo_moving_box move = fo_move_of(toucher);
    bool counts_flush = may_meet_flush(game, toucher, touch);
    for (unsigned axis = 0; counts_flush && axis < game->dimensions; axis++) {
        move.half.axis[axis]++;
    }
    if (!fo_sweep_all(&local->trees[FO_AS_MOVES], local->moves.items, &move, found)) {
        worker->is_out_of_memory = true;
        found->count = 0;
    }
    if (counts_flush) {
        size_t kept = 0;
        FO_EACH (item, *found) {
            found->items[kept] = *item;
            kept += meets_or_ends_flush(toucher, local->members[*item].row, game->dimensions);
        }
        found->count = kept;
    }
}

static void find_all(fo_worker *worker, fo_row toucher, const fo_touch *touch) {
    const fo_local_group *local = victims_near(worker, toucher, touch);
    sweep(worker, toucher, touch, local);
    for (size_t i = 0; local && i < worker->found.count; i++) {
        const fo_member *member = &local->members[worker->found.items[i]];
        if (member->id != fo_get(toucher, FO_ID) &&
            fo_passes(worker, &touch->victims, toucher, member->id)) {
            note_touch(worker, toucher, member->row, touch);
        }
    }
}

static bool passes_over(fo_row shot, fo_id id) {
    const fo_kind *kind = shot.store->kind;
    bool passes = id == fo_get(shot, FO_OWNER) || id == fo_get(shot, FO_ID);
    for (uint32_t i = 0; i < kind->pierce; i++) {
        passes |= id == fo_get(shot, kind->plan->pierced_column + i);
    }
    return passes;
}

static uint32_t hits_left(fo_row shot) {
    const fo_kind *kind = shot.store->kind;
    uint32_t left = 1;
    for (uint32_t i = 0; i < kind->pierce; i++) {
        left += !fo_get(shot, kind->plan->pierced_column + i);
    }
    return left;
}

// The usual shot has one touch and no condition. It asks the tree for one victim after another, so
// its cost does not grow with the size of a pile that it flies into.
static void find_first_hits(fo_worker *worker, fo_row shot, const fo_touch *touch) {
    const fo_local_group *local = victims_near(worker, shot, touch);
    if (!local) {
        return;
    }
    fo_moving_box move = fo_move_of(shot);
    uint32_t met[FO_MAX_PIERCE + 3], left = hits_left(shot); // Its victims, its owner and itself.
    for (size_t count = 0; left > 0 && count < FO_COUNT(met); count++) {
        met[count] =
            fo_sweep_first(&local->trees[FO_AS_MOVES], local->moves.items, &move, met, count);
        if (met[count] == FO_NO_ITEM) {
            return;
        }
        if (!passes_over(shot, local->members[met[count]].id)) {
            note_touch(worker, shot, local->members[met[count]].row, touch);
            left--;
        }
    }
}

// Lists in the worker's `hits` all whom the shot's `once` touches meet and accept.
static void list_hits(fo_worker *worker, fo_row shot) {
    worker->hits.count = 0;
    FO_EACH (touch, shot.store->kind->touches) {
        const fo_local_group *local = touch->once ? victims_near(worker, shot, touch) : NULL;
        sweep(worker, shot, touch, local);
        for (size_t i = 0; local && i < worker->found.count; i++) {
            const fo_member *member = &local->members[worker->found.items[i]];
            if (!passes_over(shot, member->id) &&
                fo_passes(worker, &touch->victims, shot, member->id)) {
                worker->is_out_of_memory |=
                    !FO_PUSH(worker->hits, (fo_contact){shot, member->row, .touch = touch});
            }
        }
    }
}

// When a mover first overlaps another; or the end of the move, if it only ends flush with it.
static fo_fraction moment_of_meeting(const fo_moving_box *mover, const fo_moving_box *other,
                                     unsigned dimensions) {
    fo_hull a = hull_of(mover), b = hull_of(other);
    fo_fraction when;
    return fo_hulls_meet(&a, &b, dimensions, &when) ? when : (fo_fraction){1, 1};
}

// Below zero if `mover` meets `a` before it meets `b`.
static int compare_meetings(const fo_moving_box *mover, const fo_moving_box *a,
                            const fo_moving_box *b, unsigned dimensions) {
    return fo_compare_fractions(moment_of_meeting(mover, a, dimensions),
                                moment_of_meeting(mover, b, dimensions));
}

// The shot takes them in the order in which it meets them. Ties go to the lower id, and a victim
// that two touches accept gets the one that is listed first.
static void find_judged_hits(fo_worker *worker, fo_row shot) {
    fo_moving_box move = fo_move_of(shot);
    list_hits(worker, shot);
    for (uint32_t left = hits_left(shot); left && worker->hits.count; left--) {
        fo_contact first = worker->hits.items[0];
        FO_EACH (hit, worker->hits) {
            fo_moving_box a = fo_move_of(hit->victim), b = fo_move_of(first.victim);
            int order = compare_meetings(&move, &a, &b, worker->world->game->dimensions);
            bool is_lower = fo_get(hit->victim, FO_ID) < fo_get(first.victim, FO_ID);
            first = order < 0 || (order == 0 && is_lower) ? *hit : first;
        }
        note_touch(worker, shot, first.victim, first.touch);
        size_t kept = 0;
        FO_EACH (hit, worker->hits) {
            worker->hits.items[kept] = *hit;
            kept += fo_get(hit->victim, FO_ID) != fo_get(first.victim, FO_ID);
        }
        worker->hits.count = kept;
    }
}

static void find_victims(fo_worker *worker, fo_row toucher) {
    const fo_kind *kind = toucher.store->kind;
    FO_EACH (touch, kind->touches) {
        if (!touch->once) {
            find_all(worker, toucher, touch);
        }
    }
    if (kind->is_shot && kind->touches.count == 1 && !kind->touches.items->victims.condition &&
        !may_meet_flush(worker->world->game, toucher, kind->touches.items)) {
        find_first_hits(worker, toucher, kind->touches.items);
    } else if (kind->is_shot) {
        find_judged_hits(worker, toucher);
    }
}

static void search_share(fo_worker *worker) {
    int64_t limit = worker->world->game->limits.effects;
    worker->contacts.count = 0;
    FO_EACH_KIND (store, worker->world) {
        uint32_t first, end;
        fo_worker_rows(worker, store, &first, &end);
        bool touches = store->kind->touches.count;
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

// Landing ----------------------------------------------------------------------------------------

static void use_up(fo_row shot, fo_id victim) {
    const fo_kind *kind = shot.store->kind;
    for (uint32_t i = 0; i < kind->pierce; i++) {
        if (!fo_get(shot, kind->plan->pierced_column + i)) {
            fo_put(shot, kind->plan->pierced_column + i, victim);
            return;
        }
    }
    fo_put(shot, FO_SPENT, 1);
}

static void land_touch(fo_world *world, const fo_contact *contact) {
    fo_row toucher = contact->row, victim = contact->victim;
    const fo_kind *kind = toucher.store->kind;
    const fo_touch *touch = contact->touch;
    fo_id id = fo_get(toucher, FO_ID), victim_id = fo_get(victim, FO_ID);
    int64_t grazed = fo_get(victim, FO_GRAZED);
    bool has_grace = grazed && (world->tick - grazed) * FO_ONE < victim.store->kind->grace;
    fo_queue_signal(world, id, (fo_signal){FO_TOUCHED, victim_id, .label = touch->label});
    // A shot's blow is its owner's. Its origin is its own, which outlives the owner.
    fo_blow blow = {.attacker =
                        touch->once && fo_get(toucher, FO_OWNER) ? fo_get(toucher, FO_OWNER) : id,
                    .amount = contact->damage,
                    .cost_source = fo_cost_of_kind(world->game, kind),
                    .label = touch->label,
                    .origin = fo_origin_of(toucher),
                    .player = fo_origin_player_of(toucher)};
    if (!has_grace && fo_damage(world, victim, blow)) {
        fo_put_if_kept(victim, FO_GRAZED, world->tick);
        if (world->observer.note) {
            fo_site site = {kind->where, "touch", .action = fo_action_named("touch")};
            fo_notify_effect(world,
                             &(fo_effect){&site, id, .value = blow.amount, .label = touch->label},
                             victim);
        }
    }
    if (touch->once) {
        use_up(toucher, victim_id);
    }
}

// The phase --------------------------------------------------------------------------------------

static bool touches_group(const fo_kind *kind, uint32_t group) {
    FO_EACH (touch, kind->touches) {
        if (touch->victims.group == group) {
            return true;
        }
    }
    return false;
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
        bool touches = touches_group(store->kind, group);
        for (fo_row row = {store, 0}; touches && row.index < store->count; row.index++) {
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
        for (size_t i = 0; store->count && i < store->kind->touches.count; i++) {
            uint32_t group = store->kind->touches.items[i].victims.group;
            if (!world->groups[FO_TOUCHABLE][group].is_current) {
                map_touchers(world, group);
                fo_gather(world, FO_TOUCHABLE, group, 1U << FO_AS_MOVES);
                any = true;
            }
        }
    }
    if (!any) {
        return;
    }
    fo_prepare_kind_keys(world);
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
        land_touch(world, touch);
    }
}
