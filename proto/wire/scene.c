#include "proto/wire/scene.h"

#include "foliot/number.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"

#include <string.h>

const fo_zone *fo_find_zone(const fo_game *game, const char *name) {
    fo_symbol symbol = name ? fo_find_symbol(game, name) : 0;
    uint32_t zone = symbol ? game->symbols.meanings.items[symbol].zone : FO_NO_INDEX;
    return zone == FO_NO_INDEX ? NULL : &game->zones.items[zone];
}

static const fo_zone *zone_at(const fo_game *game, const fo_table *table, const fo_field *field,
                              size_t row) {
    return field ? fo_find_zone(game, fo_name_at(table, field, row)) : NULL;
}

static fo_vec vec_at(const fo_table *table, const fo_field *field, size_t row) {
    return (fo_vec){{fo_cell_at(table, field, 0, row), fo_cell_at(table, field, 1, row),
                     fo_cell_at(table, field, 2, row)}};
}

bool fo_locate_player(const fo_world *world, int64_t player, uint32_t *space, fo_vec *position) {
    size_t index, row;
    fo_id id = fo_world_player_entity(world, player);
    if (id == FO_NONE || !fo_world_find(world, id, &index, &row)) {
        return false;
    }
    const fo_table *table = &fo_world_state(world).tables[index];
    const fo_zone *zone = zone_at(fo_world_game(world), table, fo_find_field(table, "zone"), row);
    *space = zone ? zone->space : 0;
    *position = vec_at(table, fo_find_field(table, "position"), row);
    return true;
}

static bool copy_streamed_fields(fo_table *table, fo_sheet *sheet, const fo_table *source) {
    fo_field *fields = calloc(source->field_count + 1, sizeof *fields);
    *table = (fo_table){.name = source->name, .fields = fields};
    if (!fields) {
        return false;
    }
    size_t columns = 0;
    for (size_t i = 0; i < source->field_count; i++) {
        const fo_field *field = &source->fields[i];
        if (field->flags & FO_STREAMED) {
            fields[table->field_count++] = *field;
            columns = FO_MAX(columns, field->column + field->width);
        }
    }
    table->columns = calloc(columns + 1, sizeof *table->columns);
    sheet->column_count = table->columns ? columns : 0;
    return table->columns;
}

bool fo_scene_init(fo_scene *scene, const fo_game *game) {
    fo_state shape = fo_game_tables(game);
    *scene = (fo_scene){.game = game,
                        .tables = calloc(shape.table_count, sizeof *scene->tables),
                        .sheets = calloc(shape.table_count, sizeof *scene->sheets)};
    if (!scene->tables || !scene->sheets) {
        return false;
    }
    scene->state = (fo_state){.tables = scene->tables, .table_count = shape.table_count};
    for (size_t i = 0; i < shape.table_count; i++) {
        if (!copy_streamed_fields(&scene->tables[i], &scene->sheets[i], &shape.tables[i])) {
            return false;
        }
    }
    return true;
}

void fo_scene_free(fo_scene *scene) {
    for (size_t i = 0; i < scene->state.table_count; i++) {
        for (size_t column = 0; column < scene->sheets[i].column_count; column++) {
            free(scene->tables[i].columns[column]);
        }
        free(scene->tables[i].columns);
        free((void *)scene->tables[i].fields);
        FO_FREE(scene->sheets[i].origins);
        FO_FREE(scene->sheets[i].gone);
    }
    free(scene->tables);
    free(scene->sheets);
    FO_FREE(scene->picked);
    *scene = (fo_scene){0};
}

static bool is_near(const fo_sight *sight, fo_vec position) {
    fo_vec way;
    for (size_t axis = 0; axis < 3; axis++) {
        way.axis[axis] = position.axis[axis] - sight->center.axis[axis];
        if (fo_abs(way.axis[axis]) > sight->radius) {
            return false;
        }
    }
    return fo_length(way) <= sight->radius;
}

