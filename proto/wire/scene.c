#include "proto/wire/scene.h"

#include "sim/model/fields.h"
#include "sim/state/describe.h"

#include <string.h>

// The shape of a scene ---------------------------------------------------------------------------

static const fo_field event_tick = {
    .path = "tick", .type = FO_INTEGER, .flags = FO_STREAMED, .width = 1};

// It is copied from the state's private `played`, and then converted by find_animation_starts.
static const fo_field animated_at = {.path = "animated_at",
                                     .type = FO_NUMBER,
                                     .flags = FO_STREAMED,
                                     .column = FO_PLAYED,
                                     .width = 1};

static bool init_table(fo_scene *scene, size_t index, const fo_table *source) {
    fo_table *table = &scene->tables[index];
    fo_field *fields = calloc(source->field_count + 1, sizeof *fields);
    *table = (fo_table){.name = source->name, .fields = fields};
    if (!fields) {
        return false;
    }
    for (size_t i = 0; i < source->field_count; i++) {
        if (source->fields[i].flags & FO_STREAMED) {
            fields[table->field_count++] = source->fields[i];
        }
    }
    if (index == FO_EVENT_TABLE) {
        fields[table->field_count] = event_tick;
        fields[table->field_count++].column = (uint32_t)fo_count_columns(source);
    } else if (index >= FO_FIRST_KIND_TABLE && fo_find_field(source, "played")) {
        fields[table->field_count++] = animated_at;
    }
    size_t columns = fo_count_columns(table);
    table->columns = calloc(columns + 1, sizeof *table->columns);
    scene->extras[index].column_count = table->columns ? columns : 0;
    return table->columns;
}

bool fo_scene_init(fo_scene *scene, const fo_game *game) {
    fo_state shape = fo_game_tables(game);
    *scene = (fo_scene){.game = game,
                        .tables = calloc(shape.table_count, sizeof *scene->tables),
                        .extras = calloc(shape.table_count, sizeof *scene->extras)};
    if (!scene->tables || !scene->extras) {
        return false;
    }
    scene->state = (fo_state){.tables = scene->tables, .table_count = shape.table_count};
    for (size_t i = 0; i < shape.table_count; i++) {
        if (!init_table(scene, i, &shape.tables[i])) {
            return false;
        }
    }
    return true;
}

void fo_scene_free(fo_scene *scene) {
    for (size_t i = 0; i < scene->state.table_count; i++) {
        for (size_t column = 0; column < scene->extras[i].column_count; column++) {
            free(scene->tables[i].columns[column]);
        }
        free(scene->tables[i].columns);
        free((void *)scene->tables[i].fields);
        FO_FREE(scene->extras[i].old_rows);
        FO_FREE(scene->extras[i].removed);
    }
    free(scene->tables);
    free(scene->extras);
    FO_FREE(scene->picked);
    *scene = (fo_scene){0};
}

size_t fo_scene_size(const fo_scene *scene) {
    size_t size = scene->picked.capacity * sizeof(uint32_t);
    for (size_t i = 0; i < scene->state.table_count; i++) {
        const fo_scene_table *extra = &scene->extras[i];
        size += (extra->old_rows.capacity + extra->removed.capacity) * sizeof(uint32_t);
        for (size_t n = 0; n < scene->tables[i].field_count; n++) {
            size += sizeof(fo_field) +
                    scene->tables[i].fields[n].width * extra->capacity * sizeof(fo_cell);
        }
    }
    return size;
}

// Copying rows -----------------------------------------------------------------------------------

static bool reserve_rows(fo_table *table, fo_scene_table *extra, size_t rows) {
    size_t grown = extra->capacity;
    for (size_t i = 0; rows > extra->capacity && i < table->field_count; i++) {
        for (size_t axis = 0; axis < table->fields[i].width; axis++) {
            grown = extra->capacity;
            fo_cell **column = &table->columns[table->fields[i].column + axis];
            if (!fo_grow(column, &grown, rows, sizeof **column)) {
                return false;
            }
        }
    }
    extra->capacity = grown;
    return true;
}

