// Kinds: what they extend, their groups, their machines and params, and their bodies.
#include "sim/load/loader.h"
#include "sim/number/vec.h"

#include <string.h>

enum { MOST_MACHINES = 64, MOST_TAGS = 64 }; // Of one kind.

static const fo_form kind_form = {
    "a kind", 0, {"machines", "params", "tags",  "health",    "grace",    "impact",  "immortal",
                  "touch",    "size",   "drag",  "max_speed", "max_fall", "flying",  "bones",
                  "parts",    "look",   "solid", "apart",     "mass",     "extends", "seen_by"}};

static bool holds(const fo_indices *list, uint32_t wanted) {
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i] == wanted) {
            return true;
        }
    }
    return false;
}

static const fo_node *short_list(fo_loader *loader, const fo_node *node, const char *what,
                                 unsigned most) {
    if (fo_count_of(node, FO_SEQUENCE) > most) {
        fo_refuse(loader->reader, node, "a kind has at most %u %s", most, what);
        return NULL;
    }
    return fo_read_list(loader->reader, node, what);
}

static void join_group(fo_loader *loader, fo_kind *kind, fo_symbol symbol) {
    fo_game *game = loader->game;
    fo_meaning *meaning = fo_meaning_to_edit(game, symbol);
    if (meaning->group == FO_NO_INDEX) {
        meaning->group = (uint32_t)game->groups.count;
        *FO_ADD(loader->arena, game->groups) = (fo_group){symbol};
    }
    if (!holds(&kind->groups, meaning->group)) {
        fo_group *group = &game->groups.items[meaning->group];
        *FO_ADD(loader->arena, kind->groups) = meaning->group;
        *FO_ADD(loader->arena, group->kinds) = (uint32_t)(kind - game->kinds.items);
    }
}

// A kind's pair in the map of kinds, then that of the kind that it extends, and so on.
typedef struct lineage {
    const fo_pair *pairs[FO_MAX_EXTENDS];
    size_t count;
} lineage;

static lineage find_lineage(fo_loader *loader, const fo_node *map, const fo_pair *pair) {
    lineage line = {{pair}, 1};
    for (const fo_node *base; (base = fo_format_2_key(loader, &pair->value, "extends"));) {
        uint32_t index = fo_load_key_index(loader, base, map, "kind");
        if (index == FO_NO_INDEX) {
            break;
        }
        if (line.count == FO_MAX_EXTENDS) {
            fo_refuse(loader->reader, fo_child(&line.pairs[0]->value, "extends"),
                      "kinds extend each other in a circle here, or more than %d deep",
                      FO_MAX_EXTENDS);
            line.count = 1;
            break;
        }
        line.pairs[line.count++] = pair = &map->pairs[index];
    }
    return line;
}

// Gives the kind's keys, with those that it inherits.
static const fo_node *declare_kind(fo_loader *loader, const fo_node *map, const fo_pair *pair) {
    fo_game *game = loader->game;
    fo_kind *kind = FO_ADD(loader->arena, game->kinds);
    fo_read_form(loader->reader, &pair->value, &kind_form);
    kind->name = fo_read_text(loader->reader, &pair->key);
    kind->symbol = fo_intern(game, kind->name);
    kind->where = fo_node_where(loader->reader, &pair->key);
    fo_meaning_to_edit(game, kind->symbol)->kind = (uint32_t)game->kinds.count - 1;
    lineage line = find_lineage(loader, map, pair);
    const fo_node *keys = &pair->value;
    for (size_t i = 0; i < line.count; i++) {
        const fo_node *node = &line.pairs[i]->value;
        join_group(loader, kind, fo_intern(game, line.pairs[i]->key.text));
        FO_EACH_ITEM (tag, short_list(loader, fo_child(node, "tags"), "tags", MOST_TAGS)) {
            fo_symbol symbol = fo_load_label(loader, tag);
            if (symbol) {
                join_group(loader, kind, symbol);
            }
        }
        keys = i ? fo_merge_kinds(loader, node, keys) : keys;
    }
    return keys;
}

static void share_var(fo_loader *loader, const fo_kind *kind, fo_setting *var,
                      const fo_setting *again) {
    if (var->list_max != again->list_max) {
        fo_report_error(loader->reader->report, again->where,
                        "the machines of the kind \"%s\" share the var \"%s\", so it needs the "
                        "same \"list\" and \"max\" here as at %s:%u",
                        kind->name, var->name, var->where.file, var->where.line);
    } else if (var->value.type != again->value.type ||
               !fo_is_same_value(var->value, again->value)) {
        fo_report_error(loader->reader->report, again->where,
                        "the machines of the kind \"%s\" share the var \"%s\", so it needs the "
                        "same first %s here as at %s:%u",
                        kind->name, var->name,
                        var->value.type == again->value.type ? "value" : "value and type",
                        var->where.file, var->where.line);
    }
    var->is_public |= again->is_public;
    var->is_personal |= again->is_personal;
}

