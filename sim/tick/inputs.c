// Phase 1: inputs apply, in the order of the log.
#include "sim/actions/damage.h"
#include "sim/actions/slow.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"
#include "sim/tick/phases.h"
#include "sim/world/entities.h"
#include "sim/world/json_values.h"
#include "sim/world/players.h"
#include "sim/world/random.h"

static fo_number capped(const fo_input_def *def, fo_number value) {
    return def->has_max ? FO_MIN(FO_MAX(value, -def->max), def->max) : value;
}

static fo_vec capped_vec(const fo_input_def *def, fo_vec value) {
    return def->has_max ? fo_limit(value, def->max) : value;
}

static fo_symbol label_of(const fo_game *game, const fo_input *input) {
    return input->text ? fo_find_symbol(game, input->text) : 0;
}

static void control(fo_world *world, const fo_input *input, fo_row entity) {
    const fo_game *game = world->game;
    uint32_t index = fo_index_named(game, input->name, FO_AS_INPUT);
    const fo_input_def *def = &game->inputs.items[index];
    uint32_t column = entity.store->kind->plan->input_columns[index];
    if (def->is_signal) {
        int64_t wait = def->buffer / FO_ONE;
        fo_signal signal = {
            .name = def->symbol,
            .value = capped(def, input->value.cell),
            .vector = capped_vec(def, input->vector),
            .until = wait > 0 || game->rules.presses_expire_when_frozen ? world->tick + wait : 0,
            .label = label_of(game, input),
            .player = input->player};
        fo_raise_signal(world, fo_get(entity, FO_ID), signal, FO_COST_OF_INPUTS);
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
            fo_add_player(world, input);
        }
        return;
    }
    fo_row entity = fo_entity_of(world, player);
    if (input->type == FO_LEAVE) {
        fo_remove_player(world, player);
    } else if (input->type != FO_JOIN && entity.store) {
        control(world, input, entity);
    }
}

static void spawn(fo_world *world, const fo_input *input, size_t order) {
    const fo_game *game = world->game;
    uint64_t key = fo_mix(fo_mix(FO_OPERATORS_KEY, (uint64_t)world->tick), order);
    world->creator = FO_COST_OF_INPUTS;
    fo_row entity = fo_create(world, fo_index_named(game, input->name, FO_AS_KIND), key,
                              input->vector, input->text ? fo_find_symbol(game, input->text) : 0);
    if (entity.store) {
        fo_finish_entity(world, entity);
    }
}

static void edit(fo_world *world, const fo_input *input) {
    fo_row row = input->entity ? fo_find_present(world, input->entity) : fo_world_row(world);
    if (input->value.type == FO_TEXT) { // It was checked before, so only memory can fail.
        const fo_table *table = &world->tables[row.store - world->stores];
        const fo_field *length = fo_find_list(table, input->name);
        fo_id last_id = fo_get(fo_world_row(world), FO_LAST_ID);
        fo_check_memory(world, fo_read_list_var(world->game, input->text, length,
                                                fo_list_max(table, length), last_id, row, NULL));
        return;
    }
    const fo_field *field = fo_schema_field(row.store->schema, input->name);
    fo_value value = input->value;
    if (field->type == FO_NAME) {
        value.cell = input->text ? fo_find_symbol(world->game, input->text) : 0;
    }
    fo_put_value(row, field->column, value);
    if (input->entity && field->column == FO_POSITION) {
        fo_put_if_kept(row, FO_TELEPORTED, world->tick);
    } else if (input->entity && field->column == FO_SLOW) {
        fo_set_slow(world, row, FO_SLOW, value.cell);
    } else if (input->entity && field->column == FO_HEALTH && !value.cell) {
        fo_raise_death(world, row, (fo_blow){.cost_source = FO_COST_OF_INPUTS});
    }
}

void fo_apply_inputs(fo_world *world, const fo_input *inputs, size_t count) {
    size_t spawns = 0;
    fo_error refusal;
    for (size_t i = 0; i < count && !fo_has_failed(world); i++) {
        const fo_input *input = &inputs[i];
        if (input->type < FO_SPAWN) {
            apply_player_input(world, input);
            // Removal is a pass over the world, so one serves all who leave in a row.
            if (input->type == FO_LEAVE && (i + 1 == count || input[1].type != FO_LEAVE)) {
                fo_remove_despawned(world);
            }
        } else if (!fo_world_check_input(world, input, &refusal)) {
            // An earlier input, or an edit of the game, has left it nothing to act on.
            fo_check_memory(world, refusal.code != FO_NO_MEMORY);
        } else if (input->type == FO_SPAWN) {
            spawn(world, input, spawns++);
        } else if (input->type == FO_EDIT) {
            edit(world, input);
        } else {
            fo_signal signal = {fo_find_symbol(world->game, input->name), FO_NONE,
                                input->value.cell, input->vector,
                                .label = label_of(world->game, input)};
            fo_raise_signal(world, input->entity, signal, FO_COST_OF_INPUTS);
        }
    }
}
