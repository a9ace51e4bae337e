// The built-in functions that ask about solids, regions and paths.
#include "sim/script/builtins.h"
#include "sim/script/loop.h"

static fo_term solid_at(fo_compiler *c, const fo_call *call) {
    const fo_ref *p = call->terms[0].parts;
    return fo_scalar(FO_BOOL, fo_is_set(&c->code, FO_EMIT(&c->code, SOLID_AT, p[0], p[1], p[2])));
}

static fo_term clear_line(fo_compiler *c, const fo_call *call) {
    const fo_ref *a = call->terms[0].parts, *b = call->terms[1].parts;
    fo_ref crosses = FO_EMIT(&c->code, CROSSES, a[0], a[1], a[2], b[0], b[1], b[2]);
    return fo_scalar(FO_BOOL, FO_EMIT(&c->code, EQUAL, crosses, FO_REF_ZERO));
}

static fo_term clearance(fo_compiler *c, const fo_call *call) {
    fo_term from = fo_own(c, FO_VEC, FO_POSITION);
    const fo_ref *p = from.parts, *d = call->terms[0].parts;
    return fo_scalar(FO_NUMBER, FO_EMIT(&c->code, CLEARANCE, p[0], p[1], p[2], d[0], d[1], d[2]));
}

static fo_term drop_through(fo_compiler *c, const fo_call *call) {
    (void)call;
    // A point meets no solids, and motion would not clear the mark.
    if (c->kind->has_size) {
        fo_need_column(c, c->kind, FO_DROPPING);
        fo_set_own(c, FO_DROPPING, fo_scalar(FO_BOOL, FO_REF_TRUE));
    }
    return FO_NO_VALUE;
}

// Regions ----------------------------------------------------------------------------------------

// A var or a `let` may hold the name. One that is written out must be that of some region.
static fo_term region_name(fo_compiler *c, const fo_syntax *node) {
    fo_named named = node->type == FO_SYNTAX_WORD ? fo_look_up(c, node->name) : (fo_named){0};
    bool is_held = named.binding ? named.binding->term.type == FO_NAME
                                 : named.column && named.setting->value.type == FO_NAME;
    if (is_held || (node->type != FO_SYNTAX_WORD && node->type != FO_SYNTAX_TEXT)) {
        return fo_compile_as(c, node, FO_NAME, "the region");
    }
    const char *text;
    if (!fo_compile_fixed_name(c, node, "region", &text)) {
        return FO_WRONG;
    }
    fo_symbol symbol = fo_find_symbol(c->game, text);
    fo_guess guess = {.wrong = text};
    FO_EACH (space, c->game->spaces) {
        if (fo_find_region(space, symbol)) {
            return fo_scalar(FO_NAME, fo_constant(&c->code, symbol));
        }
    }
    FO_EACH (space, c->game->spaces) {
        FO_EACH (region, space->regions) {
            fo_guess_consider(&guess, fo_game_spell(c->game, region->name));
        }
    }
    // A machine that no kind runs may come from a library, and be meant for other levels.
    return c->is_trial ? fo_scalar(FO_NAME, FO_REF_ZERO)
                       : fo_mistake(c, node, "no region \"%s\"%s", text, fo_guess_hint(&guess));
}

static fo_term in_region(fo_compiler *c, const fo_call *call) {
    fo_term name = region_name(c, call->nodes[0]);
    if (name.form == FO_TERM_WRONG || (call->count < 2 && !fo_needs_self(c, call->node))) {
        return FO_WRONG;
    }
    fo_term point = call->count < 2 ? fo_own(c, FO_VEC, FO_POSITION) : call->terms[1];
    const fo_ref *p = point.parts;
    fo_ref holds = FO_EMIT(&c->code, IN_REGION, p[0], p[1], p[2], name.parts[0]);
    return fo_scalar(FO_BOOL, fo_is_set(&c->code, holds));
}

// Rays and paths ---------------------------------------------------------------------------------

