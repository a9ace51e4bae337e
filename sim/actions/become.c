#include "sim/actions/become.h"

#include "sim/world/entities.h"
#include "sim/world/observe.h"
#include "sim/world/players.h"

// A part is held by its bone, and a bone holds only the kind that its holder names.
void fo_queue_becoming(fo_world *world, const fo_effect *effect, fo_row actor) {
    if (fo_meaning_of(world->game, effect->target)->kind == FO_NO_INDEX || fo_get(actor, FO_BONE)) {
        return;
    }
    if (!fo_get(actor, FO_BECOMING)) {
        fo_check_memory(world, FO_PUSH(world->becoming, effect->actor));
    }
    fo_put(actor, FO_BECOMING, effect->target);
}

static void copy_vars(fo_row to, fo_row from) {
    const fo_kind *kind = to.store->kind, *old_kind = from.store->kind;
    for (size_t i = 0; i < kind->vars.count; i++) {
        const fo_setting *var = &kind->vars.items[i],
                         *old = fo_find_setting(&old_kind->vars, var->name);
        if (!old || old->value.type != var->value.type || !old->list_max != !var->list_max) {
            continue;
        }
        uint32_t column = kind->plan->var_columns[i];
        fo_copy_cells(to, column, from, old_kind->plan->var_columns[old - old_kind->vars.items],
                      FO_MIN(fo_var_width(var), fo_var_width(old)));
        if (var->list_max) { // A shorter list keeps the first items.
            fo_put(to, column, FO_MIN(fo_get(to, column), var->list_max));
        }
    }
}

static void hand_over_player(fo_world *world, fo_row player, fo_row to, fo_row from) {
    const fo_game *game = world->game;
    fo_keep_vars(world, player, from);
    fo_give_kept_vars(world, player, to);
    for (size_t i = 0; i < game->inputs.count; i++) {
        if (!game->inputs.items[i].is_signal) {
            fo_copy_cells(to, to.store->kind->plan->input_columns[i], from,
                          from.store->kind->plan->input_columns[i],
                          fo_item_stride(game->inputs.items[i].type));
        }
    }
    fo_put(to, FO_PLAYER, fo_get(from, FO_PLAYER));
    fo_put(from, FO_PLAYER, 0);
    fo_put(player, FO_PLAYER_ENTITY, fo_get(to, FO_ID));
    fo_put(player, FO_PLAYER_KIND, to.store->kind->symbol);
}

// Gives the new entity's id, or FO_NONE if the tick has stopped.
static fo_id replace(fo_world *world, fo_row old, uint32_t kind) {
    static const uint32_t carried[] = {FO_FACING, FO_OWNER, FO_ORIGIN, FO_ORIGIN_PLAYER, FO_WAVE};
    world->creator = fo_cost_of_kind(world->game, old.store->kind);
    world->entity_count--; // The old one does not count toward the limit beside the new.
    fo_row made = fo_create(world, kind, (uint64_t)fo_get(old, FO_RANDOM_KEY),
                            fo_get_vec(old, FO_POSITION), fo_get(old, FO_ZONE));
    world->entity_count++;
    if (!made.store) {
        return FO_NONE;
    }
    fo_put_vec(made, FO_VELOCITY, fo_get_vec(old, FO_VELOCITY));
    for (size_t i = 0; i < FO_COUNT(carried); i++) {
        fo_copy_cells(made, carried[i], old, carried[i], 1);
    }
    if (fo_keeps(old, FO_WAVE)) {
        fo_put(old, FO_WAVE, 0); // The wave is no smaller for its removal.
    }
    fo_row player = fo_find_player(world, fo_get(old, FO_PLAYER));
    if (player.store) {
        hand_over_player(world, player, made, old);
    }
    copy_vars(made, old);
    fo_put(old, FO_DESPAWNED, 1);
    fo_id id = fo_get(made, FO_ID);
    if (fo_is_watched(world, FO_NOTE_SPAWNED, id)) {
        fo_note note = {.type = FO_NOTE_SPAWNED,
                        .text = "become",
                        .other = fo_get(old, FO_ID),
                        .origin = fo_origin_of(made)};
        fo_notify(world, note, made, NULL);
    }
    fo_create_parts(world, made);
    return id;
}

// While the entities are being replaced, an old one's FO_BECOMING holds the id of its new one.
static fo_id successor_of(const fo_world *world, fo_id id) {
    fo_row old = fo_find(world, id);
    return old.store && fo_get(old, FO_BECOMING) ? fo_get(old, FO_BECOMING) : id;
}

// What waits for an old entity goes to the new one. That has full health, so `died` does not.
static void redirect(fo_world *world) {
    FO_EACH_ROW (signal, &world->stores[FO_SIGNAL_TABLE]) {
        if (fo_get(signal, FO_SIGNAL_NAME) != FO_DIED) {
            fo_put(signal, FO_SIGNAL_TO, successor_of(world, fo_get(signal, FO_SIGNAL_TO)));
        }
    }
    FO_EACH (teleport, world->teleports) {
        teleport->id = successor_of(world, teleport->id);
    }
    FO_EACH (arrival, world->arrivals) {
        *arrival = successor_of(world, *arrival);
    }
}

void fo_replace_entities(fo_world *world) {
    FO_EACH (id, world->becoming) {
        fo_row old = fo_find_present(world, *id);
        uint32_t kind = fo_meaning_of(world->game, fo_get(old, FO_BECOMING))->kind;
        fo_id made = fo_get(old, FO_DESPAWNED) ? FO_NONE : replace(world, old, kind);
        fo_put(old, FO_BECOMING, made);
    }
    if (world->becoming.count) {
        redirect(world);
    }
    FO_EACH (id, world->becoming) {
        fo_put(fo_find_present(world, *id), FO_BECOMING, 0);
    }
}
