// Compiling a call of an action. Its row in sim/actions/ says where in the effect each argument
// goes.
#include "sim/script/builtins.h"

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
    case 'e':
        inputs->target = term.parts[0];
        return true;
    case 'g':
        site->group = call->indexes[i];
        return true;
    case 's':
        site->subject = call->indexes[i];
        return true;
    case 'w':
        return compile_subject(c, call->nodes[i], &site->subject);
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
    return fo_queue_effect(c, site, inputs);
}
