// Reads entities and fields from the tables of a decoded frame.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

int64_t fo_client_cell(fo_client_row row, const fo_client_field *field, size_t axis) {
    return field ? fo_client_column(row.table, field->column + axis)[row.index] : 0;
}

static const char *name_of(fo_client_row row, const fo_client_field *field) {
    uint64_t index = (uint64_t)fo_client_cell(row, field, 0);
    return field && index < field->names.count ? field->names.texts[index] : NULL;
}

static void read_vec(fo_client_row row, const fo_client_field *field, double vec[3]) {
    for (size_t axis = 0; axis < field->width; axis++) {
        vec[axis] = (double)fo_client_cell(row, field, axis) * field->unit;
    }
}

static fo_client_value value_of(fo_client_row row, const fo_client_field *field) {
    fo_client_value value = {0};
    if (field->type == FO_CELL_WHOLE || field->type == FO_CELL_NUMBER) {
        value.type = FO_CLIENT_NUMBER;
        value.number = (double)fo_client_cell(row, field, 0) * field->unit;
    } else if (field->type == FO_CELL_NAME) {
        value.type = FO_CLIENT_NAME;
        value.name = name_of(row, field);
    } else if (field->type == FO_CELL_TEXT) {
        value.type = FO_CLIENT_TEXT;
        for (size_t i = 0; i < sizeof value.text - 1; i++) {
            value.text[i] = (char)((uint64_t)fo_client_cell(row, field, i / 4) >> (i % 4 * 8));
        }
    } else {
        value.type = FO_CLIENT_VEC;
        read_vec(row, field, value.vec);
    }
    return value;
}

const char *fo_client_path(fo_client_row row, size_t n) {
    bool exists =
        row.table && row.index < row.table->row_count && n < row.table->shape->field_count;
    return exists ? row.table->shape->fields[n].path : NULL;
}

fo_client_value fo_client_get(fo_client_row row, const char *path) {
    const char *own;
    for (size_t n = 0; (own = fo_client_path(row, n)); n++) {
        if (strcmp(own, path) == 0) {
            return value_of(row, &row.table->shape->fields[n]);
        }
        if (strncmp(own, "lengths.", 8) == 0 && strcmp(own + 8, path) == 0) {
            fo_client_value length = value_of(row, &row.table->shape->fields[n]);
            length.type = FO_CLIENT_LIST;
            return length;
        }
    }
    return (fo_client_value){0};
}

// A world's own row is in the first of its frame's tables, so it leads to the others.
static fo_client_row row_in(const fo_client_world *world, size_t table, size_t index) {
    return (fo_client_row){world->own.table ? world->own.table + table : NULL, index};
}

fo_client_row fo_client_player(const fo_client_world *world, size_t index) {
    return row_in(world, FO_SHAPE_PLAYERS, index);
}

fo_client_row fo_client_event(const fo_client_world *world, size_t index) {
    return row_in(world, FO_SHAPE_EVENTS, index);
}

const fo_client_entity *fo_client_find_in(const fo_client_world *world,
                                          const fo_client_table *table, int64_t id) {
    size_t low = table->first_entity, high = low + table->row_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (world->entities[middle].id == id) {
            return &world->entities[middle];
        }
        if (world->entities[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return NULL;
}

const fo_client_entity *fo_client_find(const fo_client_world *world, int64_t id) {
    const fo_client_entity *found = NULL;
    for (size_t first = 0; !found && first < world->entity_count;) {
        const fo_client_table *table = world->entities[first].row.table;
        found = fo_client_find_in(world, table, id);
        first += table->row_count;
    }
    return found;
}

bool fo_client_list_entities(fo_client_frame *frame) {
    fo_client_world *world = &frame->world;
    for (size_t i = FO_SHAPE_FIRST_KIND; i < frame->table_count; i++) {
        frame->tables[i].first_entity = world->entity_count;
        world->entity_count += frame->tables[i].row_count;
    }
    fo_client_entity *entity = calloc(world->entity_count + 1, sizeof *entity);
    world->entities = entity;
    for (size_t i = FO_SHAPE_FIRST_KIND; entity && i < frame->table_count; i++) {
        const fo_client_shape *shape = frame->tables[i].shape;
        for (size_t row = 0; row < frame->tables[i].row_count; row++, entity++) {
            entity->row = (fo_client_row){&frame->tables[i], row};
            entity->id = fo_client_cell(entity->row, shape->fields, 0);
            entity->kind = shape->name;
            entity->zone = name_of(entity->row, shape->zone);
            read_vec(entity->row, shape->position, entity->position);
            read_vec(entity->row, shape->velocity, entity->velocity);
        }
    }
    world->own = (fo_client_row){&frame->tables[FO_SHAPE_WORLD], 0};
    world->player_count = frame->tables[FO_SHAPE_PLAYERS].row_count;
    world->event_count = frame->tables[FO_SHAPE_EVENTS].row_count;
    return world->entities;
}
