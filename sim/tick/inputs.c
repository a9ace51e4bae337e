// Phase 1: inputs apply, in the order of the log.
#include "sim/tick/core.h"

#include "sim/number/vec.h"

#include <string.h>

// Keys that tell apart the luck of things that no list places.
enum { PLAYER_LUCK = 1, OPERATOR_LUCK };

// The row at which the player is, or would be put.
static uint32_t place_of_player(const fo_store *players, int64_t player) {
    uint32_t low = 0, high = players->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (players->columns[FO_PLAYER_NUMBER][middle] < player) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

fo_row fo_find_player(const fo_world *world, int64_t player) {
    fo_store *players = &world->stores[FO_PLAYER_TABLE];
    fo_row row = {players, player ? place_of_player(players, player) : players->count};
    return row.index < players->count && fo_get(row, FO_PLAYER_NUMBER) == player ? row
                                                                                 : (fo_row){0};
}

void fo_embody(fo_world *world, fo_row player) {
    int64_t number = fo_get(player, FO_PLAYER_NUMBER);
    world->creator = FO_BLAME_INPUTS;
    fo_row entity = fo_place(world, &world->game->player, fo_mix(PLAYER_LUCK, (uint64_t)number), 0);
    if (entity.store) {
        fo_put(entity, FO_PLAYER, number);
        fo_put(player, FO_PLAYER_ENTITY, fo_get(entity, FO_ID));
        fo_put(player, FO_PLAYER_LOST, 0);
        fo_check_memory(world, FO_PUSH(world->arrivals, fo_get(entity, FO_ID)));
    }
}

static void join(fo_world *world, const fo_input *input) {
    fo_store *players = &world->stores[FO_PLAYER_TABLE];
    fo_row player = {players, place_of_player(players, input->player)};
    if (!fo_check_memory(world, fo_store_add(players).store)) {
        return;
    }
    fo_store_move(players, player.index + 1, player.index, players->count - 1 - player.index);
    FO_EACH (column, players->schema->stored) {
        fo_put(player, *column, 0);
    }
    fo_put(player, FO_PLAYER_NUMBER, input->player);
    for (uint32_t i = 0; input->name && input->name[i]; i++) {
        uint64_t byte = (uint64_t)(unsigned char)input->name[i] << (i % 8 * 8);
        fo_put(player, FO_PLAYER_NAME + i / 8,
               fo_get(player, FO_PLAYER_NAME + i / 8) | (fo_cell)byte);
    }
    if (world->game->has_player) {
        fo_embody(world, player);
    }
}

static void leave(fo_row player, fo_row entity) {
    if (entity.store) {
        fo_put(entity, FO_DOOMED, 1);
    }
    fo_store *players = player.store;
    fo_store_move(players, player.index, player.index + 1, --players->count - player.index);
}

static fo_number capped(const fo_input_def *def, fo_number value) {
    return def->has_max ? FO_MIN(FO_MAX(value, -def->max), def->max) : value;
}

static fo_vec capped_vec(const fo_input_def *def, fo_vec value) {
    return def->has_max ? fo_limit(value, def->max) : value;
}

static void control(fo_world *world, const fo_input *input, fo_row entity) {
    const fo_game *game = world->game;
    uint32_t index = fo_meaning_of(game, fo_find_symbol(game, input->name))->input;
    const fo_input_def *def = &game->inputs.items[index];
    uint32_t column = entity.store->kind->plan->input_columns[index];
    if (def->is_signal) {
        int64_t wait = def->buffer / FO_ONE;
        fo_signal signal = {.name = def->symbol,
                            .value = capped(def, input->value.cell),
                            .vector = capped_vec(def, input->vector),
                            .until = wait > 0 ? world->tick + wait : 0};
        fo_raise_signal(world, fo_get(entity, FO_ID), signal, FO_BLAME_INPUTS);
    } else if (def->type == FO_VEC) {
        fo_put_vec(entity, column, capped_vec(def, input->value.vec));
    } else {
        fo_put(entity, column,
               def->type == FO_BOOL ? input->value.cell : capped(def, input->value.cell));
    }
}

static void apply_player_input(fo_world *world, const fo_input *input) {
    fo_row player = fo_find_player(world, input->player);
    if (!player.store) {
        if (input->type == FO_JOIN) {
            join(world, input);
        }
        return;
    }
    fo_row entity = fo_find(world, fo_get(player, FO_PLAYER_ENTITY));
    if (input->type == FO_LEAVE) {
        leave(player, entity);
    } else if (input->type != FO_JOIN && entity.store) {
        control(world, input, entity);
    }
}

static void spawn(fo_world *world, const fo_input *input, size_t order) {
    const fo_game *game = world->game;
    uint64_t key = fo_mix(fo_mix(OPERATOR_LUCK, (uint64_t)world->tick), order);
    world->creator = FO_BLAME_INPUTS;
    fo_row entity =
        fo_create(world, fo_meaning_of(game, fo_find_symbol(game, input->name))->kind, key,
                  input->vector, input->text ? fo_find_symbol(game, input->text) : 0);
    if (entity.store) {
        fo_create_parts(world, entity);
    }
}

static void edit(fo_world *world, const fo_input *input) {
    fo_row row = input->entity ? fo_find_present(world, input->entity) : fo_globals(world);
    const fo_field *field = fo_schema_field(row.store->schema, input->name);
    fo_value value = input->value;
    if (field->type == FO_NAME) {
        value.cell = input->text ? fo_find_symbol(world->game, input->text) : 0;
    }
    fo_put_value(row, field->column, value);
    if (input->entity && field->column == FO_POSITION) {
        fo_put(row, FO_TELEPORTED, world->tick);
    } else if (input->entity && field->column == FO_SLOW) {
        fo_put(row, FO_SLOW_UNTIL, 0);
    } else if (input->entity && field->column == FO_HEALTH && !value.cell) {
        fo_raise_signal(world, input->entity, (fo_signal){.name = FO_DIED}, FO_BLAME_INPUTS);
    }
}

void fo_apply_inputs(fo_world *world, const fo_input *inputs, size_t count) {
    size_t spawns = 0;
    for (size_t i = 0; i < count && !fo_has_failed(world); i++) {
        const fo_input *input = &inputs[i];
        if (input->type < FO_SPAWN) {
            apply_player_input(world, input);
            // Removal is a pass over the world, so one serves all who leave in a row.
            if (input->type == FO_LEAVE && (i + 1 == count || input[1].type != FO_LEAVE)) {
                fo_remove_doomed(world);
            }
        } else if (!fo_world_check_input(world, input, NULL)) {
            continue; // An earlier input, or an edit of the game, has left it nothing to act on.
        } else if (input->type == FO_SPAWN) {
            spawn(world, input, spawns++);
        } else if (input->type == FO_EDIT) {
            edit(world, input);
        } else {
            fo_signal signal = {fo_find_symbol(world->game, input->name), FO_NONE,
                                input->value.cell, input->vector};
            fo_raise_signal(world, input->entity, signal, FO_BLAME_INPUTS);
        }
    }
}
