// The vars that a player keeps from one entity to the next: `player: {keep: [...]}`.
#include "sim/load/loader.h"

#include <string.h>

enum { MOST_KEPT_VARS = 64 };

// A player can become any kind, so the var must be alike in all that have it. It takes its first
// value from the player's own kind if that has it. Its name is NULL if no kind does.
static fo_setting find_var(fo_loader *loader, const fo_node *name) {
    const fo_game *game = loader->game;
    const fo_setting *own = fo_find_setting(&game->kinds.items[game->player.kind].vars, name->text);
    fo_setting kept = own ? *own : (fo_setting){0};
    FO_EACH (kind, game->kinds) {
        const fo_setting *var = fo_find_setting(&kind->vars, name->text);
        if (!var) {
            continue;
        }
        kept = kept.name ? kept : *var;
        kept.is_public |= var->is_public;
        kept.is_personal |= var->is_personal;
        if (var->value.type != kept.value.type || var->list_max != kept.list_max) {
            fo_refuse(
                loader->reader, name,
                "to be kept, \"%s\" needs one type across the game, but %s:%u and %s:%u differ",
                var->name, kept.where.file, kept.where.line, var->where.file, var->where.line);
        }
    }
    return kept;
}

static void refuse_unknown(fo_loader *loader, const fo_node *name) {
    fo_guess guess = {.wrong = name->text};
    FO_EACH (kind, loader->game->kinds) {
        FO_EACH (var, kind->vars) {
            fo_guess_consider(&guess, var->name);
        }
    }
    fo_refuse_unknown(loader, name, "var in any kind called", &guess);
}

static void insert_by_name(fo_loader *loader, fo_settings *kept, fo_setting var) {
    fo_setting *place = FO_ADD(loader->arena, *kept);
    for (; place > kept->items && strcmp(place[-1].name, var.name) > 0; place--) {
        *place = place[-1];
    }
    *place = var;
}

void fo_load_kept_vars(fo_loader *loader, const fo_node *list) {
    fo_game *game = loader->game;
    if (fo_count_of(list, FO_SEQUENCE) > MOST_KEPT_VARS) {
        fo_refuse(loader->reader, list, "a player keeps at most %d vars", MOST_KEPT_VARS);
        return;
    }
    FO_EACH_ITEM (name, game->has_player ? fo_read_list(loader->reader, list, "vars") : NULL) {
        if (!fo_check_name(loader, name, FO_IDENTIFIER) ||
            fo_find_setting(&game->kept, name->text)) {
            continue;
        }
        fo_setting var = find_var(loader, name);
        if (var.name) {
            insert_by_name(loader, &game->kept, var);
        } else {
            refuse_unknown(loader, name);
        }
    }
}
