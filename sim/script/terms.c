// Compiled values and their types.
#include "sim/script/compiler.h"

#include "sim/number/decimal.h"

fo_term fo_mistake(fo_compiler *c, const fo_syntax *node, const char *format, ...) {
    fo_error problem;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&problem, c->report->code, node->where, format, values);
    va_end(values);
    fo_report_problem(c->report, &problem);
    return FO_WRONG;
}

const char *fo_describe_term(fo_term term) {
    static const char *const forms[] = {[FO_TERM_NONE] = "none",
                                        [FO_TERM_NOTHING] = "an action, which has no value",
                                        [FO_TERM_LIST] = "a list",
                                        [FO_TERM_TABLE] = "a table",
                                        [FO_TERM_ROW] = "a row of a table",
                                        [FO_TERM_PLAYER] = "a player",
                                        [FO_TERM_RAY] = "a ray"};
    return forms[term.form] ? forms[term.form] : fo_describe_type(term.type);
}

fo_term fo_scalar(fo_type type, fo_ref ref) {
    return (fo_term){.form = FO_TERM_VALUE, .type = type, .parts = {ref}};
}

fo_term fo_vector(const fo_compiler *c, fo_ref x, fo_ref y, fo_ref z) {
    return (fo_term){.form = FO_TERM_VALUE,
                     .type = FO_VEC,
                     .parts = {x, y, c->game->dimensions == 3 ? z : FO_REF_ZERO}};
}

size_t fo_part_count(const fo_compiler *c, fo_type type) {
    return type == FO_VEC ? c->game->dimensions : 1;
}

fo_term fo_known(fo_compiler *c, fo_value value) {
    fo_ref cells[3] = {0};
    for (size_t i = 0; i < fo_part_count(c, value.type); i++) {
        cells[i] = fo_constant(&c->code, value.vec.axis[i]);
    }
    return fo_from_cells(c, value.type, cells);
}

fo_term fo_require(fo_compiler *c, const fo_syntax *node, fo_term term, fo_type type,
                   const char *what) {
    if (term.form == FO_TERM_NONE && (type == FO_ENTITY || type == FO_NAME)) {
        return fo_scalar(type, FO_REF_ZERO);
    }
    if (term.form == FO_TERM_WRONG || (term.form == FO_TERM_VALUE && term.type == type)) {
        return term;
    }
    return fo_mistake(c, node, "%s must be %s, but this is %s%s", what, fo_describe_type(type),
                      fo_describe_term(term),
                      type == FO_ENTITY && term.type == FO_NAME
                          ? "; `none` declares an entity, and {name: none} an empty name"
                          : "");
}

fo_term fo_require_duration(fo_compiler *c, const fo_syntax *node, fo_term term, const char *what) {
    term = fo_require(c, node, term, FO_NUMBER, what);
    fo_cell value;
    if (!term.bare || !fo_is_constant(&c->code, term.parts[0], &value) || value <= 0) {
        return term;
    }
    fo_decimal number = fo_spell(value);
    fo_report_error(c->report, *term.bare,
                    "%s is a duration, so %s needs a unit: write %ss for seconds or %st for ticks",
                    node->type == FO_SYNTAX_WORD ? node->name : what, number.text, number.text,
                    number.text);
    return FO_WRONG;
}

fo_term fo_from_cells(fo_compiler *c, fo_type type, const fo_ref cells[3]) {
    if (type == FO_VEC) {
        return fo_vector(c, cells[0], cells[1], cells[2]);
    }
    return fo_scalar(type, type == FO_BOOL ? fo_is_set(&c->code, cells[0]) : cells[0]);
}

fo_term fo_to_cells(fo_compiler *c, fo_term term) {
    if (term.type == FO_BOOL) {
        term.parts[0] = FO_EMIT(&c->code, SELECT, term.parts[0], fo_constant(&c->code, 1));
    }
    return term;
}

fo_term fo_choose(fo_compiler *c, fo_ref bits, fo_term if_set, fo_term if_clear) {
    fo_builder *code = &c->code;
    fo_term chosen = fo_scalar(if_set.type, FO_REF_ZERO);
    if (chosen.type == FO_BOOL) {
        fo_ref kept = FO_EMIT(code, AND_NOT, if_clear.parts[0], bits);
        chosen.parts[0] = FO_EMIT(code, OR, FO_EMIT(code, AND, bits, if_set.parts[0]), kept);
        return chosen;
    }
    for (size_t i = 0; i < fo_part_count(c, chosen.type); i++) {
        chosen.parts[i] = FO_EMIT(code, SELECT, bits, if_set.parts[i], if_clear.parts[i]);
    }
    return chosen;
}

fo_ref fo_are_equal(fo_compiler *c, fo_term a, fo_term b) {
    fo_builder *code = &c->code;
    a = fo_to_cells(c, a);
    b = fo_to_cells(c, b);
    fo_ref same = FO_REF_TRUE;
    for (size_t i = 0; i < fo_part_count(c, a.type); i++) {
        same = FO_EMIT(code, AND, same, FO_EMIT(code, EQUAL, a.parts[i], b.parts[i]));
    }
    return same;
}

fo_term fo_combine(fo_compiler *c, fo_op op, fo_term a, fo_term b) {
    fo_term result = fo_scalar(a.type == FO_VEC ? FO_VEC : b.type, FO_REF_ZERO);
    for (size_t i = 0; i < fo_part_count(c, result.type); i++) {
        fo_ref left = a.parts[a.type == FO_VEC ? i : 0], right = b.parts[b.type == FO_VEC ? i : 0];
        result.parts[i] = fo_emit(&c->code, (fo_draft){op, {left, right}});
    }
    return result;
}

fo_site *fo_site_at(fo_compiler *c, fo_where where, const char *text) {
    fo_site *site = FO_NEW(c->arena, fo_site, 1);
    *site = (fo_site){.where = where,
                      .text = text,
                      .state = c->state,
                      .transition = c->transition,
                      .group = FO_NO_INDEX};
    if (c->machine) {
        site->machine = c->machine->machine;
        site->cost_source = c->machine->first_cost_source + c->state;
    }
    return site;
}

fo_site *fo_note_value(fo_compiler *c, fo_note_type type, fo_where where, const char *text,
                       fo_term term) {
    fo_site *site = fo_site_at(c, where, text);
    site->type = term.type;
    term = fo_to_cells(c, term);
    fo_emit(&c->code, (fo_draft){FO_OP_REPORT,
                                 {term.parts[0], term.parts[1], term.parts[2]},
                                 .index = type,
                                 .site = site});
    return site;
}
