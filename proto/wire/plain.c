#include "proto/wire/plain.h"

#include "sim/state/describe.h"

// With its defaults written out, a field that returns to one is a change like any other.
static const fo_filter streamed = {.flags = FO_STREAMED, .defaults = true};

static bool differs(const fo_table *table, size_t row, const fo_table *before, size_t old_row,
                    fo_branch branch) {
    for (size_t i = branch.first; i < branch.end; i++) {
        const fo_field *field = &table->fields[i];
        for (size_t column = field->column; column < field->column + field->width; column++) {
            if (table->columns[column][row] != before->columns[column][old_row]) {
                return true;
            }
        }
    }
    return false;
}

static fo_branch whole(const fo_table *table) {
    return (fo_branch){.end = table->field_count};
}

// Writes the top-level keys that changed, or all of them if there is no `before`. It looks for a
// changed field first, since finding where a key ends means comparing paths.
static void write_keys(fo_writer *writer, const fo_table *table, size_t row, const fo_table *before,
                       size_t old_row) {
    fo_branch branch = {0};
    for (size_t i = 0; i < table->field_count; i++) {
        if (i < branch.end || (before && !differs(table, row, before, old_row,
                                                  (fo_branch){.first = i, .end = i + 1}))) {
            continue;
        }
        while (branch.end <= i) {
            branch = fo_branch_at(table, branch.end);
        }
        fo_write_branch(writer, table, branch, row, streamed);
    }
}

static void write_entity(fo_writer *writer, const fo_scene *scene, const fo_scene *before,
                         fo_sort_item entity) {
    size_t index = fo_listed_table(entity), row = fo_listed_row(entity);
    const fo_table *table = &scene->tables[index];
    uint32_t old_row = before ? scene->extras[index].old_rows.items[row] : FO_NO_INDEX;
    if (old_row == FO_NO_INDEX) {
        fo_write_entity(writer, &scene->state, index, row, streamed);
    } else if (differs(table, row, &before->tables[index], old_row, whole(table))) {
        fo_write_map(writer);
        fo_write_unsigned(fo_key(writer, "id"), entity.key);
        write_keys(writer, table, row, &before->tables[index], old_row);
        fo_write_end(writer);
    }
}

static void write_entities(fo_writer *writer, const fo_scene *scene, const fo_scene *before) {
    fo_sorter entities = {0};
    if (fo_list_entities(&scene->state, &entities)) {
        fo_write_list(fo_key(writer, "entities"));
        FO_EACH (entity, entities) {
            write_entity(writer, scene, before, *entity);
        }
        fo_write_end(writer);
    } else {
        writer->out->failed = true;
    }
    fo_sorter_free(&entities);
}

static void write_removed(fo_writer *writer, const fo_scene *scene, const fo_scene *before) {
    fo_write_list(fo_key(writer, "removed"));
    for (size_t i = FO_FIRST_KIND_TABLE; before && i < scene->state.table_count; i++) {
        fo_indices removed = scene->extras[i].removed;
        FO_EACH (row, removed) {
            fo_write_field(writer, &before->tables[i], before->tables[i].fields, *row);
        }
    }
    fo_write_end(writer);
}

static void write_rows(fo_writer *writer, const fo_table *table) {
    fo_write_list(fo_key(writer, table->name));
    for (size_t row = 0; row < table->row_count; row++) {
        fo_write_row(writer, table, row, streamed);
    }
    fo_write_end(writer);
}

static bool players_differ(const fo_scene *scene, const fo_scene *before) {
    const fo_table *players = &scene->tables[FO_PLAYER_TABLE];
    bool differ = !scene->extras[FO_PLAYER_TABLE].has_same_rows;
    for (size_t row = 0; !differ && row < players->row_count; row++) {
        differ = differs(players, row, &before->tables[FO_PLAYER_TABLE], row, whole(players));
    }
    return differ;
}

void fo_write_plain(fo_writer *writer, const fo_scene *scene, const fo_scene *before) {
    write_entities(writer, scene, before);
    write_removed(writer, scene, before);
    write_keys(writer, &scene->tables[FO_WORLD_TABLE], 0,
               before ? &before->tables[FO_WORLD_TABLE] : NULL, 0);
    if (!before || players_differ(scene, before)) {
        write_rows(writer, &scene->tables[FO_PLAYER_TABLE]);
    }
    if (scene->tables[FO_EVENT_TABLE].row_count) {
        write_rows(writer, &scene->tables[FO_EVENT_TABLE]);
    }
}