// Of the members that pass a filter, the one that the line hits first. They come in id order, so a
// tie goes to the lower id.
static fo_ref first_hit_that_passes(fo_compiler *c, const fo_call *call) {
    fo_builder *code = &c->code;
    const fo_ref *a = call->terms[0].parts, *b = call->terms[1].parts;
    // A circle round the line. The ends are halved first, as their difference could saturate.
    fo_term by_half = fo_scalar(FO_NUMBER, fo_constant(code, FO_ONE / 2));
    fo_term half_from = fo_combine(c, FO_OP_MULTIPLY, call->terms[0], by_half);
    fo_term half_to = fo_combine(c, FO_OP_MULTIPLY, call->terms[1], by_half);
    fo_term half = fo_combine(c, FO_OP_SUBTRACT, half_to, half_from);
    fo_area area = {.is_rough = true};
    area.centre = fo_combine(c, FO_OP_ADD, half_from, half_to);
    area.radius = FO_EMIT(code, ADD, fo_length_of(code, half, FO_REF_TRUE), fo_constant(code, 8));
    FO_EACH (kind, c->game->kinds) {
        fo_mark_vec_read(c, kind, FO_POSITION);
        fo_mark_vec_read(c, kind, FO_SIZE);
    }
    fo_loop loop = fo_loop_over_group(c, call->nodes[2], call->indexes[2], &area);
    fo_ref first = fo_loop_variable(c, FO_REF_ZERO), most = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
    fo_ref left = FO_EMIT(code, RAY_LEFT, a[0], a[1], a[2], b[0], b[1], b[2], loop.item.parts[0]);
    fo_narrow(code, FO_EMIT(code, LESS, most, left));
    fo_set_variable(c, &loop, first, loop.item.parts[0]);
    fo_set_variable(c, &loop, most, left);
    fo_end_loop(c, &loop);
    return first;
}

static fo_term ray(fo_compiler *c, const fo_call *call) {
    const fo_ref *a = call->terms[0].parts, *b = call->terms[1].parts;
    fo_draft cast = {FO_OP_RAY, {a[0], a[1], a[2], b[0], b[1], b[2]}, FO_NO_INDEX};
    if (call->count > 2 && call->nodes[2]->type == FO_SYNTAX_GROUP) {
        cast.in[6] = first_hit_that_passes(c, call);
    } else if (call->count > 2) {
        cast.index = call->indexes[2];
        FO_EACH (need, *c->needs) {
            need->shapes |= need->group == cast.index ? 1U << FO_AS_BOXES : 0;
        }
    }
    return (fo_term){.form = FO_TERM_RAY, .parts = {fo_emit(&c->code, cast)}};
}

static fo_term path(fo_compiler *c, const fo_call *call) {
    if (!c->machine) {
        return fo_mistake(c, call->node, "%s() is only for the states of a machine",
                          call->node->name);
    }
    fo_term from = fo_own(c, FO_VEC, FO_POSITION), goal = call->terms[0];
    fo_ref there = FO_REF_TRUE;
    if (goal.type == FO_ENTITY) {
        const fo_ref *p = from.parts;
        there = FO_EMIT(&c->code, OFFSET_TO, p[0], p[1], p[2], goal.parts[0]) + 3;
        goal = fo_others(c, goal.parts[0], FO_VEC, FO_POSITION, NULL);
    } else if (goal.type != FO_VEC) {
        return fo_mistake(c, call->nodes[0], "%s() needs an entity or a point, but this is %s%s",
                          call->node->name, fo_describe_term(goal),
                          goal.type == FO_NAME ? "; try nearest() of it" : "");
    }
    fo_need_column(c, c->kind, FO_PATH_WALL);
    for (uint32_t axis = 0; axis < c->game->dimensions; axis++) {
        fo_need_column(c, c->kind, FO_PATH_CORNER + axis);
    }
    const fo_ref *a = from.parts, *b = goal.parts;
    bool is_toward = call->builtin->variant == FO_VEC;
    fo_ref way = fo_emit(
        &c->code, (fo_draft){FO_OP_PATH, {a[0], a[1], a[2], b[0], b[1], b[2], there}, is_toward});
    return is_toward ? fo_vector(c, way, way + 1, way + 2) : fo_scalar(FO_NUMBER, way + 3);
}

static const fo_builtin rows[] = {
    {"solid_at", "v", FO_ANYWHERE, solid_at},
    {"clear_line", "vv", FO_ANYWHERE, clear_line},
    {"clearance", "v", FO_NEEDS_SELF, clearance},
    {"drop_through", "", FO_ACTION, drop_through, .format = 2},
    {"in_region", "w?v", FO_ANYWHERE, in_region, .format = 2},
    {"ray", "vv?g", FO_ANYWHERE, ray, .format = 2},
    {"path_toward", "x", FO_NEEDS_SELF, path, FO_VEC, 2},
    {"path_distance", "x", FO_NEEDS_SELF, path, FO_NUMBER, 2},
};

const fo_builtins fo_level_functions = {rows, FO_COUNT(rows)};
