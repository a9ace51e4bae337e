#include "sim/world/observe.h"

#include "sim/number/decimal.h"

#include <inttypes.h>
#include <stdio.h>

void fo_world_observe(fo_world *world, fo_observer observer) {
    fo_settle_signals(world);
    world->observer = observer;
}

void fo_notify(const fo_world *world, fo_note note, fo_row entity, const fo_site *site) {
    if (entity.store) {
        note.entity = fo_get(entity, FO_ID);
        note.kind = entity.store->kind->name;
        note.position = fo_get_vec(entity, FO_POSITION);
        note.zone = fo_game_spell(world->game, fo_get(entity, FO_ZONE));
        note.player = fo_get(entity, FO_PLAYER);
    }
    if (site) {
        note.file = site->where.file;
        note.line = site->where.line;
        note.column = site->where.column;
        note.text = note.text ? note.text : site->text;
    }
    if (site && site->machine) {
        note.machine = site->machine->name;
        note.state = site->machine->states.items[site->state].path;
        note.transition = site->transition;
    }
    world->observer.note(world->observer.context, &note);
}

fo_spelling fo_spell_value(const fo_game *game, fo_value value) {
    fo_spelling out;
    const char *name = value.type == FO_NAME ? fo_game_spell(game, value.cell) : NULL;
    if (value.type == FO_VEC) {
        bool is_flat = game->dimensions == 2;
        (void)snprintf(out.text, sizeof out.text, "[%s, %s%s%s]", fo_spell(value.vec.x).text,
                       fo_spell(value.vec.y).text, is_flat ? "" : ", ",
                       is_flat ? "" : fo_spell(value.vec.z).text);
    } else if (value.type == FO_ENTITY && value.cell) {
        (void)snprintf(out.text, sizeof out.text, "entity %" PRId64, value.cell);
    } else {
        (void)snprintf(out.text, sizeof out.text, "%s",
                       value.type == FO_NUMBER ? fo_spell(value.cell).text
                       : value.type == FO_BOOL ? (value.cell ? "true" : "false")
                       : name                  ? name
                                               : "none");
    }
    return out;
}
