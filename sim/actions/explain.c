// Describing actions and their effects, for observers such as `foliot why`.
#include "sim/actions/actions.h"

#include "sim/actions/slow.h"
#include "sim/base/text.h"
#include "sim/world/observe.h"

#include <string.h>

const fo_action *fo_action_named(const char *name) {
    FO_EACH (action, fo_all_actions) {
        if (strcmp(action->name, name) == 0) {
            return action;
        }
    }
    return NULL;
}

bool fo_action_writes(const char *name, const char *path) {
    const fo_action *action = fo_action_named(name);
    if (!action) {
        return false;
    }
    const fo_builtin_field *field = fo_entity_field_named(path);
    for (size_t i = 0; field && i < FO_COUNT(action->writes) && action->writes[i]; i++) {
        if (action->writes[i] == field->column || action->writes[i] == field->with) {
            return true;
        }
    }
    const char *start = action->writes_under;
    return (field && action->target == FO_ON_SPAWN) || (start && fo_starts_with(path, start));
}

static bool takes(const fo_action *action, char letter) {
    return action->takes && strchr(action->takes, letter);
}

static void describe_effect(const fo_game *game, const fo_effect *effect, fo_note *note) {
    const fo_site *site = effect->site;
    const fo_action *action = site->action;
    note->subject = site->detail ? site->detail : fo_game_spell(game, site->subject);
    if (takes(action, 'z')) {
        note->subject = fo_game_spell(game, effect->extra);
    } else if (takes(action, 'k')) {
        note->subject = fo_game_spell(game, effect->target);
    } else if (action->target == FO_ON_ENTITY_OR_ZONE) {
        note->subject = site->type == FO_NAME ? fo_game_spell(game, effect->target) : NULL;
        note->extra = fo_slow_duration(effect);
    } else if (action->target == FO_ON_SPAWN) {
        note->subject = note->kind;
    } else if (!action->takes && action->target == FO_ON_WORLD) { // It assigns a shared var.
        note->subject = site->text;
        note->value = (fo_value){site->type, .vec = effect->vector};
        note->vector = (fo_vec){{0}};
        note->is_addition = action->name[0] == '+';
    } else if (takes(action, 'r')) {
        note->extra = effect->extra;
    }
}

void fo_notify_effect(const fo_world *world, const fo_effect *effect, fo_row target) {
    if (fo_is_watched(world, FO_NOTE_EFFECT, target.store ? fo_get(target, FO_ID) : FO_NONE)) {
        fo_note note = {.type = FO_NOTE_EFFECT,
                        .other = effect->actor,
                        .kind = target.store ? target.store->kind->name : NULL,
                        .value = {.type = FO_NUMBER, .cell = effect->value},
                        .vector = effect->vector,
                        .label = fo_game_spell(world->game, effect->label)};
        const fo_action *action = effect->site->action;
        note.has_failed = action->can_land && !action->can_land(world, effect);
        describe_effect(world->game, effect, &note);
        fo_notify(world, note, target, effect->site);
    }
}
