#include "tools/play/flag_script.h"

#include "sim/base/buffer.h"
#include "tools/cli/quantity.h"
#include "tools/cli/values.h"

#include <inttypes.h>
#include <string.h>

// A bare name where an entity is wanted stands for its group's first member.
static bool compile(fo_flag_script *script, const fo_game *game, fo_type type, fo_error *error) {
    bool is_group = type == FO_ENTITY && !strpbrk(script->text, "(.");
    fo_buffer text = {0};
    fo_buffer_format(&text, is_group ? "first(%s)" : "%s", script->text);
    if (text.failed) {
        fo_buffer_free(&text);
        return fo_fail_memory(error);
    }
    script->query = fo_query_create(game, text.size ? text.bytes : "", error);
    fo_buffer_free(&text);
    if (!script->query) {
        fo_where where = {script->flag, is_group ? 0 : error->line, error->column};
        return fo_fail_at(error, error->code, where, "%s", error->message);
    }
    return fo_query_type(script->query) == type ||
           fo_fail(error, FO_BAD_INPUT, "%s needs %s, and `%.100s` is %s", script->flag,
                   type == FO_BOOL ? "a condition, such as `count(enemy) == 0`" : "an entity",
                   script->text, fo_type_phrase(fo_query_type(script->query)));
}

static bool ask(fo_flag_script *script, fo_world *world, uint64_t game_epoch, fo_value *answer,
                fo_error *error) {
    if (script->game_epoch != game_epoch) {
        fo_flag_script_free(script);
        script->game_epoch = game_epoch;
    }
    return (script->query || compile(script, fo_world_game(world), answer->type, error)) &&
           fo_query_ask(script->query, world, (fo_observer){0}, answer, error);
}

bool fo_ask_condition(fo_flag_script *script, fo_world *world, uint64_t game_epoch, bool *holds,
                      fo_error *error) {
    fo_value answer = {.type = FO_BOOL};
    bool ok = ask(script, world, game_epoch, &answer, error);
    *holds = ok && answer.cell;
    return ok;
}

bool fo_ask_who(fo_flag_script *script, fo_world *world, uint64_t game_epoch, fo_id *entity,
                fo_error *error) {
    uint64_t id;
    if (fo_parse_whole(script->text + (script->text[0] == '#'), &id)) {
        *entity = (fo_id)id;
        return (id >= 1 && id <= FO_INTEGER_MAX) ||
               fo_fail(error, FO_BAD_INPUT, "%s: ids run from 1 to %" PRId64, script->flag,
                       FO_INTEGER_MAX);
    }
    fo_value answer = {.type = FO_ENTITY};
    bool ok = ask(script, world, game_epoch, &answer, error);
    *entity = ok ? answer.cell : FO_NONE;
    return ok;
}

void fo_flag_script_free(fo_flag_script *script) {
    fo_query_destroy(script->query);
    script->query = NULL;
}

bool fo_choose_entity(const char *text, fo_world *world, fo_id *entity, fo_error *error) {
    fo_flag_script script = {"--entity", text};
    bool ok = fo_ask_who(&script, world, 0, entity, error);
    fo_flag_script_free(&script);
    return ok &&
           (*entity || fo_fail(error, FO_BAD_INPUT, "--entity %.100s is no entity at tick %" PRId64,
                               text, fo_world_tick(world)));
}
