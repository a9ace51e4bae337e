#include "sim/actions/spawn.h"

#include "sim/actions/actions.h"
#include "sim/world/entities.h"
#include "sim/world/random.h"

// How many of this kind the actor has spawned so far in this tick.
static uint64_t spawn_ordinal(const fo_world *world, fo_id actor, uint32_t kind) {
    for (size_t i = world->spawns.count;
         i-- > 0 && world->spawns.items[i].effect->actor == actor;) {
        if (world->spawns.items[i].kind == kind) {
            return world->spawns.items[i].ordinal + 1;
        }
    }
    return 0;
}

// A spawn's random key depends only on earlier spawns of its own kind, so adding a bullet does not
// change a minion's draws.
void fo_queue_spawn(fo_world *world, const fo_effect *effect, fo_row actor) {
    uint32_t kind = fo_meaning_of(world->game, effect->target)->kind;
    if (kind == FO_NO_INDEX) {
        return;
    }
    uint64_t seed = fo_mix(~(uint64_t)fo_get(actor, FO_RANDOM_KEY), (uint64_t)world->tick);
    uint64_t ordinal = spawn_ordinal(world, effect->actor, kind);
    fo_pending_spawn pending = {.effect = effect,
                                .kind = kind,
                                .ordinal = ordinal,
                                .key = fo_key_in_list(world->game, seed, kind, ordinal),
                                .zone = fo_get(actor, FO_ZONE),
                                .facing = fo_get(actor, FO_FACING),
                                .origin = fo_origin_of(actor),
                                .origin_player = fo_origin_player_of(actor)};
    fo_check_memory(world, FO_PUSH(world->spawns, pending));
}

void fo_queue_initializer(fo_world *world, const fo_effect *effect, fo_row actor) {
    (void)actor;
    bool is_kind = fo_meaning_of(world->game, effect->target)->kind != FO_NO_INDEX;
    if (is_kind && fo_check_memory(world, FO_PUSH(world->initializers, effect))) {
        world->spawns.items[world->spawns.count - 1].initializer_count++;
    }
}

static void make_spawn(fo_world *world, const fo_pending_spawn *pending, size_t first_initializer) {
    const fo_effect *spawn = pending->effect;
    world->creator = spawn->site->cost_source;
    fo_row child = fo_create(world, pending->kind, pending->key, spawn->vector, pending->zone);
    if (!child.store) {
        return;
    }
    fo_put(child, FO_OWNER, spawn->actor);
    fo_put_if_kept(child, FO_ORIGIN, pending->origin);
    fo_put_if_kept(child, FO_ORIGIN_PLAYER, pending->origin_player);
    fo_put_if_kept(child, FO_FACING, pending->facing);
    for (size_t i = 0; i < pending->initializer_count; i++) {
        const fo_effect *initializer = world->initializers.items[first_initializer + i];
        const fo_site *site = initializer->site;
        uint32_t first = site->columns_by_kind ? site->columns_by_kind[pending->kind] : 0;
        if (first != FO_ZEROS) {
            fo_put_value(child, first + site->column,
                         (fo_value){site->type, .vec = initializer->vector});
        }
    }
    fo_notify_effect(world, spawn, child);
    fo_finish_entity(world, child);
}

void fo_make_spawns(fo_world *world) {
    size_t first_initializer = 0;
    FO_EACH (pending, world->spawns) {
        make_spawn(world, pending, first_initializer);
        first_initializer += pending->initializer_count;
    }
    world->spawns.count = 0;
}
