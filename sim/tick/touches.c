// Phase 5: touches. Workers find them all first, so that who takes part is settled as the phase
// begins; then they land in order.
#include "sim/actions/actions.h"
#include "sim/actions/damage.h"
#include "sim/physics/colliders.h"
#include "sim/tick/phases.h"
#include "sim/vm/kind_keys.h"
#include "sim/vm/vm.h"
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

static const fo_local_group *victims_of(const fo_world *world, fo_row toucher,
                                        const fo_touch *touch) {
    return &world->groups[FO_TOUCHABLE][touch->victims.group].spaces[fo_space_of(world, toucher)];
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
    fo_hull own = fo_hull_of(&moves[0]), other = fo_hull_of(&moves[1]);
    fo_fraction when;
    return fo_hulls_meet(&own, &other, dimensions, &when) ||
           ((fo_is_solid(toucher) || fo_is_solid(victim)) &&
            fo_boxes_are_flush(&own.end, &other.end, dimensions));
}

// Leaves in the worker's `found` the members that the toucher meets during its move.
static void sweep(fo_worker *worker, fo_row toucher, const fo_touch *touch,
                  const fo_local_group *local) {
    const fo_game *game = worker->world->game;
    const fo_grid *grid = &local->grids[FO_AS_MOVES];
    fo_indices *found = &worker->found;
    bool is_exact = false, has_memory = true;
    found->count = 0;
    if (local->count && grid->is_usable) {
        fo_grid_box boxes[FO_LANE_GROUP];
        fo_box_moves(worker->world, toucher, 1, boxes);
        has_memory = fo_grid_touching(grid, boxes[0], found);
        fo_sort_items(found);
    } else if (local->count) {
        fo_moving_box move = fo_move_of(toucher);
        is_exact = !may_meet_flush(game, toucher, touch);
        for (unsigned axis = 0; !is_exact && axis < game->dimensions; axis++) {
            move.half.axis[axis]++;
        }
        has_memory = fo_sweep_all(&local->trees[FO_AS_MOVES], local->moves.items, &move, found);
    }
    worker->is_out_of_memory |= !has_memory;
    size_t kept = 0;
    for (size_t i = 0; has_memory && i < found->count; i++) {
        found->items[kept] = found->items[i];
        kept += is_exact ||
                meets_or_ends_flush(toucher, local->members[found->items[i]].row, game->dimensions);
    }
    found->count = kept;
}

