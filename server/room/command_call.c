#include "server/room/command_call.h"

#include <inttypes.h>

bool fo_call_refuse(fo_command_call *call) {
    call->code = "refused";
    return false;
}

bool fo_call_check_tick(fo_command_call *call, int64_t tick, fo_tick_range range) {
    if (tick >= range.first && tick <= range.last) {
        return true;
    }
    call->code = "no_history";
    return fo_fail(&call->error, FO_BAD_INPUT,
                   "no history at tick %" PRId64 "; it holds ticks %" PRId64 " to %" PRId64, tick,
                   range.first, range.last);
}

bool fo_call_tick(fo_command_call *call, int64_t *tick) {
    const fo_room_session *session = &call->match->session;
    *tick = fo_world_tick(session->world);
    return fo_request_integer(call->request, "tick", -FO_INTEGER_MAX, FO_INTEGER_MAX, tick,
                              &call->error) &&
           fo_call_check_tick(call, *tick, fo_room_session_range(session));
}

bool fo_call_entity(fo_command_call *call, fo_id *entity) {
    return fo_as_integer(fo_request_get(call->request, "entity"), 1, FO_INTEGER_MAX, entity) ||
           fo_fail(&call->error, FO_BAD_INPUT, "`entity` must be an id");
}

const msgpack_object *fo_call_argument(fo_command_call *call, const char *key,
                                       msgpack_object_type type, const char *what) {
    const msgpack_object *value = fo_request_get(call->request, key);
    if (!value || value->type != type) {
        fo_fail(&call->error, FO_BAD_INPUT, "`%s` must be %s", key, what);
        return NULL;
    }
    return value;
}

static bool is_text(const msgpack_object *value) {
    return value && value->type == MSGPACK_OBJECT_STR;
}

fo_shared_game *fo_compile_sources(const msgpack_object *list, fo_error *error) {
    size_t count = list->type == MSGPACK_OBJECT_ARRAY ? list->via.array.size : 0;
    fo_source *sources = calloc(count + 1, sizeof *sources);
    if (!sources) {
        fo_fail_memory(error);
        return NULL;
    }
    bool is_valid = count > 0;
    for (size_t i = 0; i < count && is_valid; i++) {
        const msgpack_object *name = fo_map_get(&list->via.array.ptr[i], "name");
        const msgpack_object *text = fo_map_get(&list->via.array.ptr[i], "text");
        is_valid = is_text(name) && is_text(text);
        if (is_valid) {
            sources[i] = (fo_source){name->via.str.ptr, text->via.str.ptr, text->via.str.size};
        }
    }
    fo_game *game = NULL;
    if (is_valid) {
        game = fo_game_create(&(fo_game_def){.sources = sources, .source_count = count}, error);
    } else {
        fo_fail(error, FO_BAD_INPUT, "`sources` must be a list of files, each with name and text");
    }
    free(sources);
    return fo_shared_game_create(game, error);
}
