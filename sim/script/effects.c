// Compiling a call of an action. Its row in sim/actions/ says where in the effect each argument
// goes.
#include "sim/script/builtins.h"
#include "sim/script/loop.h"

#include <string.h>

fo_site *fo_action_site(fo_compiler *c, fo_where where, const char *name) {
    const fo_action *action = fo_action_named(name);
    for (size_t i = 0; i < FO_COUNT(action->writes) && action->writes[i]; i++) {
        const fo_builtin_field *field = fo_entity_field_at(action->writes[i]);
        if (!field || !(field->flags & FO_FROM_KEYS)) {
            fo_need_column(c, NULL, action->writes[i]);
        }
    }
    const fo_builtin_field *read = action->reads ? fo_entity_field_at(action->reads) : NULL;
    for (uint32_t axis = 0; read && axis < FO_ROOM_FOR(read->type); axis++) {
        FO_EACH (kind, c->game->kinds) {
            fo_mark_read(c, kind, read->column + axis);
        }
    }
    fo_site *site = fo_site_at(c, where, action->name);
    site->action = action;
    return site;
}

fo_term fo_queue_effect(fo_compiler *c, const fo_site *site, fo_effect_inputs inputs) {
    const fo_ref *v = inputs.vector.parts;
    fo_draft draft = {FO_OP_EFFECT,
                      {v[0], v[1], v[2], inputs.target, inputs.value, inputs.extra, inputs.label},
                      .index = inputs.is_free,
                      .site = site};
    fo_emit(&c->code, draft);
    return FO_NO_VALUE;
}

static bool is_entity_or_zone(const fo_compiler *c, fo_term term) {
    fo_cell name;
    bool is_no_zone = term.type == FO_NAME && fo_is_constant(&c->code, term.parts[0], &name) &&
                      name && !fo_zone_named(c->game, name);
    return !is_no_zone && (term.type == FO_ENTITY || term.type == FO_NAME);
}

static bool compile_subject(fo_compiler *c, const fo_syntax *node, fo_symbol *subject) {
    const char *name;
    fo_cell symbol;
    if (!fo_compile_fixed_name(c, node, "event", &name)) {
        return false;
    }
    fo_is_constant(&c->code, fo_name_term(c, node, name).parts[0], &symbol);
    *subject = (fo_symbol)symbol;
    return true;
}

static bool compile_shared_number(fo_compiler *c, const fo_syntax *node, fo_site *site) {
    if (node->type != FO_SYNTAX_FIELD || !fo_is_namespace(c, node->first, "shared")) {
        return fo_mistake(c, node, "expected a shared var, such as shared.gold").form;
    }
    const fo_setting *var = fo_find_shared(c, node, &site->column);
    site->detail = fo_arena_format(c->arena, "shared.%s", node->name);
    return var &&
           fo_require(c, node, fo_scalar(var->value.type, FO_REF_ZERO), FO_NUMBER, "the shared var")
               .form;
}

static bool compile_kept_number(fo_compiler *c, const fo_syntax *node, fo_site *site) {
    const fo_settings *kept = &c->game->kept;
    const fo_setting *var = node->type == FO_SYNTAX_WORD || node->type == FO_SYNTAX_TEXT
                                ? fo_find_setting(kept, node->name)
                                : NULL;
    if (!var || var->value.type != FO_NUMBER || var->list_max) {
        fo_guess guess = {.wrong = node->name};
        fo_consider_settings(&guess, kept);
        return fo_mistake(
                   c, node,
                   "expected a number that players keep, as listed in `player: {keep: [...]}`%s",
                   var ? "" : fo_guess_hint(&guess))
            .form;
    }
    site->column = (uint32_t)(var - kept->items);
    site->detail = fo_arena_format(c->arena, "vars.%s", var->name);
    return true;
}

// Puts argument `i` where its letter says. False after reporting a mistake.
static bool place_argument(fo_compiler *c, const fo_call *call, size_t i, char letter,
                           fo_site *site, fo_effect_inputs *inputs) {
    fo_term term = call->terms[i];
    switch (letter) {
    case 't':
        site->type = term.type;
        inputs->target = term.parts[0];
        return is_entity_or_zone(c, term) ||
               fo_mistake(c, call->nodes[i], "%s() needs an entity or a zone", call->node->name)
                   .form;
    case 'g':
        site->group = call->indexes[i];
        return true;
    case 's':
        site->subject = call->indexes[i];
        return true;
    case 'w':
        return compile_subject(c, call->nodes[i], &site->subject);
    case 'e':
    case 'k':
        inputs->target = term.parts[0];
        return true;
    case 'h':
        return compile_shared_number(c, call->nodes[i], site);
    case 'q':
        return compile_kept_number(c, call->nodes[i], site);
    case 'n':
        inputs->value = term.parts[0];
        return true;
    case 'p':
        inputs->vector = i < call->count ? term : fo_own(c, FO_VEC, FO_POSITION);
        return true;
    case 'v':
        inputs->vector = term;
        return true;
    default:
        FO_ASSERT(strchr("rdz", letter));
        inputs->extra = term.parts[0];
        return true;
    }
}

