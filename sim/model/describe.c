#include "sim/model/describe.h"

#include "sim/model/game.h"
#include "sim/state/writer.h"

#include <string.h>

typedef struct describer {
    const fo_game *game;
    fo_writer *out;
    bool for_operators;
} describer;

static void write_vec(describer d, const char *key, fo_vec vec) {
    fo_write_vec(fo_key(d.out, key), vec, d.game->dimensions);
}

// Ends a map, with its `look` if it has one.
static void end_with_look(describer d, const char *look) {
    if (look) {
        fo_write_encoded(fo_key(d.out, "look"), look, strlen(look), 1);
    }
    fo_write_end(d.out);
}

static void open_box(describer d, fo_box box) {
    fo_write_map(d.out);
    write_vec(d, "min", box.min);
    write_vec(d, "max", box.max);
}

static void write_types(describer d, const char *key, const fo_settings *vars, bool private_too) {
    fo_write_map(fo_key(d.out, key));
    FO_EACH (var, *vars) {
        if (!var->is_public && !private_too) {
            continue;
        }
        if (var->list_max) {
            fo_write_map(fo_key(d.out, var->name));
            fo_write_text(fo_key(d.out, "list"), fo_type_word(var->value.type));
            fo_write_integer(fo_key(d.out, "max"), var->list_max);
            fo_write_end(d.out);
        } else {
            fo_write_text(fo_key(d.out, var->name), fo_type_word(var->value.type));
        }
    }
    fo_write_end(d.out);
}

// Lists the public vars, or just the personal ones. If there are none, the key is left out.
static void write_var_names(describer d, const char *key, const fo_settings *vars, bool personal) {
    size_t count = 0;
    FO_EACH (var, *vars) {
        if (personal ? var->is_personal : var->is_public) {
            if (count++ == 0) {
                fo_write_list(fo_key(d.out, key));
            }
            fo_write_text(d.out, var->name);
        }
    }
    if (count) {
        fo_write_end(d.out);
    }
}

static void write_vars(describer d, const fo_settings *vars) {
    write_types(d, "public", vars, false);
    if (d.for_operators) {
        write_types(d, "vars", vars, true);
    }
}

static void write_inputs(describer d) {
    fo_write_map(fo_key(d.out, "inputs"));
    FO_EACH (input, d.game->inputs) {
        fo_write_map(fo_key(d.out, input->name));
        fo_write_text(fo_key(d.out, "type"),
                      input->is_signal ? "signal" : fo_type_word(input->type));
        if (input->has_max) {
            fo_write_number(fo_key(d.out, "max"), input->max);
        }
        if (input->options.count) {
            fo_write_list(fo_key(d.out, "options"));
            FO_EACH (option, input->options) {
                fo_write_text(d.out, fo_game_spell(d.game, *option));
            }
            fo_write_end(d.out);
        }
        end_with_look(d, input->look);
    }
    fo_write_end(d.out);
}

static void write_animations(describer d) {
    fo_write_map(fo_key(d.out, "animations"));
    FO_EACH (animation, d.game->animations) {
        fo_write_map(fo_key(d.out, fo_game_spell(d.game, animation->symbol)));
        fo_write_integer(fo_key(d.out, "frames"), animation->frames);
        fo_write_number(fo_key(d.out, "frame_time"), animation->frame_time);
        fo_write_bool(fo_key(d.out, "loop"), animation->loops);
        end_with_look(d, animation->look);
    }
    fo_write_end(d.out);
}

static void write_bone(describer d, const fo_kind *kind, const fo_bone *bone) {
    fo_write_map(d.out);
    fo_write_text(fo_key(d.out, "name"), fo_game_spell(d.game, bone->symbol));
    if (bone->parent != FO_NO_INDEX) {
        fo_write_text(fo_key(d.out, "parent"),
                      fo_game_spell(d.game, kind->bones.items[bone->parent].symbol));
    }
    write_vec(d, "at", bone->at);
    if (bone->angle_var == FO_NO_INDEX) {
        fo_write_number(fo_key(d.out, "angle"), bone->angle);
    } else {
        const fo_setting *var = &kind->vars.items[bone->angle_var];
        fo_write_text(fo_key(d.out, "angle"), var->is_public ? var->name : NULL);
    }
    fo_write_end(d.out);
}

