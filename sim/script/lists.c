// List vars: reading them, changing the entity's own, and the functions that take one. A table can
// stand wherever a list is only read.
#include "sim/script/builtins.h"
#include "sim/script/loop.h"

fo_term fo_list_term(fo_compiler *c, fo_list_var list, fo_ref holder) {
    for (size_t k = 0; list.by_kind && k < c->game->kinds.count; k++) {
        for (uint32_t i = 0; list.by_kind[k] != FO_ZEROS && i < fo_var_width(list.var); i++) {
            fo_mark_read(c, &c->game->kinds.items[k], list.by_kind[k] + i);
        }
        c->work++;
    }
    return (fo_term){.form = FO_TERM_LIST,
                     .type = list.var->value.type,
                     .parts = {holder},
                     .list = fo_arena_copy(c->code.arena, &list, 1, sizeof list)};
}

// Reading ----------------------------------------------------------------------------------------

static fo_ref read_cell(fo_compiler *c, const fo_list_var *list, fo_ref holder, uint32_t column,
                        fo_ref offset) {
    fo_op op = list->holder == FO_PLAYERS_LIST ? FO_OP_READ_PLAYER : FO_OP_READ;
    return fo_emit(&c->code,
                   (fo_draft){op, {holder, offset}, list->column + column, list->by_kind});
}

fo_ref fo_length_of_sequence(fo_compiler *c, fo_term sequence) {
    if (sequence.form == FO_TERM_TABLE) {
        return fo_constant(&c->code, sequence.table->row_count * FO_ONE);
    }
    const fo_list_var *list = sequence.list;
    fo_ref cell = list->holder == FO_OWN_LIST
                      ? fo_own(c, FO_INTEGER, list->column).parts[0]
                      : read_cell(c, list, sequence.parts[0], 0, FO_REF_ZERO);
    return fo_whole_to_number(&c->code, cell);
}

fo_term fo_item_of(fo_compiler *c, fo_term sequence, fo_ref place) {
    fo_builder *code = &c->code;
    if (sequence.form == FO_TERM_TABLE) {
        return fo_table_item(c, sequence.table, place);
    }
    fo_ref is_before_end = FO_EMIT(code, LESS, place, fo_length_of_sequence(c, sequence));
    fo_ref is_inside =
        FO_EMIT(code, AND_NOT, is_before_end, FO_EMIT(code, LESS, place, FO_REF_ZERO));
    fo_ref holder = FO_EMIT(code, SELECT, is_inside, sequence.parts[0]); // Nobody's cells are zero.
    fo_ref whole = FO_EMIT(code, FLOOR, place);
    fo_ref offset =
        FO_EMIT(code, MULTIPLY, whole, fo_constant(code, fo_item_stride(sequence.type)));
    fo_ref cells[3] = {0};
    for (uint32_t axis = 0; axis < fo_part_count(c, sequence.type); axis++) {
        cells[axis] = read_cell(c, sequence.list, holder, 1 + axis, offset);
    }
    return fo_from_cells(c, sequence.type, cells);
}

bool fo_check_sequence(fo_compiler *c, const fo_syntax *node, fo_term term) {
    if (term.form != FO_TERM_LIST && term.form != FO_TERM_TABLE && term.form != FO_TERM_WRONG) {
        fo_mistake(c, node, "expected a list var or a table, but this is %s%s",
                   fo_describe_term(term), term.type == FO_VEC ? ", which has .x and .y" : "");
    }
    return term.form == FO_TERM_LIST || term.form == FO_TERM_TABLE;
}

fo_term fo_compile_index(fo_compiler *c, const fo_syntax *node) {
    fo_term sequence = fo_compile_any(c, node->first);
    if (!fo_check_sequence(c, node->first, sequence)) {
        return FO_WRONG;
    }
    fo_ref place = sequence.form == FO_TERM_TABLE
                       ? fo_table_row(c, node->second, sequence.table)
                       : fo_compile_as(c, node->second, FO_NUMBER, "an index of a list").parts[0];
    return fo_item_of(c, sequence, place);
}

static fo_term len(fo_compiler *c, const fo_call *call) {
    return fo_check_sequence(c, call->nodes[0], call->terms[0])
               ? fo_scalar(FO_NUMBER, fo_length_of_sequence(c, call->terms[0]))
               : FO_WRONG;
}

static fo_term contains(fo_compiler *c, const fo_call *call) {
    if (!fo_check_sequence(c, call->nodes[0], call->terms[0])) {
        return FO_WRONG;
    }
    fo_loop loop = fo_loop_over_sequence(c, call->node, call->terms[0]);
    fo_ref is_found = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, is_found);
    fo_term item = fo_as_value(c, call->nodes[0], loop.item);
    fo_term wanted =
        item.form ? fo_require(c, call->nodes[1], call->terms[1], item.type, "the item to look for")
                  : FO_WRONG;
    fo_set_flag_where(c, &loop, is_found, fo_are_equal(c, item, wanted));
    fo_end_loop(c, &loop);
    return wanted.form ? fo_scalar(FO_BOOL, is_found) : FO_WRONG;
}

// Changing ---------------------------------------------------------------------------------------

bool fo_may_change_list(fo_compiler *c, const fo_syntax *node, fo_term list) {
    if (list.form == FO_TERM_LIST && list.list->holder == FO_OWN_LIST) {
        return fo_may_set_var(c, node);
    }
    if (fo_check_sequence(c, node, list)) {
        fo_mistake(c, node, "only the entity's own lists can be changed%s",
                   list.form == FO_TERM_TABLE ? ", and a table is constant"
                                              : "; send() the other a signal");
    }
    return false;
}

