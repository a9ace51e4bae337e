// Refusing inputs that the rules do not allow, before they can change anything.
#include "sim/world/ranges.h"

#include "foliot/number.h"
#include "sim/base/text.h"
#include "sim/state/describe.h"
#include "sim/world/json_values.h"

#include <inttypes.h>
#include <string.h>

#define REFUSE(...) fo_fail(error, FO_BAD_INPUT, __VA_ARGS__)

static bool check_number(fo_number value, fo_error *error) {
    return fo_saturate(value) == value || REFUSE("a number is past the largest, 2147483647");
}

static bool check_vec(const fo_game *game, fo_vec value, fo_error *error) {
    if (game->dimensions == 2 && value.z) {
        return REFUSE("this game has two dimensions, so a vec has two components");
    }
    return check_number(value.x, error) && check_number(value.y, error) &&
           check_number(value.z, error);
}

static bool check_value(const fo_game *game, const fo_input *input, fo_type type, fo_error *error) {
    fo_value value = input->value;
    if (value.type != type) {
        return REFUSE("\"%s\" takes %s, not %s", input->name, fo_describe_type(type),
                      fo_describe_type(value.type));
    }
    if (type == FO_NAME) {
        return !input->text || fo_find_symbol(game, input->text) ||
               REFUSE("the game has no name \"%s\"", input->text);
    }
    if (type == FO_BOOL || type == FO_ENTITY) {
        return (value.cell >= 0 && value.cell <= (type == FO_BOOL ? 1 : FO_INTEGER_MAX)) ||
               REFUSE("%" PRId64 " is not %s", value.cell, fo_describe_type(type));
    }
    return type == FO_VEC ? check_vec(game, value.vec, error) : check_number(value.cell, error);
}

static bool check_signal(const fo_game *game, const fo_input *input, fo_error *error) {
    return check_value(game, input, FO_NUMBER, error) && check_vec(game, input->vector, error);
}

static bool refuse_name(const fo_game *game, const char *name, fo_role role, fo_error *error) {
    fo_guess guess = error ? fo_guess_name(game, name, role) : (fo_guess){0};
    return REFUSE("the game has no %s \"%s\"%s", fo_role_word(role), name, fo_guess_hint(&guess));
}

static bool check_name(const fo_game *game, const char *name, fo_role role, fo_error *error) {
    return fo_index_named(game, name, role) != FO_NO_INDEX || refuse_name(game, name, role, error);
}

// An input may have the name of a built-in signal.
static bool check_not_builtin(const fo_game *game, const char *name, fo_error *error) {
    fo_symbol symbol = fo_find_symbol(game, name);
    return !fo_is_builtin_signal(game, symbol) ||
           fo_meaning_of(game, symbol)->input != FO_NO_INDEX ||
           REFUSE("\"%s\" is a built-in signal, which only the engine sends", name);
}

// Format 1 has no labels, and has always passed over the member that holds one.
static bool check_option(const fo_game *game, const fo_input_def *def, const char *label,
                         fo_error *error) {
    if (!def->options.count) {
        return !label || game->format < 2 ||
               REFUSE("input \"%s\" has no `options`, so it takes no label", def->name);
    }
    fo_guess guess = {.wrong = label ? label : ""};
    FO_EACH (option, def->options) {
        if (label && strcmp(label, fo_game_spell(game, *option)) == 0) {
            return true;
        }
        fo_guess_consider(&guess, fo_game_spell(game, *option));
    }
    return label ? REFUSE("input \"%s\" has no option \"%.100s\"%s", def->name, label,
                          fo_guess_hint(&guess))
                 : REFUSE("input \"%s\" needs a `label`: one of its options, such as \"%s\"",
                          def->name, fo_game_spell(game, def->options.items[0]));
}

static bool check_control(const fo_game *game, const fo_input *input, fo_error *error) {
    uint32_t index = fo_index_named(game, input->name, FO_AS_INPUT);
    if (index == FO_NO_INDEX) {
        return check_not_builtin(game, input->name, error) &&
               refuse_name(game, input->name, FO_AS_INPUT, error);
    }
    const fo_input_def *def = &game->inputs.items[index];
    if (def->is_signal != (input->type == FO_SIGNAL)) {
        return def->is_signal
                   ? REFUSE("input \"%s\" is a signal, so send it with `signal`", def->name)
                   : REFUSE("input \"%s\" is held, so give it with `set`", def->name);
    }
    return def->is_signal
               ? check_signal(game, input, error) && check_option(game, def, input->text, error)
               : check_value(game, input, def->type, error);
}

static bool check_player_name(const char *name, fo_error *error) {
    size_t size = name ? strlen(name) : 0;
    if (size > FO_TEXT_MAX) {
        return REFUSE("a player's name may have %d bytes, and this has %zu", FO_TEXT_MAX, size);
    }
    return fo_utf8_prefix(name, size) == size || REFUSE("a player's name must be UTF-8");
}