static void write_skeleton(describer d, const fo_kind *kind) {
    fo_write_list(fo_key(d.out, "bones"));
    FO_EACH (bone, kind->bones) {
        write_bone(d, kind, bone);
    }
    fo_write_end(d.out);
    fo_write_list(fo_key(d.out, "parts"));
    FO_EACH (part, kind->parts) {
        fo_write_map(d.out);
        fo_write_text(fo_key(d.out, "kind"), d.game->kinds.items[part->kind].name);
        fo_write_text(fo_key(d.out, "bone"),
                      fo_game_spell(d.game, kind->bones.items[part->bone].symbol));
        fo_write_end(d.out);
    }
    fo_write_end(d.out);
}

static void write_kind(describer d, const fo_kind *kind) {
    fo_write_map(fo_key(d.out, kind->name));
    if (kind->has_size) {
        write_vec(d, "size", kind->size);
    }
    if (kind->health) {
        fo_write_number(fo_key(d.out, "health"), kind->health);
    }
    if (kind->has_solid && kind->solid_type == FO_SOLID_FULL) {
        fo_write_bool(fo_key(d.out, "solid"), true);
    } else if (kind->has_solid) {
        fo_write_text(fo_key(d.out, "solid"), fo_solid_type_words[kind->solid_type]);
    }
    fo_write_list(fo_key(d.out, "tags"));
    for (size_t i = 1; i < kind->groups.count; i++) {
        fo_write_text(d.out,
                      fo_game_spell(d.game, d.game->groups.items[kind->groups.items[i]].symbol));
    }
    fo_write_end(d.out);
    fo_write_list(fo_key(d.out, "machines"));
    FO_EACH (index, kind->machines) {
        fo_write_text(d.out, d.game->machines.items[*index].name);
    }
    fo_write_end(d.out);
    write_vars(d, &kind->vars);
    write_var_names(d, "personal", &kind->vars, true);
    write_skeleton(d, kind);
    end_with_look(d, kind->look);
}

static void write_regions(describer d, const fo_space *space) {
    fo_write_map(fo_key(d.out, "regions"));
    FO_EACH (region, space->regions) {
        fo_write_list(fo_key(d.out, fo_game_spell(d.game, region->name)));
        FO_EACH (box, region->boxes) {
            open_box(d, *box);
            fo_write_end(d.out);
        }
        fo_write_end(d.out);
    }
    fo_write_end(d.out);
}

static void write_space(describer d, const fo_space *space) {
    if (space->has_bounds) {
        fo_key(d.out, "bounds");
        open_box(d, space->bounds);
        fo_write_end(d.out);
    }
    if (space->regions.count) {
        write_regions(d, space);
    }
    fo_write_list(fo_key(d.out, "solids"));
    FO_EACH (solid, space->solids) {
        open_box(d, solid->box);
        if (solid->type != FO_SOLID_FULL) {
            fo_write_text(fo_key(d.out, "type"), fo_solid_type_words[solid->type]);
        }
        fo_write_end(d.out);
    }
    fo_write_end(d.out);
}

static void write_zone(describer d, const fo_zone *zone) {
    fo_write_map(fo_key(d.out, zone->name));
    write_space(d, zone->space ? &d.game->spaces.items[zone->space] : &(fo_space){0});
    fo_write_unsigned(fo_key(d.out, "waves"), zone->waves.count);
    fo_write_bool(fo_key(d.out, "repeat"), zone->repeats);
    fo_write_list(fo_key(d.out, "portals"));
    FO_EACH (portal, zone->portals) {
        open_box(d, portal->box);
        fo_write_text(fo_key(d.out, "to"), fo_game_spell(d.game, portal->to));
        write_vec(d, "at", portal->at);
        end_with_look(d, portal->look);
    }
    fo_write_end(d.out);
    end_with_look(d, zone->look);
}

