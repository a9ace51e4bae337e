#include "proto/edit/assign.h"

#include "sim/base/text.h"
#include "sim/state/describe.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { PATH_SIZE = 2560 }; // Enough for a var of the deepest state, with the longest names.

typedef struct assigner {
    const fo_state_draft *draft;
    fo_draft_row row;
    fo_error *error;
    char path[PATH_SIZE];
} assigner;

static bool refuse(const assigner *a, const char *fault, const char *hint) {
    const fo_draft_table *tables = a->draft->tables, *table = a->row.table;
    bool is_signal = table == &tables[FO_SIGNAL_TABLE];
    char list[64] = "";
    if (table != &tables[FO_WORLD_TABLE]) {
        (void)snprintf(list, sizeof list, "%s.%" PRId64 "%s%s",
                       is_signal || table >= &tables[FO_FIRST_KIND_TABLE] ? "entities"
                                                                          : table->about.name,
                       fo_draft_number(a->row), is_signal ? ".signals" : "", a->path[0] ? "." : "");
    }
    return fo_fail(a->error, FO_BAD_INPUT, "%s%.*s %s%s", list,
                   (int)fo_utf8_prefix(a->path, FO_MIN(strlen(a->path), 100)), a->path, fault,
                   hint);
}

// One field --------------------------------------------------------------------------------------

static bool read_name(const assigner *a, const fo_field *field, const msgpack_object *value,
                      fo_cell *cell) {
    char text[PATH_SIZE];
    bool is_none = value->type == MSGPACK_OBJECT_NIL;
    if (!is_none && !fo_as_text(value, text, sizeof text)) {
        return refuse(a, "must be a name", "");
    }
    for (size_t i = 0; i < field->names->count; i++) {
        const char *known = field->names->texts[i];
        if (is_none ? !known : known && strcmp(known, text) == 0) {
            *cell = (fo_cell)i;
            return true;
        }
    }
    fo_guess guess = {.wrong = is_none ? "" : text};
    for (size_t i = 0; i < field->names->count; i++) {
        fo_guess_consider(&guess, field->names->texts[i]);
    }
    return refuse(a, "is not a name that it can have in this game", fo_guess_hint(&guess));
}

static bool read_key(const msgpack_object *value, fo_cell *cell) {
    char text[17];
    bool ok = fo_as_text(value, text, sizeof text) && strspn(text, "0123456789abcdefABCDEF") == 16;
    *cell = ok ? (fo_cell)strtoull(text, NULL, 16) : *cell;
    return ok;
}

static bool read_packed_text(const msgpack_object *value, fo_cell *cells) {
    char text[FO_TEXT_MAX + 1] = {0};
    bool ok = fo_as_text(value, text, sizeof text);
    for (size_t i = 0; ok && i < FO_TEXT_MAX; i++) {
        uint64_t before = i % 8 ? (uint64_t)cells[i / 8] : 0;
        cells[i / 8] = (fo_cell)(before | (uint64_t)(unsigned char)text[i] << (i % 8 * 8));
    }
    return ok;
}

#define NUMBER "a number from -2147483647 to 2147483647"

static bool assign_field(const assigner *a, const fo_field *field, const msgpack_object *value) {
    fo_cell *cells = fo_draft_cells(a->row, field);
    bool truth = false;
    fo_vec vec;
    switch (field->type) {
    case FO_NUMBER:
        return fo_as_number(value, cells) || refuse(a, "must be " NUMBER, "");
    case FO_VEC:
        if (!fo_as_vec(value, field->width, &vec)) {
            return refuse(a, "must be a list of numbers, such as ",
                          field->width == 2 ? "[1, 0]" : "[1, 0, 0]");
        }
        memcpy(cells, vec.axis, field->width * sizeof *cells);
        return true;
    case FO_BOOL:
        if (!fo_as_bool(value, &truth)) {
            return refuse(a, "must be true or false", "");
        }
        *cells = truth;
        return true;
    case FO_ENTITY:
        *cells = FO_NONE;
        return value->type == MSGPACK_OBJECT_NIL ||
               fo_as_integer(value, 1, FO_INTEGER_MAX, cells) ||
               refuse(a, "must be an entity's id, or null", "");
    case FO_NAME:
        return read_name(a, field, value, cells);
    case FO_KEY:
        return read_key(value, cells) || refuse(a, "must be 16 hexadecimal digits, in quotes", "");
    case FO_TEXT:
        return read_packed_text(value, cells) || refuse(a, "must be a short text", "");
    default:
        return fo_as_integer(value, 0, FO_INTEGER_MAX, cells) ||
               refuse(a, "must be a whole number that is not negative", "");
    }
}

// Maps and lists ---------------------------------------------------------------------------------

static bool assign(assigner *a, const msgpack_object *value);

static bool assign_below(assigner *a, msgpack_object_str key, const msgpack_object *value) {
    size_t size = strlen(a->path);
    if (key.size == 0 || size + key.size + 2 > sizeof a->path || memchr(key.ptr, 0, key.size)) {
        return refuse(a, "has a key that is no field", "");
    }
    (void)snprintf(a->path + size, sizeof a->path - size, "%s%.*s", size ? "." : "", (int)key.size,
                   key.ptr);
    bool ok = assign(a, value);
    a->path[size] = '\0';
    return ok;
}