// Kinds may differ in the type of a var, so one of the `wanted` type is preferred.
static const fo_field *find_editable(const fo_table *tables, size_t count, const char *path,
                                     fo_type wanted, fo_error *error) {
    const fo_field *found = NULL;
    fo_guess guess = {.wrong = path};
    bool is_var = false; // Named as scripts name it.
    for (const fo_table *table = tables; table < tables + count; table++) {
        for (const fo_field *field = table->fields; field < table->fields + table->field_count;
             field++) {
            if (!(field->flags & FO_EDITABLE) || field->flags & FO_LIST_LENGTH) {
                continue;
            }
            if (strcmp(field->path, path) == 0) {
                found = !found || field->type == wanted ? field : found;
            } else if (!found && error) {
                fo_guess_consider(&guess, field->path);
                is_var |=
                    strncmp(field->path, "vars.", 5) == 0 && strcmp(field->path + 5, path) == 0;
            }
        }
    }
    if (!found && is_var) {
        REFUSE("there is no field \"%s\"; did you mean \"vars.%s\"?", path, path);
    } else if (!found) {
        REFUSE("there is no field \"%s\" that can be edited%s", path, fo_guess_hint(&guess));
    }
    return found;
}

bool fo_game_edit_type(const fo_game *game, const char *path, fo_type *type, fo_error *error) {
    fo_state all = fo_game_tables(game);
    for (size_t i = FO_FIRST_KIND_TABLE; i < all.table_count; i++) {
        if (fo_find_list(&all.tables[i], path)) {
            *type = FO_TEXT;
            return true;
        }
    }
    const fo_field *field = find_editable(all.tables, all.table_count, path, FO_NUMBER, error);
    if (field) {
        *type = field->type;
    }
    return field;
}

static bool check_edit(const fo_game *game, const fo_input *input, const fo_table *tables,
                       size_t count, fo_id last_id, fo_error *error) {
    bool is_list = false;
    for (const fo_table *table = tables; table < tables + count; table++) {
        const fo_field *length = fo_find_list(table, input->name);
        if (length && input->value.type == FO_TEXT && input->text) {
            if (fo_read_list_var(game, input->text, length, fo_list_max(table, length), last_id,
                                 (fo_row){0}, error)) {
                return true;
            }
        } else if (length) {
            REFUSE("\"%s\" takes a list", input->name);
        }
        is_list |= length != NULL;
    }
    const fo_field *field =
        find_editable(tables, count, input->name, input->value.type, is_list ? NULL : error);
    return field && check_value(game, input, field->type, error);
}

bool fo_game_check_input(const fo_game *game, const fo_input *input, fo_error *error) {
    fo_state all = fo_game_tables(game);
    if (input->type < FO_SPAWN && (input->player < 1 || input->player > FO_INTEGER_MAX)) {
        return REFUSE("a player is a whole number from 1 to %" PRId64, FO_INTEGER_MAX);
    }
    if (!input->name && input->type != FO_JOIN && input->type != FO_LEAVE) {
        return REFUSE("this input needs a name");
    }
    switch (input->type) {
    case FO_JOIN:
        return check_player_name(input->name, error) &&
               (!input->text || fo_read_kept_vars(game, input->text, (fo_row){0}, error));
    case FO_LEAVE:
        return true;
    case FO_SET:
    case FO_SIGNAL:
        return check_control(game, input, error);
    case FO_SPAWN:
        return check_name(game, input->name, FO_AS_KIND, error) &&
               check_vec(game, input->vector, error) &&
               (!input->text || check_name(game, input->text, FO_AS_ZONE, error));
    case FO_SEND:
        return check_not_builtin(game, input->name, error) &&
               check_name(game, input->name, FO_AS_SIGNAL, error) &&
               check_signal(game, input, error) &&
               (!input->text || game->format < 2 || fo_find_symbol(game, input->text) ||
                REFUSE("the game has no name \"%.100s\" for a label", input->text));
    case FO_EDIT:
        return input->entity ? check_edit(game, input, all.tables + FO_FIRST_KIND_TABLE,
                                          game->kinds.count, FO_INTEGER_MAX, error)
                             : check_edit(game, input, all.tables, 1, FO_INTEGER_MAX, error);
    }
    return REFUSE("there is no input of type %d", (int)input->type);
}

static bool check_edit_of(const fo_world *world, const fo_input *input, fo_row entity,
                          fo_error *error) {
    if (!check_edit(world->game, input, &world->tables[entity.store - world->stores], 1,
                    fo_get(fo_world_row(world), FO_LAST_ID), error)) {
        return false;
    }
    const fo_builtin_field *field = fo_entity_field_named(input->name);
    if (field && field->column == FO_HEALTH && !fo_is_alive(entity)) {
        return REFUSE("entity %" PRId64 " is dead, and stays so", input->entity);
    }
    for (uint32_t axis = 0; field && axis < FO_ROOM_FOR(field->type); axis++) {
        fo_cell cell = field->type == FO_NAME && input->text
                           ? fo_find_symbol(world->game, input->text)
                           : input->value.vec.axis[axis];
        if (!fo_is_in_range(world, entity, field->range, cell)) {
            return REFUSE("%s %s", input->name,
                          fo_describe_range(world, entity, field->range).text);
        }
    }
    return true;
}

bool fo_world_check_input(const fo_world *world, const fo_input *input, fo_error *error) {
    if (!fo_game_check_input(world->game, input, error)) {
        return false;
    }
    if (input->type == FO_EDIT && input->value.type == FO_ENTITY &&
        input->value.cell > fo_get(fo_world_row(world), FO_LAST_ID)) {
        return REFUSE("there has never been an entity %" PRId64, input->value.cell);
    }
    if (input->type != FO_SEND && (input->type != FO_EDIT || !input->entity)) {
        return true;
    }
    fo_row entity = fo_find(world, input->entity);
    if (!entity.store) {
        return REFUSE("there is no entity %" PRId64, input->entity);
    }
    return input->type == FO_SEND || check_edit_of(world, input, entity, error);
}