static void write_places(describer d) {
    fo_write_map(fo_key(d.out, "world"));
    write_vec(d, "gravity", d.game->gravity);
    write_space(d, &d.game->spaces.items[0]);
    fo_write_end(d.out);
    fo_write_map(fo_key(d.out, "zones"));
    FO_EACH (zone, d.game->zones) {
        write_zone(d, zone);
    }
    fo_write_end(d.out);
}

static void write_transition(describer d, const fo_state_def *states,
                             const fo_transition *transition) {
    fo_write_map(d.out);
    fo_write_text(fo_key(d.out, "signal"), fo_game_spell(d.game, transition->signal));
    fo_write_text(fo_key(d.out, "after"), transition->after.text);
    fo_write_text(fo_key(d.out, "when"), transition->when.text);
    fo_write_text(fo_key(d.out, "do"), transition->action.text);
    fo_write_list(fo_key(d.out, "to"));
    FO_EACH (choice, transition->choices) {
        fo_write_map(d.out);
        fo_write_text(fo_key(d.out, "state"), states[choice->state].name);
        fo_write_number(fo_key(d.out, "weight"), choice->weight);
        fo_write_end(d.out);
    }
    fo_write_end(d.out);
    fo_write_end(d.out);
}

// State 0 has no name, so an index of 0 comes out as null.
static void write_machine(describer d, const fo_machine *machine) {
    const fo_state_def *states = machine->states.items;
    fo_write_map(fo_key(d.out, machine->name));
    fo_write_text(fo_key(d.out, "initial"), states[states->initial].name);
    fo_write_list(fo_key(d.out, "states"));
    for (const fo_state_def *state = states + 1; state < states + states->end; state++) {
        fo_write_map(d.out);
        fo_write_text(fo_key(d.out, "name"), state->name);
        fo_write_text(fo_key(d.out, "path"), state->path);
        fo_write_text(fo_key(d.out, "parent"), states[state->parent].name);
        fo_write_text(fo_key(d.out, "initial"), states[state->initial].name);
        fo_write_list(fo_key(d.out, "transitions"));
        FO_EACH (transition, state->transitions) {
            write_transition(d, states, transition);
        }
        fo_write_end(d.out);
        fo_write_end(d.out);
    }
    fo_write_end(d.out);
    fo_write_end(d.out);
}

bool fo_game_describe(const fo_game *game, bool for_operators, fo_buffer *out) {
    fo_writer writer = fo_json_writer(out);
    describer d = {game, &writer, for_operators};
    fo_write_map(d.out);
    fo_write_text(fo_key(d.out, "name"), game->name);
    fo_write_integer(fo_key(d.out, "tick_rate"), game->tick_rate);
    fo_write_integer(fo_key(d.out, "dimensions"), game->dimensions);
    if (game->has_player) {
        fo_write_text(fo_key(d.out, "player"), game->kinds.items[game->player.kind].name);
    }
    if (game->respawns) {
        fo_write_number(fo_key(d.out, "respawn"), game->respawn);
    }
    if (game->has_player && !game->plays_on) {
        fo_write_bool(fo_key(d.out, "plays_on"), false);
    }
    write_var_names(d, "keep", &game->kept, false);
    write_vars(d, &game->shared);
    write_inputs(d);
    write_animations(d);
    fo_write_map(fo_key(d.out, "kinds"));
    FO_EACH (kind, game->kinds) {
        write_kind(d, kind);
    }
    fo_write_end(d.out);
    write_places(d);
    if (for_operators) {
        fo_write_map(fo_key(d.out, "machines"));
        FO_EACH (machine, game->machines) {
            write_machine(d, machine);
        }
        fo_write_end(d.out);
    }
    end_with_look(d, game->look);
    return !out->failed;
}
