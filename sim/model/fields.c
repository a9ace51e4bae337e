#include "sim/model/fields.h"

#include "sim/base/list.h"

#include <string.h>

#define ROW(constant, ...) {FO_##constant, __VA_ARGS__},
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

const fo_builtin_field *fo_entity_field_at(uint32_t column) {
    FO_EACH (field, fo_entity_fields) {
        if (column - field->column < FO_ROOM_FOR(field->type)) {
            return field;
        }
    }
    return NULL;
}

const fo_builtin_field *fo_entity_field_named(const char *path) {
    FO_EACH (field, fo_entity_fields) {
        if (strcmp(field->path, path) == 0) {
            return field;
        }
    }
    return NULL;
}