// Appends the rows of `source` from `first` on to one of the scene's tables. `filter` is optional.
static bool append_rows(fo_scene *scene, size_t index, const fo_table *source, size_t first,
                        const fo_view_filter *filter) {
    fo_table *table = &scene->tables[index];
    size_t offered = source->row_count - first;
    bool picks = offered && filter &&
                 (filter->space != FO_NO_INDEX || filter->zone || filter->radius ||
                  filter->hidden->entities.count || filter->hidden->events.count);
    if (picks && !fo_pick_rows(filter, scene->game, index == FO_EVENT_TABLE, source, first,
                               &scene->picked)) {
        return false;
    }
    size_t count = picks ? scene->picked.count : offered;
    if (!reserve_rows(table, &scene->extras[index], table->row_count + count)) {
        return false;
    }
    size_t source_columns = count ? fo_count_columns(source) : 0;
    for (size_t i = 0; i < table->field_count && table->fields[i].column < source_columns; i++) {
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

bool fo_scene_log_events(fo_scene *log, const fo_state *state) {
    fo_table *events = &log->tables[FO_EVENT_TABLE];
    size_t first = events->row_count;
    if (!append_rows(log, FO_EVENT_TABLE, &state->tables[FO_EVENT_TABLE], 0, NULL)) {
        return false;
    }
    for (size_t row = first; row < events->row_count; row++) {
        events->columns[events->fields[events->field_count - 1].column][row] = state->tick;
    }
    return true;
}

void fo_scene_drop_events(fo_scene *log, size_t count) {
    fo_table *table = &log->tables[FO_EVENT_TABLE];
    table->row_count -= count;
    for (size_t i = 0; count && table->row_count && i < log->extras[FO_EVENT_TABLE].column_count;
         i++) {
        if (table->columns[i]) {
            memmove(table->columns[i], table->columns[i] + count,
                    table->row_count * sizeof(fo_cell));
        }
    }
}

// How long an animation has played changes on every tick, but when it began does not, and so costs
// nothing in most frames. One that has ended stops counting, so its start is no longer known.
static void find_animation_starts(const fo_scene *scene, const fo_table *table) {
    const fo_field *lag = fo_find_field(table, "lag");
    for (size_t row = 0; row < table->row_count; row++) {
        fo_cell name = table->columns[FO_ANIMATION][row], *cell = &table->columns[FO_PLAYED][row];
        const fo_animation *animation = fo_animation_named(scene->game, name);
        bool is_playing =
            animation && (animation->loops || *cell < animation->frame_time * animation->frames);
        fo_number clock = scene->state.tick * FO_ONE - (lag ? fo_cell_at(table, lag, 0, row) : 0);
        *cell = is_playing ? clock - *cell : 0;
    }
}

// A var, a player's `entity` or an event that named a hidden entity would give it away.
static void clear_references(const fo_table *table, const fo_ids *hidden) {
    for (size_t i = 0; hidden->count && i < table->field_count; i++) {
        fo_cell *cells = table->columns[table->fields[i].column];
        for (size_t row = 0; table->fields[i].type == FO_ENTITY && row < table->row_count; row++) {
            cells[row] = fo_ids_contain(hidden, cells[row]) ? FO_NONE : cells[row];
        }
    }
}

bool fo_scene_take(fo_scene *scene, const fo_state *state, const fo_view_filter *filter,
                   const fo_scene *log, size_t first_event) {
    scene->state.tick = state->tick;
    for (size_t i = 0; i < state->table_count; i++) {
        scene->tables[i].row_count = 0;
    }
    bool ok = append_rows(scene, FO_WORLD_TABLE, &state->tables[FO_WORLD_TABLE], 0, NULL) &&
              append_rows(scene, FO_PLAYER_TABLE, &state->tables[FO_PLAYER_TABLE], 0, NULL) &&
              append_rows(scene, FO_EVENT_TABLE, &log->tables[FO_EVENT_TABLE], first_event, filter);
    for (size_t i = FO_FIRST_KIND_TABLE; ok && i < state->table_count; i++) {
        const fo_table *table = &scene->tables[i];
        ok = append_rows(scene, i, &state->tables[i], 0, filter);
        if (ok && table->fields[table->field_count - 1].path == animated_at.path) {
            find_animation_starts(scene, table);
        }
    }
    for (size_t i = 0; ok && i < state->table_count; i++) {
        clear_references(&scene->tables[i], &filter->hidden->entities);
    }
    return ok;
}

// Matching rows ----------------------------------------------------------------------------------

// Rows are in the order of their first field, so one pass over both tables pairs them.
static bool match_rows(fo_scene_table *extra, size_t index, const fo_table *now,
                       const fo_table *before) {
    if (!FO_RESERVE(extra->old_rows, now->row_count) ||
        !FO_RESERVE(extra->removed, before->row_count)) {
        return false;
    }
    const fo_cell *keys = now->field_count ? now->columns[now->fields->column] : NULL;
    const fo_cell *old_keys = now->field_count ? before->columns[now->fields->column] : NULL;
    size_t old_count = index == FO_EVENT_TABLE ? 0 : before->row_count;
    uint32_t old = 0;
    extra->old_rows.count = now->row_count;
    extra->removed.count = 0;
    for (size_t row = 0; row < now->row_count; row++) {
        bool is_match = index == FO_WORLD_TABLE && old < old_count;
        if (index != FO_WORLD_TABLE && keys && old_keys) {
            while (old < old_count && old_keys[old] < keys[row]) {
                extra->removed.items[extra->removed.count++] = old++;
            }
            is_match = old < old_count && old_keys[old] == keys[row];
        }
        extra->old_rows.items[row] = is_match ? old++ : FO_NO_INDEX;
    }
    while (old < before->row_count) {
        extra->removed.items[extra->removed.count++] = old++;
    }
    extra->has_same_rows = !extra->removed.count && now->row_count == before->row_count;
    return true;
}

bool fo_scene_match(fo_scene *scene, const fo_scene *before) {
    for (size_t i = 0; i < scene->state.table_count; i++) {
        if (!match_rows(&scene->extras[i], i, &scene->tables[i], &before->tables[i])) {
            return false;
        }
    }
    return true;
}