// Lists in `picked` the rows that are in sight.
static bool pick_rows(fo_scene *scene, const fo_table *source, size_t first,
                      const fo_sight *sight) {
    scene->picked.count = 0;
    if (!FO_RESERVE(scene->picked, source->row_count - first)) {
        return false;
    }
    const fo_field *zones = fo_find_field(source, "zone");
    const fo_field *positions = fo_find_field(source, "position");
    fo_cell known = -1; // Neighbouring rows mostly share a zone, which saves looking it up.
    bool is_inside = false;
    for (size_t row = first; row < source->row_count; row++) {
        fo_cell name = zones ? fo_cell_at(source, zones, 0, row) : 0;
        if (name != known) {
            const fo_zone *zone = zone_at(scene->game, source, zones, row);
            is_inside = (sight->space == FO_NO_INDEX || sight->space == (zone ? zone->space : 0)) &&
                        (!sight->zone || sight->zone == zone);
            known = name;
        }
        if (is_inside && (!sight->radius || is_near(sight, vec_at(source, positions, row)))) {
            scene->picked.items[scene->picked.count++] = (uint32_t)row;
        }
    }
    return true;
}

static bool make_room(fo_table *table, fo_sheet *sheet, size_t rows) {
    size_t grown = sheet->capacity;
    for (size_t i = 0; rows > sheet->capacity && i < table->field_count; i++) {
        for (size_t axis = 0; axis < table->fields[i].width; axis++) {
            grown = sheet->capacity;
            fo_cell **column = &table->columns[table->fields[i].column + axis];
            if (!fo_grow(column, &grown, rows, sizeof **column)) {
                return false;
            }
        }
    }
    sheet->capacity = grown;
    return true;
}

bool fo_scene_add(fo_scene *scene, size_t index, const fo_table *source, size_t first,
                  const fo_sight *sight) {
    fo_table *table = &scene->tables[index];
    size_t offered = source->row_count - first;
    bool picks = offered && sight && (sight->space != FO_NO_INDEX || sight->zone || sight->radius);
    if (picks && !pick_rows(scene, source, first, sight)) {
        return false;
    }
    size_t count = picks ? scene->picked.count : offered;
    if (!make_room(table, &scene->sheets[index], table->row_count + count)) {
        return false;
    }
    for (size_t i = 0; count && i < table->field_count; i++) {
        const fo_field *field = &table->fields[i];
        for (size_t axis = 0; axis < field->width; axis++) {
            fo_cell *to = table->columns[field->column + axis] + table->row_count;
            const fo_cell *from = source->columns[field->column + axis];
            if (from && count == offered) {
                memcpy(to, from + first, count * sizeof *to);
                continue;
            }
            for (size_t n = 0; n < count; n++) {
                to[n] = from ? from[scene->picked.items[n]] : field->blank;
            }
        }
    }
    table->row_count += count;
    return true;
}

void fo_scene_drop(fo_scene *scene, size_t index, size_t count) {
    fo_table *table = &scene->tables[index];
    table->row_count -= count;
    for (size_t i = 0; count && table->row_count && i < scene->sheets[index].column_count; i++) {
        if (table->columns[i]) {
            memmove(table->columns[i], table->columns[i] + count,
                    table->row_count * sizeof(fo_cell));
        }
    }
}

// Rows are in the order of their first field, so one pass over both tables pairs them.
static bool match_rows(fo_sheet *sheet, size_t index, const fo_table *now, const fo_table *before) {
    if (!FO_RESERVE(sheet->origins, now->row_count) ||
        !FO_RESERVE(sheet->gone, before->row_count)) {
        return false;
    }
    const fo_cell *keys = now->field_count ? now->columns[now->fields->column] : NULL;
    const fo_cell *old_keys = now->field_count ? before->columns[now->fields->column] : NULL;
    size_t old_count = index == FO_EVENT_TABLE ? 0 : before->row_count;
    uint32_t old = 0;
    sheet->origins.count = now->row_count;
    sheet->gone.count = 0;
    for (size_t row = 0; row < now->row_count; row++) {
        bool is_match = index == FO_WORLD_TABLE && old < old_count;
        if (index != FO_WORLD_TABLE && keys && old_keys) {
            while (old < old_count && old_keys[old] < keys[row]) {
                sheet->gone.items[sheet->gone.count++] = old++;
            }
            is_match = old < old_count && old_keys[old] == keys[row];
        }
        sheet->origins.items[row] = is_match ? old++ : FO_NO_INDEX;
    }
    while (old < before->row_count) {
        sheet->gone.items[sheet->gone.count++] = old++;
    }
    sheet->has_same_rows = !sheet->gone.count && now->row_count == before->row_count;
    return true;
}

bool fo_scene_match(fo_scene *scene, const fo_scene *before) {
    for (size_t i = 0; i < scene->state.table_count; i++) {
        if (!match_rows(&scene->sheets[i], i, &scene->tables[i], &before->tables[i])) {
            return false;
        }
    }
    return true;
}
