// `for`, `all` and `any`. Each is a count between two bounds that are read once, and the batch goes
// round until no lane has passes left.
#include "sim/script/builtins.h"

#include <string.h>

typedef struct loop {
    fo_ref counter, end;
    uint32_t group; // FO_NO_INDEX for a range of numbers.
    fo_ref self_id;
    uint32_t top, leave; // Drafts.
    uint32_t outer_scope;
    size_t outer_bindings;
} loop;

static fo_ref variable(fo_compiler *c, fo_ref first) {
    return FO_EMIT(&c->code, COPY, first);
}

static bool prepare(fo_compiler *c, const fo_syntax *each, loop *l) {
    *l = (loop){.group = FO_NO_INDEX, .outer_bindings = c->bindings.count};
    fo_term start = fo_scalar(FO_NUMBER, FO_REF_ZERO), end = start;
    if (each->second) {
        start = fo_compile_as(c, each->first, FO_NUMBER, "the start of a range");
        end = fo_compile_as(c, each->second, FO_NUMBER, "the end of a range");
    } else if (fo_compile_group(c, each->first, &l->group)) {
        l->self_id = fo_self_if_in(c, l->group);
        end.parts[0] =
            fo_emit(&c->code, (fo_draft){FO_OP_GROUP_SIZE, {l->self_id}, .index = l->group});
    } else {
        return false;
    }
    l->counter = variable(c, start.parts[0]);
    l->end = end.parts[0];
    return start.form && end.form;
}

static void mark_top(fo_compiler *c, loop *l) {
    fo_forget(&c->code);
    l->top = (uint32_t)c->code.drafts.count;
}

static void enter(fo_compiler *c, const fo_syntax *each, loop *l, fo_ref wanted) {
    fo_builder *code = &c->code;
    fo_ref has_more = FO_EMIT(code, LESS, l->counter, l->end);
    l->outer_scope = fo_narrow(code, FO_EMIT(code, AND, has_more, wanted));
    l->leave = (uint32_t)code->drafts.count;
    fo_emit(code, (fo_draft){FO_OP_LEAVE, .site = fo_site_at(c, each->where, NULL)});
    fo_term item = fo_scalar(FO_NUMBER, l->counter);
    if (l->group != FO_NO_INDEX) {
        fo_draft member = {FO_OP_MEMBER, {l->counter, l->self_id}, .index = l->group};
        item = fo_scalar(FO_ENTITY, fo_emit(code, member));
    }
    fo_bind(c, each, each->name, item);
}

static void repeat(fo_compiler *c, const loop *l) {
    fo_builder *code = &c->code;
    fo_ref next = FO_EMIT(code, ADD, l->counter, fo_constant(code, FO_ONE));
    FO_EMIT(code, MOVE, next, l->counter);
    fo_emit(code, (fo_draft){FO_OP_REPEAT, .index = l->top});
    code->drafts.items[l->leave].index = (uint32_t)code->drafts.count;
    fo_widen(code, l->outer_scope);
    fo_forget(code);
    c->bindings.count = l->outer_bindings;
}

static bool assigns(fo_compiler *c, const fo_syntax *node, const char *name) {
    for (; node; node = node->next) {
        c->work++;
        if (node->type == FO_SYNTAX_ASSIGN) {
            const fo_syntax *target = node->first;
            target = target->type == FO_SYNTAX_FIELD ? target->first : target;
            if (strcmp(target->name, name) == 0) {
                return true;
            }
        } else if (node->type == FO_SYNTAX_BLOCK
                       ? assigns(c, node->first, name)
                       : (node->type == FO_SYNTAX_IF || node->type == FO_SYNTAX_FOR) &&
                             (assigns(c, node->second, name) || assigns(c, node->third, name))) {
            return true;
        }
    }
    return false;
}

typedef struct carried {
    size_t binding;
    fo_term before, variable;
} carried;

void fo_compile_for(fo_compiler *c, const fo_syntax *node) {
    loop l;
    if (!prepare(c, node->first, &l)) {
        return;
    }
    // A `let` that the body assigns is carried from one pass to the next in a variable.
    FO_LIST(carried) lets = {0};
    for (size_t i = c->first_visible; i < c->bindings.count && c->work <= FO_MAX_WORK; i++) {
        fo_term *term = &c->bindings.items[i].term;
        if (assigns(c, node->second, c->bindings.items[i].name)) {
            fo_term before = *term;
            for (size_t part = 0; part < fo_part_count(c, term->type); part++) {
                term->parts[part] = variable(c, term->parts[part]);
            }
            *FO_ADD(c->code.arena, lets) = (carried){i, before, *term};
        }
    }
    mark_top(c, &l);
    enter(c, node->first, &l, FO_REF_TRUE);
    fo_compile_block(c, node->second, false);
    FO_EACH (let, lets) {
        fo_term *term = &c->bindings.items[let->binding].term;
        for (size_t part = 0; part < fo_part_count(c, term->type); part++) {
            FO_EMIT(&c->code, MOVE, term->parts[part], let->variable.parts[part]);
        }
        *term = let->before;
    }
    repeat(c, &l);
    // If the loop is in a branch that no lane takes, its variables are never filled.
    FO_EACH (let, lets) {
        fo_assign_binding(c, &c->bindings.items[let->binding], let->variable);
    }
}

fo_term fo_compile_all_or_any(fo_compiler *c, const fo_syntax *node) {
    fo_builder *code = &c->code;
    const fo_syntax *each = node->first;
    if (!each || each->type != FO_SYNTAX_EACH || !each->next || each->next->next) {
        return fo_mistake(c, node, "write %s(NAME in GROUP, CONDITION)", node->name);
    }
    loop l;
    if (!prepare(c, each, &l)) {
        return FO_WRONG;
    }
    // A lane stops at the first member that decides it, so that is the last one to be explained.
    bool is_all = strcmp(node->name, "all") == 0;
    fo_ref is_decided = variable(c, FO_REF_ZERO);
    mark_top(c, &l);
    enter(c, each, &l, fo_not(code, is_decided));
    fo_term holds = fo_compile_as(c, each->next, FO_BOOL, "the condition");
    fo_ref decides = is_all ? fo_not(code, holds.parts[0]) : holds.parts[0];
    decides = FO_EMIT(code, AND, fo_mask(code), decides);
    FO_EMIT(code, MOVE, FO_EMIT(code, OR, is_decided, decides), is_decided);
    repeat(c, &l);
    return holds.form ? fo_scalar(FO_BOOL, is_all ? fo_not(code, is_decided) : is_decided)
                      : FO_WRONG;
}
