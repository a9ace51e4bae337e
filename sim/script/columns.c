// Code that reads and writes state. The first pass over a game finds out from it which columns must
// exist; in the second, a column that does not is a constant.
#include "sim/script/compiler.h"

#include "sim/script/schema.h"

void fo_need_column(fo_compiler *c, const fo_kind *kind, uint32_t column) {
    if (!c->first_pass || c->is_trial) {
        return;
    }
    if (kind) {
        fo_give_column(kind->plan, column);
    } else {
        c->first_pass->layout->all_need[column] = true;
    }
}

void fo_mark_read(fo_compiler *c, const fo_kind *kind, uint32_t column) {
    // A query runs between ticks, when there is nothing to copy.
    if (c->first_pass && !c->is_trial && c->kind) {
        fo_column *read = &kind->plan->schema.columns.items[column];
        read->is_read = true;
        // `on_damage` runs after effects and motion have changed health, positions and the like.
        read->is_written |= c->is_on_damage;
    }
}

void fo_mark_vec_read(fo_compiler *c, const fo_kind *kind, uint32_t column) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        fo_mark_read(c, kind, column + axis);
    }
}

fo_term fo_own(fo_compiler *c, fo_type type, uint32_t column) {
    const fo_plan *plan = c->kind->plan;
    bool may_exist = c->first_pass && column < FO_ENTITY_COLUMNS;
    fo_ref cells[3] = {0};
    for (uint32_t i = 0; i < fo_part_count(c, type); i++) {
        cells[i] = may_exist || fo_has_column(plan, column)
                       ? fo_emit(&c->code, (fo_draft){FO_OP_LOAD, .index = column + i})
                       : fo_constant(&c->code, plan->schema.columns.items[column + i].first);
    }
    return fo_from_cells(c, type, cells);
}

void fo_set_own(fo_compiler *c, uint32_t column, fo_term term) {
    term = fo_to_cells(c, term);
    for (uint32_t i = 0; i < fo_part_count(c, term.type); i++) {
        if (c->first_pass) {
            c->kind->plan->schema.columns.items[column + i].is_written = true;
        }
        fo_emit(&c->code, (fo_draft){FO_OP_STORE, {term.parts[i]}, .index = column + i});
    }
}

void fo_set_own_axis(fo_compiler *c, uint32_t column, fo_term term, int axis) {
    if (axis < 0) {
        fo_set_own(c, column, term);
    } else {
        fo_set_own(c, column + (uint32_t)axis, fo_scalar(FO_NUMBER, term.parts[axis]));
    }
}

fo_term fo_others(fo_compiler *c, fo_ref entity, fo_type type, uint32_t column,
                  const uint32_t *by_kind) {
    fo_ref cells[3] = {0};
    for (uint32_t i = 0; i < fo_part_count(c, type); i++) {
        for (size_t k = 0; k < c->game->kinds.count; k++) {
            fo_mark_read(c, &c->game->kinds.items[k], column + i + (by_kind ? by_kind[k] : 0));
        }
        cells[i] = fo_emit(&c->code,
                           (fo_draft){FO_OP_READ, {entity}, .index = column + i, .data = by_kind});
    }
    c->work += c->game->kinds.count;
    return fo_from_cells(c, type, cells);
}

static fo_term read_cells(fo_compiler *c, fo_op op, fo_type type, uint32_t first) {
    fo_ref cells[3] = {0};
    for (uint32_t i = 0; i < fo_part_count(c, type); i++) {
        cells[i] = fo_emit(&c->code, (fo_draft){op, .index = first + i});
    }
    return fo_from_cells(c, type, cells);
}

fo_term fo_global(fo_compiler *c, fo_type type, uint32_t column) {
    return read_cells(c, FO_OP_GLOBAL, type, column);
}

fo_term fo_parameter(fo_compiler *c, fo_type type, uint32_t first_cell) {
    return read_cells(c, FO_OP_PARAMETER, type, first_cell);
}

fo_ref fo_ticks(fo_compiler *c) {
    uint32_t depth = c->machine->machine->states.items[c->state].depth;
    fo_ref now = FO_EMIT(&c->code, NOW, 0);
    fo_ref clock = FO_EMIT(&c->code, SUBTRACT, now, fo_own(c, FO_NUMBER, FO_LAG).parts[0]);
    fo_term entered = fo_own(c, FO_NUMBER, c->machine->entered_column + depth - 1);
    return FO_EMIT(&c->code, SUBTRACT, clock, entered.parts[0]);
}

bool fo_needs_self(fo_compiler *c, const fo_syntax *node) {
    if (!c->kind) {
        fo_mistake(c, node,
                   "`%s` needs an entity of its own, and %s has none; name one, as in "
                   "first(GROUP).position or all(e in GROUP, ...)",
                   node->name, c->condition);
    }
    return c->kind;
}

bool fo_needs_state(fo_compiler *c, const fo_syntax *node) {
    if (c->kind && !c->state) {
        fo_mistake(c, node,
                   "`%s` counts the time in a state, and %s is in none; use `clock` or "
                   "time_in(self, STATE)",
                   node->name, c->condition);
    }
    return fo_needs_self(c, node) && c->state;
}

bool fo_may_set_var(fo_compiler *c, const fo_syntax *node) {
    return c->may_set_vars || fo_may_act(c, node);
}

bool fo_may_act(fo_compiler *c, const fo_syntax *node) {
    if (c->condition) {
        fo_mistake(c, node, "%s may only %s, and `%.*s` changes something%s", c->condition,
                   c->may_set_vars ? "change `amount` and the entity's own vars" : "ask questions",
                   (int)FO_MIN(node->size, 60), node->text, c->may_set_vars ? " else" : "");
    }
    return !c->condition;
}
