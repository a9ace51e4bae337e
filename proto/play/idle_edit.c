#include "proto/idle_edit.h"

#include "proto/json.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"

#include <string.h>

// An edit of a list holds it as JSON, so it is compared with the JSON of the row that it is in.
static bool has_same_list(const fo_world *world, const fo_input *edit) {
    size_t table = FO_WORLD_TABLE, row = 0;
    if (edit->entity != FO_NONE && !fo_world_find(world, edit->entity, &table, &row)) {
        return false;
    }
    fo_buffer text = {0};
    fo_writer writer = fo_json_writer(&text);
    fo_write_row(&writer, &fo_world_state(world).tables[table], row, (fo_filter){.defaults = true});
    json_t *fields =
        fo_parse_json((fo_bytes){text.bytes, text.size}, JSON_DECODE_INT_AS_REAL, NULL);
    json_t *given =
        fo_parse_json((fo_bytes){edit->text, strlen(edit->text)}, JSON_DECODE_INT_AS_REAL, NULL);
    const json_t *list = fields;
    for (const char *key = edit->name; *key; key += *key == '.') {
        size_t size = strcspn(key, ".");
        list = json_object_getn(list, key, size);
        key += size;
    }
    bool is_same = json_equal(list, given);
    json_decref(fields);
    json_decref(given);
    fo_buffer_free(&text);
    return is_same;
}

bool fo_edit_changes_nothing(const fo_world *world, const fo_input *edit) {
    if (edit->value.type == FO_TEXT) {
        return has_same_list(world, edit);
    }
    fo_value value;
    if (!fo_world_get(world, edit->entity, edit->name, &value)) {
        return false;
    }
    if (value.type == FO_NAME) {
        const char *name = fo_world_get_name(world, edit->entity, edit->name);
        return name && edit->text ? strcmp(name, edit->text) == 0 : name == edit->text;
    }
    return fo_is_same_value(value, edit->value);
}
