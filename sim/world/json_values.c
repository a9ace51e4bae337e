#include "sim/world/json_values.h"

#include "foliot/input.h"
#include "sim/data/read.h"

#include <string.h>

typedef struct reading {
    const fo_game *game;
    const char *json;
    fo_row row;
    fo_setting list; // For an edit: the list, and its first column.
    uint32_t column;
    fo_id last_id;
    fo_arena arena;
    fo_report report;
    fo_reader reader;
} reading;

static fo_cell read_name(reading *r, const fo_node *node) {
    const char *text = node->shape == FO_EMPTY ? NULL : fo_read_text(&r->reader, node);
    fo_symbol symbol = text ? fo_find_symbol(r->game, text) : 0;
    if (text && !symbol) {
        fo_refuse(&r->reader, node, "the game has no name \"%.100s\"", text);
    }
    return symbol;
}

static fo_value read_value(reading *r, const fo_node *node, fo_type type) {
    fo_value value = {type};
    bool truth = false;
    if (type == FO_NAME) {
        value.cell = read_name(r, node);
    } else if (type == FO_ENTITY && node->shape != FO_EMPTY && r->last_id) {
        fo_read_whole(&r->reader, node, 1, r->last_id, &value.cell);
    } else if (type == FO_BOOL && fo_read_bool(&r->reader, node, &truth)) {
        value.cell = truth;
    } else if (type == FO_NUMBER) {
        fo_read_number(&r->reader, node, &value.cell);
    } else if (type == FO_VEC && fo_count_of(node, FO_SEQUENCE) != r->game->dimensions) {
        fo_refuse_shape(&r->reader, node,
                        r->game->dimensions == 2 ? "a vec such as [1, 2]"
                                                 : "a vec such as [1, 2, 3]");
    } else if (type == FO_VEC) {
        for (unsigned axis = 0; axis < r->game->dimensions; axis++) {
            fo_read_number(&r->reader, &node->items[axis], &value.vec.axis[axis]);
        }
    }
    return value;
}

static void write_value(const reading *r, uint32_t column, fo_value value) {
    if (r->row.store) {
        fo_put_value(r->row, column, value);
    }
}

static void read_var(reading *r, const fo_node *node, const fo_setting *var, uint32_t column) {
    fo_type type = var->value.type;
    if (!var->list_max) {
        write_value(r, column, read_value(r, node, type));
        return;
    }
    size_t length = fo_count_of(fo_read_list(&r->reader, node, "values"), FO_SEQUENCE);
    if (length > var->list_max) {
        fo_refuse(&r->reader, node, "the list holds at most %u, not %zu", var->list_max, length);
        return;
    }
    write_value(r, column, (fo_value){FO_INTEGER, .cell = (fo_cell)length});
    for (uint32_t i = 0; i < var->list_max; i++) {
        write_value(r, column + 1 + i * fo_item_stride(type),
                    i < length ? read_value(r, &node->items[i], type) : (fo_value){type});
    }
}

static void read_kept_vars(reading *r, const fo_node *map) {
    const fo_settings *kept = &r->game->kept;
    FO_EACH_PAIR (pair, fo_read_map(&r->reader, map, "vars")) {
        const fo_setting *var = fo_find_setting(kept, pair->key.text);
        fo_guess guess = {.wrong = pair->key.text};
        for (size_t i = 0; !var && i < kept->count; i++) {
            fo_guess_consider(&guess, kept->items[i].name);
        }
        if (!var) {
            fo_refuse(&r->reader, &pair->key, "players keep no var \"%.100s\"%s", pair->key.text,
                      kept->count ? fo_guess_hint(&guess) : "; list it in `player: {keep: [...]}`");
        } else if (var->value.type != FO_ENTITY) {
            read_var(r, &pair->value, var, r->game->layout->kept_columns[var - kept->items]);
        }
    }
}

static void read_json(void *context) {
    reading *r = context;
    r->reader = fo_reader_make(&r->arena, &r->report);
    const fo_node *root = fo_read_data(&r->reader, (fo_source){"", r->json, strlen(r->json)});
    if (root && r->list.list_max) {
        read_var(r, root, &r->list, r->column);
    } else if (root) {
        read_kept_vars(r, root);
    }
}

static bool run(reading *r, const char *what, fo_error *error) {
    if (strlen(r->json) > FO_MAX_JOIN_VARS) {
        return fo_fail(error, FO_BAD_INPUT, "%s may take %d bytes of JSON, not %zu", what,
                       FO_MAX_JOIN_VARS, strlen(r->json));
    }
    r->report.code = FO_BAD_INPUT;
    bool had_memory = fo_arena_try(&r->arena, read_json, r);
    fo_reader_free(&r->reader);
    fo_arena_free(&r->arena);
    if (!had_memory) {
        return fo_fail_memory(error);
    }
    return !r->report.error_count ||
           fo_fail(error, FO_BAD_INPUT, "in %s: %s", what, r->report.first.message);
}

bool fo_read_kept_vars(const fo_game *game, const char *json, fo_row player, fo_error *error) {
    return run(&(reading){game, json, player}, "a join's vars", error);
}

bool fo_read_list_var(const fo_game *game, const char *json, const fo_field *length, uint32_t max,
                      fo_id last_id, fo_row row, fo_error *error) {
    fo_setting list = {.value.type = length[1].type, .list_max = max};
    return run(&(reading){game, json, row, list, length->column, last_id}, "the edit of a list",
               error);
}