static void merge_vars(fo_loader *loader, fo_kind *kind, const fo_settings *more) {
    fo_settings old = kind->vars;
    if (!more->count) {
        return;
    }
    kind->vars.count = 0;
    FO_MAKE_ROOM(loader, kind->vars, old.count + more->count);
    for (size_t a = 0, b = 0; a < old.count || b < more->count;) {
        int order = a == old.count     ? 1
                    : b == more->count ? -1
                                       : strcmp(old.items[a].name, more->items[b].name);
        fo_setting *var = &kind->vars.items[kind->vars.count++];
        *var = order > 0 ? more->items[b++] : old.items[a++];
        if (order == 0) {
            share_var(loader, kind, var, &more->items[b++]);
        }
    }
}

// Each kind has its own copy of its machines' vars, so a small file could ask for a great many.
static bool has_room_for(fo_loader *loader, const fo_machine *machine) {
    size_t count = machine->vars.count;
    FO_EACH (var, machine->vars) {
        count += var->list_max;
    }
    if (count > FO_MAX_KIND_VARS - loader->kind_var_count) {
        return fo_report_error(loader->reader->report, machine->where,
                               "the kinds have more than %d vars between them", FO_MAX_KIND_VARS);
    }
    loader->kind_var_count += count;
    return true;
}

static void load_machine_list(fo_loader *loader, const fo_node *list, fo_kind *kind) {
    FO_EACH_ITEM (name, short_list(loader, list, "machines", MOST_MACHINES)) {
        uint32_t index = fo_load_key_index(loader, name, loader->machines, "machine");
        if (holds(&kind->machines, index)) {
            fo_refuse(loader->reader, name, "the machine \"%s\" is listed twice", name->text);
        } else if (index != FO_NO_INDEX &&
                   has_room_for(loader, &loader->game->machines.items[index])) {
            *FO_ADD(loader->arena, kind->machines) = index;
            merge_vars(loader, kind, &loader->game->machines.items[index].vars);
        }
    }
}

static void refuse_param(fo_loader *loader, const fo_node *key, const fo_kind *kind) {
    fo_guess guess = {.wrong = key->text};
    FO_EACH (index, kind->machines) {
        FO_EACH (param, loader->game->machines.items[*index].params) {
            fo_guess_consider(&guess, param->name);
        }
    }
    fo_refuse(loader->reader, key, "no machine of \"%s\" has a param \"%s\"%s", kind->name,
              key->text,
              fo_find_setting(&kind->vars, key->text) ? "; that is a var, which a placement sets"
                                                      : fo_guess_hint(&guess));
}

// An inherited param is passed over if the kind has left out the machine that takes it.
static void load_param(fo_loader *loader, const fo_pair *pair, fo_kind *kind, bool is_own) {
    fo_setting param = {0};
    bool is_known = false;
    FO_EACH (index, kind->machines) {
        const fo_setting *model =
            fo_find_setting(&loader->game->machines.items[*index].params, pair->key.text);
        is_known |= model != NULL;
        // A default of `none` says as little of the type as no default does.
        if (model && model->value.type != FO_ENTITY) {
            param = fo_load_setting_like(loader, pair, model);
        }
    }
    if (is_known) {
        *FO_ADD(loader->arena, kind->params) = param.name ? param : fo_load_setting(loader, pair);
    } else if (is_own && !fo_has_said_enough(loader->reader)) {
        refuse_param(loader, &pair->key, kind);
    }
}

// A machine without a value for some param cannot be compiled, so the kind loses it.
static void require_params(fo_loader *loader, fo_kind *kind) {
    size_t kept = 0;
    FO_EACH (index, kind->machines) {
        const fo_machine *machine = &loader->game->machines.items[*index];
        bool is_whole = true;
        FO_EACH (param, machine->params) {
            if (param->is_required && !fo_find_setting(&kind->params, param->name)) {
                is_whole = fo_report_error(
                    loader->reader->report, kind->where,
                    "\"%s\" must give the param \"%s\", which has no default in the machine \"%s\"",
                    kind->name, param->name, machine->name);
            }
        }
        if (is_whole) {
            kind->machines.items[kept++] = *index;
        }
    }
    kind->machines.count = kept;
}