static bool assign_list(assigner *a, const fo_field *first, msgpack_object_array items) {
    fo_draft_blank(a->row, a->path);
    if (first->flags & FO_LIST_LENGTH) {
        *fo_draft_cells(a->row, first) = items.size;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < items.size; i++) {
        char key[24];
        int size = snprintf(key, sizeof key, "%zu", i);
        ok = assign_below(a, (msgpack_object_str){(uint32_t)size, key}, &items.ptr[i]);
    }
    return ok;
}

static const fo_field *first_below(const assigner *a) {
    const fo_table *about = &a->row.table->about;
    size_t size = strlen(a->path);
    for (const fo_field *field = about->fields; field < about->fields + about->field_count;
         field++) {
        if (size == 0 || (strncmp(field->path, a->path, size) == 0 && field->path[size] == '.')) {
            return field;
        }
    }
    return NULL;
}

// The cell that a path such as "position.x" means, or NULL.
static fo_cell *find_component(assigner *a) {
    char *dot = strrchr(a->path, '.');
    if (!dot || dot[1] < 'x' || dot[1] > 'z' || dot[2]) {
        return NULL;
    }
    *dot = '\0';
    const fo_field *field = fo_find_field(&a->row.table->about, a->path);
    *dot = '.';
    size_t axis = (size_t)(dot[1] - 'x');
    return field && field->type == FO_VEC && axis < field->width
               ? &fo_draft_cells(a->row, field)[axis]
               : NULL;
}

static bool refuse_unknown(const assigner *a) {
    const fo_table *about = &a->row.table->about;
    const char *last = strrchr(a->path, '.');
    if (last && last[1] >= '0' && last[1] <= '9') {
        return refuse(a, "is past the most that the list can hold, or is in no list", "");
    }
    fo_guess guess = {.wrong = a->path};
    for (const fo_field *field = about->fields; field < about->fields + about->field_count;
         field++) {
        const char *dot = strrchr(field->path, '.');
        if (dot && strcmp(dot + 1, a->path) == 0) { // A var, named as scripts name it.
            (void)snprintf(guess.hint, sizeof guess.hint, "; did you mean \"%.100s\"?",
                           field->path);
            return refuse(a, "is not a field that it has", guess.hint);
        }
        fo_guess_consider(&guess, field->path);
    }
    return refuse(a, "is not a field that it has", fo_guess_hint(&guess));
}

// JSON shows `health`, `vars` and the like even where a row has no such fields.
static bool is_placeholder(const assigner *a, const msgpack_object *value) {
    return (value->type == MSGPACK_OBJECT_NIL && strcmp(a->path, "health") == 0) ||
           (value->type == MSGPACK_OBJECT_MAP && value->via.map.size == 0) ||
           (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 0);
}

static bool assign(assigner *a, const msgpack_object *value) {
    const fo_field *field = fo_find_field(&a->row.table->about, a->path);
    if (field) {
        return assign_field(a, field, value);
    }
    const fo_field *first = first_below(a);
    if (!first) {
        fo_cell *component = find_component(a);
        return component ? fo_as_number(value, component) || refuse(a, "must be " NUMBER, "")
                         : is_placeholder(a, value) || refuse_unknown(a);
    }
    const char *rest = first->path + strlen(a->path);
    bool is_list = strcmp(rest, ".0") == 0 ||
                   (strcmp(rest, ".length") == 0 && (first->flags & FO_LIST_LENGTH));
    if (is_list && value->type == MSGPACK_OBJECT_ARRAY) {
        return assign_list(a, first, value->via.array);
    }
    bool ok = (!is_list && value->type == MSGPACK_OBJECT_MAP) ||
              refuse(a, is_list ? "must be a list" : "must be a map", "");
    for (size_t i = 0; ok && i < value->via.map.size; i++) {
        const msgpack_object_kv *pair = &value->via.map.ptr[i];
        ok = assign_below(
            a, pair->key.type == MSGPACK_OBJECT_STR ? pair->key.via.str : (msgpack_object_str){0},
            &pair->val);
    }
    return ok;
}

bool fo_draft_assign(const fo_state_draft *draft, fo_draft_row row, const char *path,
                     const msgpack_object *value, fo_error *error) {
    assigner a;
    a.draft = draft;
    a.row = row;
    a.error = error;
    a.path[0] = '\0';
    size_t size = strlen(path);
    return size ? assign_below(&a, (msgpack_object_str){(uint32_t)FO_MIN(size, PATH_SIZE), path},
                               value)
                : assign(&a, value);
}

bool fo_draft_queue(fo_state_draft *draft, fo_id entity, const msgpack_object *signals,
                    fo_error *error) {
    bool ok = signals->type == MSGPACK_OBJECT_ARRAY ||
              fo_fail(error, FO_BAD_INPUT, "entities.%" PRId64 ".signals must be a list", entity);
    for (size_t i = 0; ok && i < signals->via.array.size; i++) {
        fo_draft_row row = fo_draft_add_row(&draft->tables[FO_SIGNAL_TABLE], error);
        if (row.table) {
            *fo_draft_cell_at(row, "to") = entity;
        }
        ok = row.table && fo_draft_assign(draft, row, "", &signals->via.array.ptr[i], error);
    }
    return ok;
}