// False after reporting a mistake.
static bool place_named_argument(fo_compiler *c, const fo_syntax *node, fo_site *site,
                                 fo_effect_inputs *inputs) {
    unsigned options = site->action->options;
    bool is_named = node->type == FO_SYNTAX_NAMED;
    bool is_label = is_named && options & FO_TAKES_LABEL && strcmp(node->name, "label") == 0;
    bool is_credit = is_named && options & FO_TAKES_CREDIT && strcmp(node->name, "by") == 0;
    if (!is_label && !is_credit) {
        const char *known = options & FO_TAKES_CREDIT ? "only `label:` and `by:`, after the others"
                            : options                 ? "only `label:`, after the others"
                                                      : "none";
        return fo_mistake(c, node, "of arguments by name, %s() takes %s", site->action->name, known)
            .form;
    }
    if (c->game->format < 2) {
        return fo_mistake(c, node, "`%s:` " FO_NEEDS_FORMAT_2, node->name).form;
    }
    fo_term term = is_label ? fo_compile_label(c, node->first)
                            : fo_compile_as(c, node->first, FO_ENTITY, "`by`");
    *(is_label ? &inputs->label : &inputs->extra) = term.parts[0];
    site->has_credit |= is_credit;
    return term.form;
}

// What the first pass has to know of a call, beyond the columns that its row lists.
static void note_call(fo_compiler *c, const fo_call *call, fo_effect_inputs inputs) {
    const char *name = call->builtin->name;
    fo_cell fixed;
    if (!c->first_pass || c->is_trial) {
        return;
    }
    c->first_pass->plays_on |= strcmp(name, "play_on") == 0;
    if (strcmp(name, "become") == 0) {
        uint32_t kind = fo_is_constant(&c->code, inputs.target, &fixed)
                            ? fo_meaning_of(c->game, fixed)->kind
                            : FO_ANY_KIND;
        *FO_ADD(&c->first_pass->arena, c->kind->plan->becomes) = kind;
        fo_need_column(c, c->kind, FO_BECOMING);
        fo_need_column(c, c->kind, FO_DESPAWNED);
    }
    if (strcmp(name, "slow") == 0 && fo_is_constant(&c->code, inputs.value, &fixed) &&
        fixed > FO_ONE) {
        fo_report_warning(c->report, call->nodes[1]->where,
                          "a pace is at most 1, so this ends the slowing and speeds nothing up");
    }
}

// A group with a condition is judged now, and each member that passes gets an effect of its own.
static void queue_for_each_member(fo_compiler *c, const fo_call *call, fo_site *site,
                                  fo_effect_inputs inputs) {
    fo_area area = {inputs.vector, inputs.extra};
    fo_loop loop = fo_loop_over_group(c, call->nodes[0], site->group,
                                      site->action->target == FO_ON_AREA ? &area : NULL);
    fo_enter_loop(c, &loop, NULL, FO_REF_ZERO);
    site->has_member = true;
    inputs.target = loop.item.parts[0];
    fo_queue_effect(c, site, inputs);
    fo_end_loop(c, &loop);
}

fo_term fo_compile_action(fo_compiler *c, const fo_call *call) {
    fo_site *site = fo_action_site(c, call->node->where, call->builtin->name);
    fo_effect_inputs inputs = {0};
    site->argument_count = (uint32_t)call->count;
    size_t i = 0;
    for (const char *letter = site->action->takes; *letter; letter++) {
        if (*letter != '?' && !place_argument(c, call, i++, *letter, site, &inputs)) {
            return FO_WRONG;
        }
    }
    for (const fo_syntax *node = call->named; node; node = node->next) {
        if (!place_named_argument(c, node, site, &inputs)) {
            return FO_WRONG;
        }
    }
    note_call(c, call, inputs);
    if (site->group != FO_NO_INDEX && call->nodes[0]->type == FO_SYNTAX_GROUP) {
        queue_for_each_member(c, call, site, inputs);
        return FO_NO_VALUE;
    }
    return fo_queue_effect(c, site, inputs);
}
