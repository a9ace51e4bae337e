// Reads the tables' shapes from a welcome.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

typedef struct fo_client_block {
    struct fo_client_block *next;
    max_align_t data[];
} block;

typedef struct reader {
    fo_client_layout *layout;
    fo_client_names *lists;
    size_t list_count, dimensions;
    double step;
} reader;

static void *allocate(fo_client_layout *layout, size_t count, size_t size) {
    block *added = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *added + count * size) : NULL;
    if (!added) {
        return NULL;
    }
    added->next = layout->blocks;
    layout->blocks = added;
    return added->data;
}

void fo_client_layout_free(fo_client_layout *layout) {
    while (layout->blocks) {
        block *next = layout->blocks->next;
        free(layout->blocks);
        layout->blocks = next;
    }
    *layout = (fo_client_layout){0};
}

// NULL if it is no text, or memory runs out.
static const char *copy_text(fo_client_layout *layout, fo_datum value) {
    size_t size;
    char *text = fo_datum_bytes(value, &size) ? allocate(layout, size + 1, 1) : NULL;
    return text && fo_datum_text(value, text, size + 1) ? text : NULL;
}

static bool read_names(reader *r, fo_datum lists) {
    r->list_count = fo_datum_count(lists);
    r->lists = allocate(r->layout, r->list_count, sizeof *r->lists);
    fo_datum list = fo_datum_at(lists, 0);
    for (size_t i = 0; r->lists && i < r->list_count; i++, list = fo_datum_next(list)) {
        fo_client_names *names = &r->lists[i];
        names->count = fo_datum_count(list);
        names->texts = allocate(r->layout, names->count, sizeof *names->texts);
        if (!names->texts) {
            return false;
        }
        fo_datum name = fo_datum_at(list, 0);
        for (size_t n = 0; n < names->count; n++, name = fo_datum_next(name)) {
            size_t size;
            names->texts[n] = copy_text(r->layout, name);
            if (!names->texts[n] && fo_datum_bytes(name, &size)) {
                return false;
            }
        }
    }
    return r->lists;
}

static bool read_type(fo_datum name, fo_cell_type *type) {
    static const struct {
        const char *name;
        fo_cell_type type;
    } types[] = {
        {"integer", FO_CELL_WHOLE}, {"bool", FO_CELL_WHOLE},        {"entity", FO_CELL_WHOLE},
        {"number", FO_CELL_NUMBER}, {"vec", FO_CELL_VEC},           {"name", FO_CELL_NAME},
        {"text", FO_CELL_TEXT},     {"velocity", FO_CELL_VELOCITY}, {"position", FO_CELL_POSITION},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (fo_datum_is(name, types[i].name)) {
            *type = types[i].type;
            return true;
        }
    }
    return false;
}

static bool read_field(reader *r, fo_client_shape *shape, fo_client_field *field, fo_datum from) {
    field->path = copy_text(r->layout, fo_datum_get(from, "path"));
    if (!field->path || !read_type(fo_datum_get(from, "type"), &field->type)) {
        return false;
    }
    bool moves = field->type == FO_CELL_VELOCITY || field->type == FO_CELL_POSITION;
    bool is_vec = moves || field->type == FO_CELL_VEC;
    field->width = is_vec ? r->dimensions : field->type == FO_CELL_TEXT ? 16 : 1;
    field->unit = moves ? r->step : field->type == FO_CELL_WHOLE ? 1 : 1.0 / 65536;
    field->column = shape->column_count;
    shape->column_count += moves ? 2 * field->width : field->width;
    double list = fo_datum_number(fo_datum_get(from, "names"), -1);
    if (list >= 0 && list < (double)r->list_count) {
        field->names = r->lists[(size_t)list];
    }
    shape->velocity = field->type == FO_CELL_VELOCITY ? field : shape->velocity;
    shape->position = field->type == FO_CELL_POSITION ? field : shape->position;
    shape->zone = strcmp(field->path, "zone") == 0 ? field : shape->zone;
    shape->teleported = strcmp(field->path, "teleported_at") == 0 ? field : shape->teleported;
    return field->type != FO_CELL_POSITION || shape->velocity;
}

static bool read_shape(reader *r, fo_client_shape *shape, fo_datum from) {
    fo_datum fields = fo_datum_get(from, "fields"), field = fo_datum_at(fields, 0);
    shape->name = copy_text(r->layout, fo_datum_get(from, "name"));
    shape->field_count = fo_datum_count(fields);
    shape->fields = allocate(r->layout, shape->field_count, sizeof *shape->fields);
    bool is_read = shape->name && shape->fields && shape->field_count;
    for (size_t i = 0; is_read && i < shape->field_count; i++, field = fo_datum_next(field)) {
        is_read = read_field(r, shape, &shape->fields[i], field);
    }
    return is_read;
}

static bool read_layout(fo_client_layout *layout, fo_datum from) {
    double rate = fo_datum_number(fo_datum_get(layout->welcome, "tick_rate"), 0);
    double dimensions = fo_datum_number(fo_datum_get(from, "dimensions"), 0);
    fo_datum tables = fo_datum_get(from, "tables"), table = fo_datum_at(tables, 0);
    layout->shape_count = fo_datum_count(tables);
    if (!(rate >= 1 && rate <= 1000) || (dimensions != 2 && dimensions != 3) ||
        layout->shape_count < FO_SHAPE_FIRST_KIND) {
        return false;
    }
    layout->tick_rate = (int64_t)rate;
    layout->shapes = allocate(layout, layout->shape_count, sizeof *layout->shapes);
    reader r = {.layout = layout,
                .dimensions = (size_t)dimensions,
                .step = fo_datum_number(fo_datum_get(from, "step"), 0)};
    bool is_read = layout->shapes && read_names(&r, fo_datum_get(from, "names"));
    for (size_t i = 0; is_read && i < layout->shape_count; i++, table = fo_datum_next(table)) {
        is_read = read_shape(&r, &layout->shapes[i], table) &&
                  (i < FO_SHAPE_FIRST_KIND || layout->shapes[i].position);
    }
    return is_read;
}

bool fo_client_layout_read(fo_client_layout *layout, fo_datum welcome) {
    *layout = (fo_client_layout){0};
    size_t size = (size_t)(welcome.end - welcome.at);
    uint8_t *copy = allocate(layout, size, 1);
    if (copy) {
        layout->welcome = (fo_datum){memcpy(copy, welcome.at, size), copy + size};
        if (read_layout(layout, fo_datum_get(layout->welcome, "layout"))) {
            return true;
        }
    }
    fo_client_layout_free(layout);
    return false;
}
