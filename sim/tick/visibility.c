#include "sim/visibility.h"

#include "sim/physics/colliders.h"
#include "sim/tick/phases.h"
#include "sim/vm/kind_keys.h"
#include "sim/world/players.h"

bool fo_game_hides_entities(const fo_game *game) {
    return game->layout->hides_entities;
}

// Whether the player sees each of `count` rows. The tick's limits and its observer must not notice.
static void judge(fo_world *world, int64_t player, fo_row first, size_t count, fo_vec *sees) {
    fo_worker *worker = &world->workers[0];
    const fo_observer observer = world->observer;
    const fo_site *runaway = worker->runaway;
    const int64_t passes = worker->passes;
    bool is_judged = fo_find_player(world, player).store && !fo_has_failed(world) &&
                     fo_world_check_functions(world, NULL);
    if (is_judged) {
        world->observer = (fo_observer){0};
        worker->passes = 0;
        fo_ask_rows_about(worker, first.store->kind->seen_by_program, first, count, player, sees);
        is_judged = worker->passes <= world->game->limits.loops &&
                    fo_check_memory(world, !worker->is_out_of_memory);
        worker->passes = passes;
        worker->runaway = runaway;
        world->observer = observer;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool is_own = player && fo_get((fo_row){first.store, first.index + i}, FO_PLAYER) == player;
        sees[i].x = is_own || (is_judged && sees[i].x);
    }
}

static void prepare(fo_world *world) {
    fo_update_colliders(world);
    fo_prepare_kind_keys(world);
}

// Entities that emit and are removed in one tick --------------------------------------------------

static fo_row holder_of(const fo_world *world, fo_row entity) {
    return fo_get(entity, FO_BONE) ? fo_find(world, fo_get(entity, FO_OWNER)) : (fo_row){0};
}

// Whether it may be hidden, and may be removed in this tick. A zone that resets removes its own.
static bool is_leaving(const fo_world *world, fo_row entity) {
    bool leaves = false, can_hide = false;
    for (; entity.store; entity = holder_of(world, entity)) {
        leaves |=
            fo_get(entity, FO_DESPAWNED) || fo_get(entity, FO_BECOMING) || fo_get(entity, FO_ZONE);
        can_hide |= entity.store->kind->seen_by_program != NULL;
    }
    return leaves && can_hide;
}

static void note_if_unseen(fo_world *world, fo_row emitter, int64_t player) {
    fo_vec sees = {{true}};
    for (fo_row entity = emitter; entity.store && sees.x; entity = holder_of(world, entity)) {
        if (entity.store->kind->seen_by_program) {
            judge(world, player, entity, 1, &sees);
        }
    }
    if (!sees.x) {
        fo_check_memory(world, FO_PUSH(world->unseen_emitters,
                                       (fo_unseen_emitter){fo_get(emitter, FO_ID), player}));
    }
}

void fo_note_unseen_emitters(fo_world *world) {
    bool is_prepared = false;
    fo_id last = FO_NONE; // An entity's events are adjacent.
    world->unseen_emitters.count = 0;
    world->knows_unseen_emitters = true;
    FO_EACH_ROW (event, &world->stores[FO_EVENT_TABLE]) {
        fo_id id = fo_get(event, FO_EVENT_ENTITY);
        if (!world->game->layout->hides_entities || id == last ||
            !is_leaving(world, fo_find(world, id))) {
            continue;
        }
        if (!is_prepared) {
            fo_keep_all_vars(world);
            prepare(world);
            is_prepared = true;
        }
        last = id;
        note_if_unseen(world, fo_find_present(world, id), 0);
        FO_EACH_ROW (player, &world->stores[FO_PLAYER_TABLE]) {
            note_if_unseen(world, fo_find_present(world, id), fo_get(player, FO_PLAYER_NUMBER));
        }
    }
}

// Between ticks ----------------------------------------------------------------------------------

static void hide(fo_world *world, fo_sorter *ids, fo_id id) {
    fo_check_memory(world, FO_PUSH(*ids, (fo_sort_item){(uint64_t)id}));
}

// A world that has just been loaded cannot know who saw an entity that is gone, so nobody did.
static void hide_removed_emitters(fo_world *world, int64_t player, fo_sorter *ids) {
    FO_EACH_ROW (event, &world->stores[FO_EVENT_TABLE]) {
        fo_id id = fo_get(event, FO_EVENT_ENTITY);
        if (!world->knows_unseen_emitters && id && !fo_find(world, id).store) {
            hide(world, ids, id);
        }
    }
    int64_t viewer = fo_find_player(world, player).store ? player : 0;
    FO_EACH (unseen, world->unseen_emitters) {
        if (world->knows_unseen_emitters && unseen->player == viewer &&
            !fo_find(world, unseen->id).store) {
            hide(world, ids, unseen->id);
        }
    }
}

static void hide_rows(fo_world *world, fo_store *store, int64_t player, fo_sorter *ids) {
    for (uint32_t first = 0; store->kind->seen_by_program && first < store->count;
         first += FO_LANES) {
        fo_vec sees[FO_LANES];
        uint32_t count = FO_MIN(store->count - first, FO_LANES);
        judge(world, player, (fo_row){store, first}, count, sees);
        for (uint32_t i = 0; i < count; i++) {
            if (!sees[i].x) {
                hide(world, ids, store->columns[FO_ID][first + i]);
            }
        }
    }
}

static int compare_to_key(const void *id, const void *item) {
    uint64_t a = *(const uint64_t *)id, b = ((const fo_sort_item *)item)->key;
    return (a > b) - (a < b);
}

// A part would show where its holder is, so it is hidden with it.
static void hide_parts(fo_world *world, fo_sorter *ids) {
    size_t judged = ids->count;
    if (!judged || !world->game->layout->part_kinds.count ||
        !fo_check_memory(world, fo_sort(ids))) {
        return;
    }
    FO_EACH (kind, world->game->layout->part_kinds) {
        FO_EACH_ROW (part, fo_store_of(world, *kind)) {
            for (fo_row up = holder_of(world, part); up.store; up = holder_of(world, up)) {
                uint64_t id = (uint64_t)fo_get(up, FO_ID);
                if (bsearch(&id, ids->items, judged, sizeof *ids->items, compare_to_key)) {
                    hide(world, ids, fo_get(part, FO_ID));
                }
            }
        }
    }
}

bool fo_world_find_hidden(fo_world *world, int64_t player, fo_ids *hidden, fo_error *error) {
    hidden->count = 0;
    if (!fo_game_hides_entities(world->game)) {
        return true;
    }
    fo_error earlier = world->failure;
    world->failure.code = FO_OK;
    prepare(world);
    fo_sorter *ids = &world->sorter;
    ids->count = 0;
    FO_EACH_KIND (store, world) {
        hide_rows(world, store, player, ids);
    }
    hide_parts(world, ids);
    hide_removed_emitters(world, player, ids);
    if (fo_check_memory(world, fo_sort(ids) && FO_RESERVE(*hidden, ids->count))) {
        FO_EACH (item, *ids) {
            if (!hidden->count || hidden->items[hidden->count - 1] != (fo_id)item->key) {
                hidden->items[hidden->count++] = (fo_id)item->key;
            }
        }
    }
    bool is_done = !fo_has_failed(world) || fo_pass_on(error, &world->failure);
    world->failure = earlier;
    world->workers[0].is_out_of_memory = false;
    return is_done;
}

bool fo_ids_contain(const fo_ids *sorted, fo_id id) {
    size_t low = fo_lower_bound(sorted->items, sorted->count, id);
    return low < sorted->count && sorted->items[low] == id;
}