static void find_all(fo_worker *worker, fo_row toucher, const fo_touch *touch) {
    const fo_local_group *local = victims_of(worker->world, toucher, touch);
    sweep(worker, toucher, touch, local);
    for (size_t i = 0; i < worker->found.count; i++) {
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

// The usual shot has one touch and no condition. Where its victims are too crowded for a grid, it
// asks the tree for one after another, so its cost does not grow with the pile that it flies into.
static void find_first_hits(fo_worker *worker, fo_row shot, const fo_touch *touch) {
    const fo_local_group *local = victims_of(worker->world, shot, touch);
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
        if (!touch->once) {
            continue;
        }
        const fo_local_group *local = victims_of(worker->world, shot, touch);
        sweep(worker, shot, touch, local);
        for (size_t i = 0; i < worker->found.count; i++) {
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
    fo_hull a = fo_hull_of(mover), b = fo_hull_of(other);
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
    list_hits(worker, shot);
    for (uint32_t left = hits_left(shot); left && worker->hits.count; left--) {
        fo_contact first = worker->hits.items[0];
        for (size_t i = 1; i < worker->hits.count; i++) {
            const fo_contact *hit = &worker->hits.items[i];
            fo_moving_box move = fo_move_of(shot), a = fo_move_of(hit->victim),
                          b = fo_move_of(first.victim);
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
    const fo_local_group *local = victims_of(worker->world, toucher, kind->touches.items);
    if (kind->is_shot && local->count && !local->grids[FO_AS_MOVES].is_usable &&
        kind->touches.count == 1 && !kind->touches.items->victims.condition &&
        !may_meet_flush(worker->world->game, toucher, kind->touches.items)) {
        find_first_hits(worker, toucher, kind->touches.items);
    } else if (kind->is_shot) {
        find_judged_hits(worker, toucher);
    }
}

// Most touchers are near nobody. Of up to 64, all in one space, this marks those that may be.
static uint64_t mark_near_victims(const fo_world *world, fo_row first, size_t count) {
    fo_grid_box boxes[64];
    uint64_t marks = 0;
    bool has_boxes = false;
    FO_EACH (touch, first.store->kind->touches) {
        const fo_local_group *local = victims_of(world, first, touch);
        if (local->count && !local->grids[FO_AS_MOVES].is_usable) {
            return fo_first_lanes(count, 0);
        }
        if (local->count) {
            if (!has_boxes) {
                fo_box_moves(world, first, count, boxes);
            }
            has_boxes = true;
            marks |= fo_grid_mark_touching(&local->grids[FO_AS_MOVES], boxes, count);
        }
    }
    return marks;
}

static void search_rows(fo_worker *worker, fo_store *store, uint32_t first, uint32_t end) {
    int64_t limit = worker->world->game->limits.effects;
    for (uint32_t stop; first < end && !fo_is_interrupted(worker); first = stop) {
        stop = fo_end_of_zone(store, first, FO_MIN(end, first + 64));
        for (uint64_t marks =
                 mark_near_victims(worker->world, (fo_row){store, first}, stop - first);
             marks; marks &= marks - 1) {
            fo_row row = {store, first + (uint32_t)__builtin_ctzll(marks)};
            if (can_touch(row) && worker->load <= limit && !fo_is_interrupted(worker)) {
                find_victims(worker, row);
            }
        }
    }
}

// Only now, as a spent shot can be touched in its last tick.
static void despawn_spent(fo_store *store, uint32_t first, uint32_t end) {
    const fo_cell *spent = store->columns[FO_SPENT];
    for (fo_row row = {store, first}; spent && row.index < end; row.index++) {
        if (spent[row.index] && fo_get(row, FO_PACE)) {
            fo_put(row, FO_DESPAWNED, 1);
        }
    }
}

static void search_share(fo_worker *worker) {
    worker->contacts.count = 0;
    FO_EACH_KIND_IN_USE (store, worker->world) {
        if (store->kind->touches.count) {
            uint32_t first, end;
            fo_worker_rows(worker, store, &first, &end);
            search_rows(worker, store, first, end);
            despawn_spent(store, first, end);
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

// Whether some toucher crossed so many cells that a grid would offer it a large part of the group.
static bool outruns_grid(const fo_store *touchers, const fo_grid *grid, unsigned dimensions) {
    enum { MOST_CELLS = 16 };
    fo_number longest = 0;
    for (unsigned axis = 0; axis < dimensions; axis++) {
        const fo_cell *from = touchers->columns[FO_MOVED_FROM + axis],
                      *to = touchers->columns[FO_POSITION + axis];
        for (uint32_t row = 0; row < touchers->count; row++) {
            longest |= fo_abs(to[row] - from[row]);
        }
    }
    return (float)longest > MOST_CELLS * grid->cell_size;
}

static void use_trees_if_outrun(fo_world *world, const fo_store *touchers, uint32_t group) {
    fo_group_index *index = &world->groups[FO_TOUCHABLE][group];
    for (size_t space = 0; space < world->game->spaces.count; space++) {
        fo_local_group *local = &index->spaces[space];
        const fo_grid *grid = &local->grids[FO_AS_MOVES];
        if (local->count && grid->is_usable && !fo_grid_is_one_cell(grid) &&
            outruns_grid(touchers, grid, world->game->dimensions)) {
            fo_check_memory(world, fo_build_group_tree(world, index, local, FO_AS_MOVES));
        }
    }
}

// False if nothing touches.
static bool gather_victims(fo_world *world) {
    fo_expire_groups(world, FO_TOUCHABLE);
    FO_EACH_KIND_IN_USE (store, world) {
        for (size_t i = 0; i < store->kind->touches.count; i++) {
            fo_want_group(world, FO_TOUCHABLE, store->kind->touches.items[i].victims.group,
                          1U << FO_AS_MOVES);
        }
    }
    bool any = world->wanted_group_count;
    fo_gather_groups(world, FO_TOUCHABLE);
    FO_EACH_KIND_IN_USE (store, world) {
        for (size_t i = 0; i < store->kind->touches.count && !fo_has_failed(world); i++) {
            use_trees_if_outrun(world, store, store->kind->touches.items[i].victims.group);
        }
    }
    return any;
}

void fo_find_touches(fo_world *world) {
    if (!gather_victims(world)) {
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
