#include "sim/tick/schema.h"

#include "sim/base/mix.h"

#include <string.h>

#define ROW(constant, path, type, blank, flags, who) \
    {{path, type, flags, FO_##constant, 0, blank, NULL}, who},
#define ROWS(name, FIELDS) static const fo_builtin_field name[] = {FIELDS(ROW)};

ROWS(entity_rows, FO_ENTITY_FIELDS)
ROWS(zone_rows, FO_ZONE_FIELDS)
ROWS(world_rows, FO_WORLD_FIELDS)
ROWS(player_rows, FO_PLAYER_FIELDS)
ROWS(signal_rows, FO_SIGNAL_FIELDS)
ROWS(event_rows, FO_EVENT_FIELDS)

const fo_builtin_fields fo_entity_fields = {entity_rows, FO_COUNT(entity_rows)};
const fo_builtin_fields fo_zone_fields = {zone_rows, FO_COUNT(zone_rows)};
const fo_builtin_fields fo_fixed_fields[FO_FIRST_KIND_TABLE] = {
    [FO_WORLD_TABLE] = {world_rows, FO_COUNT(world_rows)},
    [FO_PLAYER_TABLE] = {player_rows, FO_COUNT(player_rows)},
    [FO_SIGNAL_TABLE] = {signal_rows, FO_COUNT(signal_rows)},
    [FO_EVENT_TABLE] = {event_rows, FO_COUNT(event_rows)},
};

uint32_t fo_add_columns(fo_game *game, fo_schema *schema, size_t count) {
    uint32_t first = (uint32_t)schema->columns.count;
    for (uint32_t i = 0; i < count; i++) {
        FO_ADD(&game->arena, schema->columns)->before = first + i;
    }
    return first;
}

void fo_add_field(fo_game *game, fo_schema *schema, fo_field field) {
    field.width = field.type == FO_VEC ? game->dimensions : FO_ROOM_FOR(field.type);
    if (field.type == FO_NAME && !field.names) {
        field.names = &game->layout->symbols;
    }
    *FO_ADD(&game->arena, schema->fields) = field;
}

uint32_t fo_declare_field(fo_game *game, fo_schema *schema, const char *path, unsigned flags,
                          fo_value first) {
    uint32_t width = first.type == FO_VEC ? 3 : 1, column = fo_add_columns(game, schema, width);
    for (uint32_t axis = 0; axis < width; axis++) {
        schema->columns.items[column + axis].first = first.vec.axis[axis];
    }
    fo_add_field(game, schema,
                 (fo_field){.path = path, .type = first.type, .flags = flags, .column = column});
    return column;
}

void fo_close_schema(fo_game *game, fo_schema *schema) {
    FO_EACH (field, schema->fields) {
        for (uint32_t axis = 0; axis < field->width; axis++) {
            *FO_ADD(&game->arena, schema->stored) = field->column + axis;
            *FO_ADD(&game->arena, schema->present) = field->column + axis;
        }
    }
}

fo_names fo_make_names(fo_game *game, const char *const *texts, size_t count) {
    uint64_t *digests = FO_NEW(&game->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        digests[i] = texts[i] ? fo_digest(texts[i]) : 0;
    }
    return (fo_names){texts, count, digests};
}

const fo_field *fo_schema_field(const fo_schema *schema, const char *path) {
    FO_EACH (field, schema->fields) {
        if (strcmp(field->path, path) == 0) {
            return field;
        }
    }
    return NULL;
}

const char *fo_describe_type(fo_type type) {
    static const char *const names[] = {
        [FO_NUMBER] = "a number",  [FO_VEC] = "a vec",   [FO_BOOL] = "a bool",
        [FO_ENTITY] = "an entity", [FO_NAME] = "a name", [FO_INTEGER] = "a whole number",
        [FO_KEY] = "a key",        [FO_TEXT] = "text",
    };
    return (size_t)type < FO_COUNT(names) ? names[type] : "of no known type";
}