static const char *path_of(fo_compiler *c, fo_term list) {
    return fo_arena_format(c->arena, "vars.%s", list.list->var->name);
}

// `how` names the function that changed it, if one did.
static void report_change(fo_compiler *c, const fo_syntax *node, fo_term list, const char *how,
                          fo_term value) {
    if (c->game->explains) {
        fo_note_value(c, FO_NOTE_WROTE, node->where, path_of(c, list), value)->detail = how;
    }
}

static void change_item(fo_compiler *c, fo_op op, fo_term list, fo_ref place, fo_term value) {
    for (uint32_t i = 0; c->first_pass && i < fo_var_width(list.list->var); i++) {
        c->kind->plan->schema.columns.items[list.list->column + i].is_written = true;
    }
    fo_site *site = fo_site_at(c, (fo_where){0}, NULL);
    site->type = list.type;
    fo_term cells = fo_to_cells(c, value);
    fo_emit(&c->code, (fo_draft){op,
                                 {place, cells.parts[0], cells.parts[1], cells.parts[2]},
                                 list.list->column,
                                 .site = site});
    fo_forget(&c->code);
}

static void set_length(fo_compiler *c, fo_term list, fo_ref length) {
    fo_ref most = fo_constant(&c->code, list.list->var->list_max * FO_ONE);
    fo_ref whole = fo_number_to_whole(&c->code, FO_EMIT(&c->code, MIN, length, most));
    fo_set_own(c, list.list->column, fo_scalar(FO_INTEGER, whole));
}

void fo_set_item(fo_compiler *c, const fo_syntax *node, fo_term list, fo_ref place, fo_term value) {
    change_item(c, FO_OP_SET_ITEM, list, place, value);
    report_change(c, node, list, NULL, value);
}

bool fo_check_list_source(fo_compiler *c, const fo_syntax *node, fo_term source,
                          const fo_setting *to) {
    if (!fo_check_sequence(c, node, source)) {
        return false;
    }
    fo_term item = fo_as_value(c, node, fo_item_of(c, source, FO_REF_ZERO));
    const char *what = fo_arena_format(c->code.arena, "each item for %s", to->name);
    return fo_require(c, node, item, to->value.type, what).form;
}

// Every item is written, so that those past the new length become zero.
static void copy_items(fo_compiler *c, fo_term list, const fo_term *source) {
    const fo_setting *var = list.list->var;
    fo_ref length = source ? fo_length_of_sequence(c, *source) : FO_REF_ZERO;
    fo_term items[FO_MAX_LIST];
    for (uint32_t i = 0; i < var->list_max; i++) {
        items[i] = source ? fo_item_of(c, *source, fo_constant(&c->code, i * FO_ONE))
                          : fo_scalar(list.type, FO_REF_ZERO);
    }
    for (uint32_t i = 0; i < var->list_max; i++) {
        fo_set_own(c, list.list->column + 1 + i * fo_item_stride(list.type), items[i]);
    }
    set_length(c, list, length);
    c->work += var->list_max;
}

void fo_assign_list(fo_compiler *c, const fo_syntax *node, fo_term list) {
    fo_term source = fo_compile_any(c, node->second);
    if (node->name[0] != '=') {
        fo_mistake(c, node, "a list takes only `=`; to add an item, use append()");
    } else if (fo_may_change_list(c, node, list) &&
               fo_check_list_source(c, node->second, source, list.list->var)) {
        copy_items(c, list, &source);
        report_change(c, node, list, "copy", fo_scalar(FO_NUMBER, fo_length_of_sequence(c, list)));
    }
}

static fo_term clear(fo_compiler *c, const fo_call *call) {
    if (!fo_may_change_list(c, call->node, call->terms[0])) {
        return FO_WRONG;
    }
    copy_items(c, call->terms[0], NULL);
    report_change(c, call->node, call->terms[0], "clear", fo_scalar(FO_NUMBER, FO_REF_ZERO));
    return FO_NO_VALUE;
}

// In a full list the length stays as it is, so the place is past the end and nothing is written.
static fo_term append(fo_compiler *c, const fo_call *call) {
    fo_term list = call->terms[0];
    if (!fo_may_change_list(c, call->node, list)) {
        return FO_WRONG;
    }
    fo_term item = fo_require(c, call->nodes[1], call->terms[1], list.type, "the item to append");
    fo_ref place = fo_length_of_sequence(c, list);
    set_length(c, list, FO_EMIT(&c->code, ADD, place, fo_constant(&c->code, FO_ONE)));
    change_item(c, FO_OP_SET_ITEM, list, place, item);
    report_change(c, call->node, list, "append", item);
    return FO_NO_VALUE;
}

static fo_term remove_item(fo_compiler *c, const fo_call *call) {
    fo_term list = call->terms[0];
    if (!fo_may_change_list(c, call->node, list)) {
        return FO_WRONG;
    }
    fo_ref place = call->terms[1].parts[0];
    report_change(c, call->node, list, "remove", fo_item_of(c, list, place));
    change_item(c, FO_OP_REMOVE_ITEM, list, place, fo_scalar(FO_NUMBER, FO_REF_ZERO));
    return FO_NO_VALUE;
}

static const fo_builtin rows[] = {
    {"len", "l", FO_ANYWHERE, len, .format = 2},
    {"contains", "lx", FO_ANYWHERE, contains, .format = 2},
    {"append", "lx", FO_NEEDS_SELF, append, .format = 2},
    {"remove", "ln", FO_NEEDS_SELF, remove_item, .format = 2},
    {"clear", "l", FO_NEEDS_SELF, clear, .format = 2},
};

const fo_builtins fo_list_functions = {rows, FO_COUNT(rows)};
