#include "sim/script/loop.h"

#include "sim/script/builtins.h"

// Conditions -------------------------------------------------------------------------------------

fo_term fo_compile_about(fo_compiler *c, const fo_syntax *node, fo_term other, fo_type type,
                         const char *what) {
    const char *condition = c->condition;
    bool forbade_draws = c->forbids_draws, was_reporting = c->reports_values,
         could_set_vars = c->may_set_vars;
    c->condition = what;
    c->forbids_draws = true;
    c->reports_values = c->may_set_vars = false;
    fo_bind_builtin(c, "other", other);
    fo_term term = fo_compile_as(c, node, type, what);
    c->bindings.count--;
    c->condition = condition;
    c->forbids_draws = forbade_draws;
    c->reports_values = was_reporting;
    c->may_set_vars = could_set_vars;
    return term;
}

static fo_ref judge(fo_compiler *c, const fo_syntax *condition, fo_term other) {
    return fo_compile_about(c, condition, other, FO_BOOL, "what follows `where`").parts[0];
}

// The circle that a group's `within` describes.
static fo_area circle_of(fo_compiler *c, const fo_syntax *node) {
    fo_area circle = {
        .radius = fo_compile_as(c, node->second, FO_NUMBER, "what follows `within`").parts[0]};
    if (node->third) {
        circle.centre = fo_compile_as(c, node->third, FO_VEC, "what follows `of`");
    } else if (c->kind) {
        circle.centre = fo_own(c, FO_VEC, FO_POSITION);
    } else {
        fo_mistake(c, node, "%s has no position of its own, so write `within RADIUS of POINT`",
                   c->condition);
    }
    return circle;
}

fo_ref fo_passes_filter(fo_compiler *c, const fo_syntax *node, fo_term other) {
    fo_builder *code = &c->code;
    fo_ref passes = FO_REF_TRUE;
    if (node->type == FO_SYNTAX_GROUP && node->second) {
        fo_area circle = circle_of(c, node);
        fo_term position = fo_others(c, other.parts[0], FO_VEC, FO_POSITION, NULL);
        fo_term offset = fo_combine(c, FO_OP_SUBTRACT, position, circle.centre);
        passes =
            FO_EMIT(code, WITHIN, offset.parts[0], offset.parts[1], offset.parts[2], circle.radius);
    }
    if (node->type == FO_SYNTAX_GROUP && node->fourth) {
        uint32_t outer = fo_narrow(code, passes);
        fo_ref holds = judge(c, node->fourth, other);
        fo_widen(code, outer);
        passes = FO_EMIT(code, AND, passes, holds);
    }
    return passes;
}

// Starting ---------------------------------------------------------------------------------------

fo_ref fo_loop_variable(fo_compiler *c, fo_ref first) {
    return FO_EMIT(&c->code, COPY, first);
}

fo_loop fo_loop_over_numbers(fo_compiler *c, const fo_syntax *node, fo_ref start, fo_ref end) {
    return (fo_loop){.node = node,
                     .counter = fo_loop_variable(c, start),
                     .end = end,
                     .outer_bindings = c->bindings.count};
}

fo_loop fo_loop_over_sequence(fo_compiler *c, const fo_syntax *node, fo_term sequence) {
    fo_loop loop = fo_loop_over_numbers(c, node, FO_REF_ZERO, fo_length_of_sequence(c, sequence));
    loop.source = FO_OVER_SEQUENCE;
    loop.sequence = sequence;
    return loop;
}

// Has the loop go over a list of candidates. Each loop that is open at once has a list of its own.
static void search(fo_compiler *c, fo_loop *loop, fo_index_shape shape, fo_area area) {
    if (c->search_depth == FO_MAX_SEARCH_DEPTH) {
        fo_mistake(c, loop->node, "groups with conditions nest at most %d deep",
                   FO_MAX_SEARCH_DEPTH);
        return;
    }
    if (shape != FO_INDEX_SHAPES) {
        fo_need_tree(c, loop->group, shape);
    }
    fo_search *how = FO_NEW(c->arena, fo_search, 1);
    *how = (fo_search){shape, c->search_depth++, area.is_rough};
    const fo_ref *at = area.centre.parts;
    fo_draft draft = {FO_OP_SEARCH,
                      {at[0], at[1], at[2], area.radius, loop->self_id},
                      loop->group,
                      how,
                      fo_site_at(c, loop->node->where, NULL)};
    loop->source = FO_OVER_CANDIDATES;
    loop->first_candidate = fo_emit(&c->code, draft);
    loop->end = loop->first_candidate + 1;
}

fo_loop fo_loop_over_group(fo_compiler *c, const fo_syntax *node, uint32_t group,
                           const fo_area *area) {
    bool is_filtered = node->type == FO_SYNTAX_GROUP, has_radius = is_filtered && node->second;
    fo_loop loop = fo_loop_over_numbers(c, node, FO_REF_ZERO, FO_REF_ZERO);
    loop.group = group;
    loop.condition = is_filtered ? node->fourth : NULL;
    if (group == FO_ALL_PLAYERS) {
        if (has_radius) {
            fo_mistake(c, node,
                       "`players` may be in any zone, so it takes no `within`; write `where "
                       "distance(other) <= RADIUS`");
        }
        loop.source = FO_OVER_PLAYERS;
        loop.end = FO_EMIT(&c->code, PLAYERS, 0);
        return loop;
    }
    loop.self_id = fo_self_if_in(c, group);
    if (has_radius) {
        search(c, &loop, FO_AS_POINTS, circle_of(c, node));
    } else if (area) {
        search(c, &loop, FO_AS_BOXES, *area);
    } else {
        loop.source = FO_OVER_MEMBERS;
        loop.end = fo_emit(&c->code, (fo_draft){FO_OP_GROUP_SIZE, {loop.self_id}, .index = group});
    }
    return loop;
}

