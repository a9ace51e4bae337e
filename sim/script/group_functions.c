// The built-in functions that search a group. A plain group is answered by one operation, from an
// index. One with `within` or `where` is a loop over the members that the index finds.
#include "sim/script/builtins.h"
#include "sim/script/loop.h"

fo_ref fo_self_if_in(fo_compiler *c, uint32_t group) {
    if (!c->kind) {
        return FO_REF_ZERO;
    }
    FO_EACH (own, c->kind->groups) {
        if (*own == group) {
            fo_ref id = fo_own(c, FO_ENTITY, FO_ID).parts[0];
            fo_ref is_alive =
                c->kind->health ? fo_own(c, FO_BOOL, FO_HEALTH).parts[0] : FO_REF_TRUE;
            return FO_EMIT(&c->code, SELECT, is_alive, id);
        }
    }
    return FO_REF_ZERO;
}

static bool is_plain(const fo_call *call) {
    return call->nodes[0]->type != FO_SYNTAX_GROUP && call->indexes[0] != FO_ALL_PLAYERS;
}

static fo_loop loop_over(fo_compiler *c, const fo_call *call) {
    return fo_loop_over_group(c, call->nodes[0], call->indexes[0], NULL);
}

static fo_term member_term(const fo_call *call, fo_ref id) {
    return call->indexes[0] == FO_ALL_PLAYERS ? fo_player_term(id) : fo_scalar(FO_ENTITY, id);
}

static fo_term nearest_that_passes(fo_compiler *c, const fo_call *call, const fo_ref *from) {
    FO_EACH (kind, c->game->groups.items[call->indexes[0]].kinds) {
        fo_mark_vec_read(c, &c->game->kinds.items[*kind], FO_POSITION);
    }
    fo_loop loop = loop_over(c, call);
    fo_ref winner = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
    fo_set_variable(
        c, &loop, winner,
        FO_EMIT(&c->code, NEARER, from[0], from[1], from[2], winner, loop.item.parts[0]));
    fo_end_loop(c, &loop);
    return fo_scalar(FO_ENTITY, winner);
}

static fo_term nearest(fo_compiler *c, const fo_call *call) {
    const fo_syntax *node = call->nodes[0];
    uint32_t group = call->indexes[0];
    fo_term from = fo_own(c, FO_VEC, FO_POSITION);
    if (!is_plain(call) && (node->third || node->fourth)) {
        return nearest_that_passes(c, call, from.parts);
    }
    fo_need_tree(c, group, FO_AS_POINTS);
    fo_draft search = {FO_OP_NEAREST,
                       {from.parts[0], from.parts[1], from.parts[2], fo_self_if_in(c, group)},
                       group};
    fo_ref id = fo_emit(&c->code, search) + 3;
    // If the nearest of all is not within the radius, none is.
    fo_ref passes = fo_passes_filter(c, node, fo_scalar(FO_ENTITY, id));
    return fo_scalar(FO_ENTITY, FO_EMIT(&c->code, SELECT, passes, id));
}

static fo_term first(fo_compiler *c, const fo_call *call) {
    if (is_plain(call)) {
        fo_draft member = {
            FO_OP_MEMBER, {FO_REF_ZERO, fo_self_if_in(c, call->indexes[0])}, call->indexes[0]};
        return fo_scalar(FO_ENTITY, fo_emit(&c->code, member));
    }
    fo_loop loop = loop_over(c, call);
    fo_ref found = fo_loop_variable(c, FO_REF_ZERO), is_found = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, is_found);
    fo_set_variable(c, &loop, found, loop.item.parts[0]);
    fo_set_flag_where(c, &loop, is_found, FO_REF_TRUE);
    fo_end_loop(c, &loop);
    return member_term(call, found);
}

static fo_term count(fo_compiler *c, const fo_call *call) {
    fo_loop loop = loop_over(c, call);
    if (!loop.condition) {
        return fo_scalar(FO_NUMBER, fo_count_passes(c, &loop));
    }
    fo_ref total = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
    fo_set_variable(c, &loop, total, FO_EMIT(&c->code, ADD, total, fo_constant(&c->code, FO_ONE)));
    fo_end_loop(c, &loop);
    return fo_scalar(FO_NUMBER, total);
}

// Members come in id order, and only a higher score replaces the winner, so ties go to the lower
// id.
static fo_term best(fo_compiler *c, const fo_call *call) {
    fo_builder *code = &c->code;
    fo_loop loop = loop_over(c, call);
    fo_ref winner = fo_loop_variable(c, FO_REF_ZERO), highest = fo_loop_variable(c, FO_REF_ZERO);
    fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
    fo_term score =
        fo_compile_about(c, call->nodes[1], loop.item, FO_NUMBER, "the score of best()");
    fo_ref is_first = FO_EMIT(code, EQUAL, winner, FO_REF_ZERO);
    fo_narrow(code, FO_EMIT(code, OR, is_first, FO_EMIT(code, LESS, highest, score.parts[0])));
    fo_set_variable(c, &loop, winner, loop.item.parts[0]);
    fo_set_variable(c, &loop, highest, score.parts[0]);
    fo_end_loop(c, &loop);
    return score.form ? member_term(call, winner) : FO_WRONG;
}

static const fo_builtin rows[] = {
    {"nearest", "g", FO_NEEDS_SELF, nearest},
    {"first", "G", FO_ANYWHERE, first},
    {"count", "G", FO_ANYWHERE, count},
    {"best", "Gw", FO_ANYWHERE, best, .format = 2},
};

const fo_builtins fo_group_functions = {rows, FO_COUNT(rows)};
