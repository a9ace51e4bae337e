#include "proto/wire/layout.h"

#include "proto/json.h"
#include "sim/model/fields.h"
#include "sim/number/decimal.h"

#include <string.h>

typedef FO_LIST(const fo_names *) name_lists;

fo_number fo_packed_step(const fo_game *game) {
    const char *text = game->look ? game->look : "{}";
    fo_error error;
    json_t *look = fo_parse_json((fo_bytes){text, strlen(text)}, JSON_DECODE_INT_AS_REAL, &error);
    if (!look && error.code == FO_NO_MEMORY) {
        return 0;
    }
    double wanted = json_number_value(json_object_get(look, "step"));
    json_decref(look);
    fo_number step;
    bool is_given = wanted > 0 && fo_number_from_double(wanted, &step) == FO_PARSED;
    return is_given ? FO_MAX(step, 1) : FO_ONE / 16;
}

// The fields go in the table's order, with two changes. Velocity goes before position, which is
// predicted from it. The lengths of lists go last, so that a client has a list before it trims it.
bool fo_next_packed_field(const fo_scene *scene, size_t table, fo_packed_field *each) {
    size_t count = scene->tables[table].field_count;
    do {
        if (each->step == 2 * count) {
            return false;
        }
        each->field = &scene->tables[table].fields[each->step++ % count];
    } while (!!(each->field->flags & FO_LIST_LENGTH) != (each->step > count));

    each->packing = FO_PACK_EXACT;
    if (table >= FO_FIRST_KIND_TABLE && each->field->column == FO_POSITION) {
        each->packing = FO_PACK_VELOCITY;
        each->field++;
        FO_ASSERT(each->field->column == FO_VELOCITY);
    } else if (table >= FO_FIRST_KIND_TABLE && each->field->column == FO_VELOCITY) {
        each->packing = FO_PACK_POSITION;
        each->field--;
    }
    return true;
}

// The state has a list's length at "vars.bag.length", where a version 1 decoder would mistake the
// list for a map. As "lengths.vars.bag" it is only one more key to such a decoder.
static void write_path(fo_writer *writer, const fo_field *field) {
    if (!(field->flags & FO_LIST_LENGTH)) {
        fo_write_text(writer, field->path);
        return;
    }
    fo_buffer path = {0};
    fo_buffer_text(&path, "lengths.");
    fo_buffer_add(&path, field->path, strlen(field->path) - strlen(".length"));
    writer->out->failed |= path.failed;
    fo_write_text(writer, path.failed ? NULL : path.bytes);
    fo_buffer_free(&path);
}

static const char *type_name(const fo_field *field, fo_packing packing) {
    static const char *const names[] = {
        [FO_NUMBER] = "number", [FO_VEC] = "vec",   [FO_BOOL] = "bool",
        [FO_ENTITY] = "entity", [FO_NAME] = "name", [FO_INTEGER] = "integer",
        [FO_TEXT] = "text",
    };
    FO_ASSERT(names[field->type]); // A random key is never streamed.
    return packing == FO_PACK_VELOCITY   ? "velocity"
           : packing == FO_PACK_POSITION ? "position"
                                         : names[field->type];
}

// Many fields share a list of names, which is sent once.
static void write_list_index(fo_writer *writer, name_lists *lists, const fo_names *names) {
    size_t index = 0;
    while (index < lists->count && lists->items[index] != names) {
        index++;
    }
    if (index == lists->count && !FO_PUSH(*lists, names)) {
        writer->out->failed = true;
    }
    fo_write_unsigned(writer, index);
}

static void write_table(fo_writer *writer, const fo_scene *scene, size_t table, name_lists *lists) {
    fo_write_map(writer);
    fo_write_text(fo_key(writer, "name"), scene->tables[table].name);
    fo_write_list(fo_key(writer, "fields"));
    for (fo_packed_field each = {0}; fo_next_packed_field(scene, table, &each);) {
        const fo_field *field = each.field;
        fo_write_map(writer);
        write_path(fo_key(writer, "path"), field);
        fo_write_text(fo_key(writer, "type"), type_name(field, each.packing));
        if (field->type == FO_NAME) {
            write_list_index(fo_key(writer, "names"), lists, field->names);
        }
        fo_write_end(writer);
    }
    fo_write_end(writer);
    fo_write_end(writer);
}

static void write_names(fo_writer *writer, name_lists lists) {
    fo_write_list(writer);
    FO_EACH (names, lists) {
        fo_write_list(writer);
        for (size_t i = 0; i < (*names)->count; i++) {
            fo_write_text(writer, (*names)->texts[i]);
        }
        fo_write_end(writer);
    }
    fo_write_end(writer);
}

void fo_write_layout(fo_writer *writer, const fo_game *game) {
    fo_scene scene;
    name_lists lists = {0};
    fo_write_map(writer);
    fo_number step = fo_packed_step(game);
    if (fo_scene_init(&scene, game) && step) {
        fo_write_number(fo_key(writer, "step"), step);
        fo_write_unsigned(fo_key(writer, "dimensions"), game->dimensions);
        fo_write_list(fo_key(writer, "tables"));
        for (size_t table = 0; table < scene.state.table_count; table++) {
            if (table != FO_SIGNAL_TABLE) {
                write_table(writer, &scene, table, &lists);
            }
        }
        fo_write_end(writer);
        write_names(fo_key(writer, "names"), lists);
    } else {
        writer->out->failed = true;
    }
    fo_write_end(writer);
    FO_FREE(lists);
    fo_scene_free(&scene);
}