fo_ref fo_count_passes(fo_compiler *c, const fo_loop *loop) {
    c->search_depth -= loop->source == FO_OVER_CANDIDATES;
    return loop->end;
}

// One pass ---------------------------------------------------------------------------------------

static fo_draft at_candidate(const fo_compiler *c, const fo_loop *loop, fo_op op) {
    return (fo_draft){op, {loop->first_candidate, loop->counter}, c->search_depth - 1};
}

static fo_term item_of(fo_compiler *c, const fo_loop *loop) {
    fo_builder *code = &c->code;
    switch (loop->source) {
    case FO_OVER_SEQUENCE:
        return fo_item_of(c, loop->sequence, loop->counter);
    case FO_OVER_PLAYERS:
        return fo_player_term(FO_EMIT(code, NTH_PLAYER, loop->counter));
    case FO_OVER_MEMBERS:
        return fo_scalar(
            FO_ENTITY,
            fo_emit(code, (fo_draft){FO_OP_MEMBER, {loop->counter, loop->self_id}, loop->group}));
    case FO_OVER_CANDIDATES: {
        fo_ref id = fo_emit(code, at_candidate(c, loop, FO_OP_CANDIDATE));
        return loop->group == FO_ALL_PLAYERS ? fo_player_term(id) : fo_scalar(FO_ENTITY, id);
    }
    default:
        return fo_scalar(FO_NUMBER, loop->counter);
    }
}

void fo_start_pass(fo_compiler *c, fo_loop *loop) {
    fo_forget(&c->code);
    loop->top = (uint32_t)c->code.drafts.count;
}

void fo_enter_pass(fo_compiler *c, fo_loop *loop, const char *name, fo_ref is_done) {
    fo_builder *code = &c->code;
    fo_ref has_more = FO_EMIT(code, LESS, loop->counter, loop->end);
    loop->outer_scope = fo_narrow(code, FO_EMIT(code, AND_NOT, has_more, is_done));
    loop->pass_scope = code->scope;
    loop->leave = (uint32_t)code->drafts.count;
    fo_emit(code, (fo_draft){FO_OP_LEAVE, .site = fo_site_at(c, loop->node->where, NULL)});
    loop->item = item_of(c, loop);
    if (name) {
        fo_bind(c, loop->node, name, loop->item);
    }
    if (loop->condition) {
        fo_narrow(code, judge(c, loop->condition, loop->item));
    } else if (loop->has_rejects) {
        fo_narrow(code, fo_is_set(code, loop->item.parts[0]));
    }
}

void fo_enter_loop(fo_compiler *c, fo_loop *loop, const char *name, fo_ref is_done) {
    fo_start_pass(c, loop);
    fo_enter_pass(c, loop, name, is_done);
}

// MOVE writes every lane, so the new value is chosen lane by lane first. That is done in the scope
// of the whole pass, since a narrower one may have no lanes and be skipped.
void fo_set_variable(fo_compiler *c, const fo_loop *loop, fo_ref variable, fo_ref value) {
    fo_builder *code = &c->code;
    uint32_t scope = code->scope;
    fo_ref mask = fo_mask(code);
    code->scope = loop->pass_scope;
    FO_EMIT(code, MOVE, FO_EMIT(code, SELECT, mask, value, variable), variable);
    code->scope = scope;
}

void fo_set_flag_where(fo_compiler *c, const fo_loop *loop, fo_ref variable, fo_ref bits) {
    fo_builder *code = &c->code;
    uint32_t scope = code->scope;
    fo_ref holds = FO_EMIT(code, AND, fo_mask(code), bits);
    code->scope = loop->pass_scope;
    FO_EMIT(code, MOVE, FO_EMIT(code, OR, variable, holds), variable);
    code->scope = scope;
}

static void repeat(fo_compiler *c, const fo_loop *loop) {
    fo_builder *code = &c->code;
    fo_widen(code, loop->pass_scope);
    fo_ref next = FO_EMIT(code, ADD, loop->counter, fo_constant(code, FO_ONE));
    FO_EMIT(code, MOVE, next, loop->counter);
    fo_emit(code, (fo_draft){FO_OP_REPEAT, .index = loop->top});
    code->drafts.items[loop->leave].index = (uint32_t)code->drafts.count;
    fo_widen(code, loop->outer_scope);
    fo_forget(code);
    c->bindings.count = loop->outer_bindings;
}

void fo_end_loop(fo_compiler *c, const fo_loop *loop) {
    repeat(c, loop);
    fo_count_passes(c, loop);
}

void fo_judge_first(fo_compiler *c, fo_loop *loop, const char *name) {
    const fo_syntax *condition = loop->condition;
    if (!condition) {
        return;
    }
    if (loop->source != FO_OVER_CANDIDATES) {
        search(c, loop, FO_INDEX_SHAPES, (fo_area){0});
    }
    loop->condition = NULL;
    fo_enter_loop(c, loop, name, FO_REF_ZERO);
    fo_narrow(&c->code, fo_not(&c->code, judge(c, condition, loop->item)));
    fo_emit(&c->code, at_candidate(c, loop, FO_OP_REJECT));
    repeat(c, loop);
    loop->counter = fo_loop_variable(c, FO_REF_ZERO);
    loop->has_rejects = true;
}
