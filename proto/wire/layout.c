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

// Position is predicted from the new velocity, so these neighbours go in the other order.
const fo_field *fo_packed_field(const fo_scene *scene, size_t table, size_t n,
                                fo_packing *packing) {
    const fo_field *field = &scene->tables[table].fields[n];
    *packing = FO_PACK_EXACT;
    if (table >= FO_FIRST_KIND_TABLE && field->column == FO_POSITION) {
        *packing = FO_PACK_VELOCITY;
        field++;
        FO_ASSERT(field->column == FO_VELOCITY);
    } else if (table >= FO_FIRST_KIND_TABLE && field->column == FO_VELOCITY) {
        *packing = FO_PACK_POSITION;
        field--;
    }
    return field;
}

static const char *type_name(const fo_field *field, fo_packing packing) {
    static const char *const names[] = {
        [FO_NUMBER] = "number", [FO_VEC] = "vec",   [FO_BOOL] = "bool",
        [FO_ENTITY] = "entity", [FO_NAME] = "name", [FO_INTEGER] = "integer",
        [FO_TEXT] = "text",
    };
    FO_ASSERT(names[field->type]); // A key is as secret as the seed.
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
    for (size_t n = 0; n < scene->tables[table].field_count; n++) {
        fo_packing packing;
        const fo_field *field = fo_packed_field(scene, table, n, &packing);
        fo_write_map(writer);
        fo_write_text(fo_key(writer, "path"), field->path);
        fo_write_text(fo_key(writer, "type"), type_name(field, packing));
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
