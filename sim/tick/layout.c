// The game's own tables, and which built-in columns each kind turns out to need.
#include "sim/tick/schema.h"

#include <string.h>

static const struct {
    uint32_t column, width;
    fo_feature who;
} working_columns[] = {
    {FO_ACCELERATION, 3, FO_ACCELERATING},
    {FO_PUSHES, 3, FO_PUSHED},
    {FO_ORIGIN, 3, FO_SWEPT},
    {FO_DRAWS, 1, FO_DRAWING},
    {FO_HEARING, 1, FO_LISTENING},
    {FO_DOOMED, 1, FO_DESPAWNING},
};

static bool has_feature(const fo_game *game, const fo_plan *plan, fo_feature who) {
    return who == FO_ALL || (plan->features | game->layout->features) & who;
}

bool fo_has_column(const fo_game *game, const fo_plan *plan, uint32_t column) {
    FO_EACH (row, fo_entity_fields) {
        if (column - row->field.column < FO_ROOM_FOR(row->field.type)) {
            return has_feature(game, plan, row->who);
        }
    }
    return column >= FO_FIRST_DECLARED_COLUMN;
}

// Adds rows of fields.h to a table, with columns of their own, and gives the first column.
static uint32_t add_builtin_fields(fo_game *game, fo_schema *schema, const char *prefix,
                                   fo_builtin_fields rows) {
    uint32_t first = (uint32_t)schema->columns.count;
    FO_EACH (row, rows) {
        fo_field field = row->field;
        field.path = fo_arena_format(&game->arena, "%s%s", prefix, field.path);
        field.column = fo_add_columns(game, schema, FO_ROOM_FOR(field.type));
        schema->columns.items[field.column].first = field.blank;
        fo_add_field(game, schema, field);
    }
    return first;
}

static uint32_t add_zone_fields(fo_game *game, fo_schema *schema, const fo_zone *zone) {
    static const char *const statuses[] = {"hidden", "active", "destroyed"};
    static const fo_names status_names = {statuses, FO_COUNT(statuses), NULL};
    const char *prefix = fo_arena_format(&game->arena, "zones.%s.", zone->name);
    uint32_t first = add_builtin_fields(game, schema, prefix, fo_zone_fields);
    schema->columns.items[first + FO_ZONE_ASLEEP].first = 1;
    for (size_t i = 0; i < zone->waves.count; i++) {
        fo_add_field(game, schema,
                     (fo_field){.path = fo_arena_format(&game->arena, "%swaves.%zu", prefix, i),
                                .type = FO_NAME,
                                .flags = FO_SEEN,
                                .column = fo_add_columns(game, schema, 1),
                                .names = &status_names});
    }
    return first;
}

static void lay_out_fixed_tables(fo_game *game) {
    static const char *const names[] = {"world", "players", "signals", "events"};
    fo_layout *layout = game->layout;
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE; i++) {
        layout->fixed[i].name = names[i];
        add_builtin_fields(game, &layout->fixed[i], "", fo_fixed_fields[i]);
    }
    fo_schema *world = &layout->fixed[FO_WORLD_TABLE];
    layout->shared_columns = FO_NEW(&game->arena, uint32_t, game->shared.count);
    for (size_t i = 0; i < game->shared.count; i++) {
        const fo_setting *var = &game->shared.items[i];
        unsigned flags = FO_SHOWN | FO_EDITABLE | (var->is_public ? FO_STREAMED : FO_PRIVATE);
        const char *path = fo_arena_format(&game->arena, "shared.%s", var->name);
        layout->shared_columns[i] = fo_declare_field(game, world, path, flags, var->value);
    }
    layout->zone_columns = FO_NEW(&game->arena, uint32_t, game->zones.count);
    for (size_t i = 0; i < game->zones.count; i++) {
        layout->zone_columns[i] = add_zone_fields(game, world, &game->zones.items[i]);
    }
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE; i++) {
        fo_close_schema(game, &layout->fixed[i]);
    }
    fo_schema *signals = &layout->fixed[FO_SIGNAL_TABLE];
    *FO_ADD(&game->arena, signals->present) = fo_add_columns(game, signals, 1);
}

static void add_culprit(fo_game *game, const char *what, fo_where where) {
    *FO_ADD(&game->arena, game->layout->culprits) = (fo_culprit){what, where};
}

static void list_culprits(fo_game *game) {
    fo_arena *arena = &game->arena;
    add_culprit(game, "inputs and placements", (fo_where){0});
    FO_EACH (kind, game->kinds) {
        add_culprit(game, fo_arena_format(arena, "the body of kind %s", kind->name), kind->where);
    }
    FO_EACH (zone, game->zones) {
        add_culprit(game, fo_arena_format(arena, "zone %s", zone->name), (fo_where){0});
    }
    game->layout->first_culprits = FO_NEW(arena, uint32_t, game->machines.count);
    for (size_t m = 0; m < game->machines.count; m++) {
        const fo_machine *machine = &game->machines.items[m];
        game->layout->first_culprits[m] = (uint32_t)game->layout->culprits.count;
        game->layout->most_states = FO_MAX(game->layout->most_states, machine->states.count);
        FO_EACH (state, machine->states) {
            const char *path = state->depth ? state->path : "";
            add_culprit(game, fo_arena_format(arena, "state %s of machine %s", path, machine->name),
                        state->where);
        }
    }
}

