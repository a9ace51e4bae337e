#include "sim/script/schema.h"

#include "sim/base/mix.h"

uint32_t fo_add_columns(fo_game *game, fo_schema *schema, size_t count) {
    uint32_t first = (uint32_t)schema->columns.count;
    for (uint32_t i = 0; i < count; i++) {
        FO_ADD(&game->arena, schema->columns)->before = first + i;
    }
    return first;
}

void fo_add_field(fo_game *game, fo_schema *schema, fo_field field) {
    field.width = field.type == FO_VEC ? game->dimensions : FO_ROOM_FOR(field.type);
    if (field.type == FO_NAME && !field.names) {
        field.names = &game->layout->symbols;
    }
    *FO_ADD(&game->arena, schema->fields) = field;
}

fo_field fo_field_from_row(const fo_builtin_field *row) {
    return (fo_field){row->path, row->type, row->flags, row->column, .blank = row->blank};
}

uint32_t fo_declare_field(fo_game *game, fo_schema *schema, const char *path, unsigned flags,
                          fo_value first) {
    uint32_t width = fo_item_stride(first.type), column = fo_add_columns(game, schema, width);
    for (uint32_t axis = 0; axis < width; axis++) {
        schema->columns.items[column + axis].first = first.vec.axis[axis];
        schema->columns.items[column + axis].is_needed = true;
    }
    fo_add_field(game, schema,
                 (fo_field){.path = path, .type = first.type, .flags = flags, .column = column});
    return column;
}

uint32_t fo_declare_var(fo_game *game, fo_schema *schema, const char *prefix,
                        const fo_setting *var) {
    fo_arena *arena = &game->arena;
    unsigned flags = FO_SHOWN | (var->is_personal ? FO_PERSONAL
                                 : var->is_public ? FO_STREAMED
                                                  : FO_PRIVATE);
    const char *path = fo_arena_format(arena, "%s.%s", prefix, var->name);
    if (!var->list_max) {
        return fo_declare_field(game, schema, path, flags | FO_EDITABLE, var->value);
    }
    uint32_t first = fo_declare_field(game, schema, fo_arena_format(arena, "%s.length", path),
                                      flags | FO_EDITABLE | FO_LIST_LENGTH, (fo_value){FO_INTEGER});
    for (uint32_t i = 0; i < var->list_max; i++) {
        fo_declare_field(game, schema, fo_arena_format(arena, "%s.%u", path, i), flags, var->value);
    }
    return first;
}

void fo_close_schema(fo_game *game, fo_schema *schema) {
    FO_EACH (field, schema->fields) {
        for (uint32_t axis = 0; axis < field->width; axis++) {
            *FO_ADD(&game->arena, schema->stored) = field->column + axis;
            *FO_ADD(&game->arena, schema->present) = field->column + axis;
        }
    }
}

fo_names fo_make_names(fo_game *game, const char *const *texts, size_t count) {
    uint64_t *digests = FO_NEW(&game->arena, uint64_t, count);
    for (size_t i = 0; i < count; i++) {
        digests[i] = texts[i] ? fo_digest(texts[i]) : 0;
    }
    return (fo_names){texts, count, digests};
}