static void load_combat(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    const fo_node *health = fo_child(node, "health");
    size_t errors = loader->reader->report->error_count;
    kind->health = fo_load_amount(loader, health);
    if (health && !kind->health && errors == loader->reader->report->error_count) {
        fo_refuse(loader->reader, health,
                  "health must be above 0; leave it out of a kind that cannot be hurt");
    }
    kind->grace = fo_load_time(loader, fo_child(node, "grace"));
    kind->impact = fo_load_amount(loader, fo_child(node, "impact"));
    kind->immortal = fo_load_bool(loader, fo_child(node, "immortal"), false);
    fo_load_touches(loader, fo_child(node, "touch"), kind);
}

static void load_body(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    const fo_node *size = fo_child(node, "size"), *drag = fo_child(node, "drag");
    const fo_node *max_speed = fo_child(node, "max_speed"), *max_fall = fo_child(node, "max_fall");
    kind->has_size = size;
    kind->size = fo_load_extent(loader, size);
    kind->has_max_speed = max_speed;
    kind->max_speed = fo_load_amount(loader, max_speed);
    kind->has_max_fall = max_fall;
    kind->max_fall = fo_load_amount(loader, max_fall);
    kind->flying = fo_load_bool(loader, fo_child(node, "flying"), false);
    kind->drag = fo_load_amount(loader, drag);
    if (kind->drag > loader->game->tick_rate * FO_ONE) {
        fo_refuse(loader->reader, drag,
                  "drag is at most the tick_rate, %u, which stops an entity in one tick",
                  loader->game->tick_rate);
    }
}

static void load_collision(fo_loader *loader, const fo_node *node, fo_kind *kind) {
    const fo_node *solid = fo_resolve(loader, fo_format_2_key(loader, node, "solid"));
    const fo_node *apart = fo_format_2_key(loader, node, "apart");
    const fo_node *mass = fo_format_2_key(loader, node, "mass");
    bool is_one_way = solid && solid->shape == FO_SCALAR && strcmp(solid->text, "one_way") == 0;
    kind->has_solid = solid;
    kind->solid_type = is_one_way ? FO_SOLID_ONE_WAY : FO_SOLID_FULL;
    kind->is_solid = is_one_way || fo_load_bool(loader, solid, false);
    kind->apart = fo_load_filtered_group(loader, apart);
    kind->mass = mass ? fo_load_amount(loader, mass) : FO_ONE;
    if (!kind->mass) {
        fo_refuse(loader->reader, mass, "mass must be above 0");
    }
    if ((solid || apart) && !kind->has_size) {
        fo_refuse(loader->reader, solid ? solid : apart, "\"%s\" is for a kind that has a \"size\"",
                  solid ? "solid" : "apart");
    }
}

static void load_kind(fo_loader *loader, const fo_node *node, const fo_node *own, fo_kind *kind) {
    load_machine_list(loader, fo_child(node, "machines"), kind);
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, fo_child(node, "params"), "params")) {
        load_param(loader, pair, kind, fo_find_pair(fo_child(own, "params"), pair->key.text));
    }
    require_params(loader, kind);
    load_combat(loader, node, kind);
    load_body(loader, node, kind);
    load_collision(loader, node, kind);
    kind->seen_by = fo_read_script(loader->reader, fo_format_2_key(loader, node, "seen_by"));
    kind->look = fo_read_json(loader->reader, fo_child(node, "look"));
}

void fo_load_kinds(fo_loader *loader, const fo_node *map) {
    fo_game *game = loader->game;
    map = fo_load_names(loader, map, "kinds", FO_LABEL);
    FO_MAKE_ROOM(loader, game->kinds, fo_count_of(map, FO_MAP));
    size_t count = fo_count_of(map, FO_MAP);
    fo_pair *whole = FO_NEW(&loader->reader->scratch, fo_pair, count);
    for (size_t i = 0; i < count; i++) {
        whole[i] = (fo_pair){map->pairs[i].key, *declare_kind(loader, map, &map->pairs[i])};
    }
    for (size_t i = 0; i < count; i++) {
        load_kind(loader, &whole[i].value, &map->pairs[i].value, &game->kinds.items[i]);
    }
    fo_node merged = {.pairs = whole, .count = count & FO_COUNT_BITS, .shape = FO_MAP};
    loader->kinds = fo_arena_copy(&loader->reader->scratch, &merged, 1, sizeof merged);
    fo_load_skeletons(loader, loader->kinds);
    loader->ordinals = FO_NEW(&loader->reader->scratch, uint32_t, game->kinds.count);
}