static unsigned features_of_placements(const fo_placements *placements) {
    unsigned features = 0;
    FO_EACH (placement, *placements) {
        features |= placement->extras->faces_left ? FO_TURNING : 0;
    }
    return features;
}

static unsigned features_of_game(const fo_game *game) {
    unsigned features = features_of_placements(&game->entities);
    features |= game->has_player && game->player.extras->faces_left ? FO_TURNING : 0;
    FO_EACH (zone, game->zones) {
        features |= FO_ZONED | FO_DESPAWNING | features_of_placements(&zone->entities);
        features |= zone->portals.count ? FO_TELEPORTING : 0;
        features |= zone->on_exit == FO_EXIT_PAUSE ? FO_SLOWING : 0;
        FO_EACH (wave, zone->waves) {
            features |= features_of_placements(&wave->entities);
        }
    }
    return features;
}

static void list_part_kinds(fo_game *game) {
    bool is_deeper = true;
    for (uint32_t depth = 1; is_deeper; depth++) {
        is_deeper = false;
        for (uint32_t k = 0; k < game->kinds.count; k++) {
            is_deeper |= game->kinds.items[k].part_depth > depth;
            if (game->kinds.items[k].part_depth == depth) {
                *FO_ADD(&game->arena, game->layout->part_kinds) = k;
            }
        }
    }
}

static void sift_solids(fo_game *game) {
    game->layout->sieves = FO_NEW(&game->arena, fo_sieve, game->spaces.count);
    for (size_t i = 0; i < game->spaces.count; i++) {
        const fo_space *space = &game->spaces.items[i];
        fo_sieve *sieve = &game->layout->sieves[i];
        *sieve = fo_plan_sieve(space->solids.items, space->solids.count, game->dimensions);
        fo_fill_sieve(sieve, FO_NEW(&game->arena, uint64_t, sieve->word_count), space->solids.items,
                      space->solids.count);
    }
}

void fo_start_layout(fo_game *game) {
    fo_layout *layout = game->layout = FO_NEW(&game->arena, fo_layout, 1);
    layout->won = fo_intern(game, "won");
    layout->lost = fo_intern(game, "lost");
    layout->features = features_of_game(game);
    lay_out_fixed_tables(game);
    list_culprits(game);
    list_part_kinds(game);
}

// Features that one kind gives to another.
static void spread_features(fo_game *game) {
    FO_EACH (kind, game->kinds) {
        if (kind->touch.group != FO_NO_INDEX) {
            FO_EACH (victim, game->groups.items[kind->touch.group].kinds) {
                game->kinds.items[*victim].plan->features |= FO_SWEPT;
            }
        }
        if (kind->parts.count && kind->plan->features & FO_TELEPORTING) {
            game->layout->features |= FO_TELEPORTING;
        }
    }
}

static void settle_kind(fo_game *game, fo_plan *plan) {
    fo_schema *schema = &plan->schema, declared = *schema;
    memset(&schema->fields, 0, sizeof schema->fields);
    FO_EACH (row, fo_entity_fields) {
        if (has_feature(game, plan, row->who)) {
            fo_add_field(game, schema, row->field);
        }
    }
    FO_EACH (field, declared.fields) {
        fo_add_field(game, schema, *field);
    }
    fo_close_schema(game, schema);

    for (size_t i = 0; i < FO_COUNT(working_columns); i++) {
        for (uint32_t axis = 0; axis < FO_MIN(working_columns[i].width, game->dimensions); axis++) {
            if (has_feature(game, plan, working_columns[i].who)) {
                *FO_ADD(&game->arena, schema->present) = working_columns[i].column + axis;
            }
        }
    }
    FO_EACH (column, schema->stored) {
        if (schema->columns.items[*column].is_written && schema->columns.items[*column].is_read) {
            uint32_t copy = fo_add_columns(game, schema, 1);
            schema->columns.items[*column].before = copy;
            *FO_ADD(&game->arena, schema->present) = copy;
            *FO_ADD(&game->arena, plan->copied) = *column;
        }
    }
}

void fo_settle_layout(fo_game *game, bool has_mistakes) {
    fo_layout *layout = game->layout;
    spread_features(game);
    if (!has_mistakes) {
        sift_solids(game);
    }
    layout->symbols = fo_make_names(game, game->symbols.texts.items, game->symbols.texts.count);
    layout->tables = FO_NEW(&game->arena, fo_table, FO_FIRST_KIND_TABLE + game->kinds.count);
    FO_EACH (kind, game->kinds) {
        settle_kind(game, kind->plan);
    }
    for (size_t i = 0; i < FO_FIRST_KIND_TABLE + game->kinds.count; i++) {
        const fo_schema *schema = i < FO_FIRST_KIND_TABLE
                                      ? &layout->fixed[i]
                                      : &game->kinds.items[i - FO_FIRST_KIND_TABLE].plan->schema;
        layout->tables[i] = (fo_table){.name = schema->name,
                                       .fields = schema->fields.items,
                                       .field_count = schema->fields.count};
    }
}

fo_state fo_game_tables(const fo_game *game) {
    return (fo_state){.tables = game->layout->tables,
                      .table_count = FO_FIRST_KIND_TABLE + game->kinds.count};
}
