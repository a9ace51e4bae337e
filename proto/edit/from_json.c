// Reading a whole state back from the JSON that `show --json` printed.
#include "proto/edit/assign.h"
#include "proto/edit/edit.h"
#include "sim/base/text.h"
#include "sim/data/files.h"
#include "sim/state/describe.h"

#include <inttypes.h>
#include <string.h>

#define DIGITS "0123456789"

enum { KEY_SIZE = 256 };

fo_draft_table *fo_edit_kind(const fo_state_draft *draft, const char *name, fo_error *error) {
    fo_draft_table *table = fo_draft_kind(draft, name);
    fo_guess guess = {.wrong = name};
    for (size_t i = FO_FIRST_KIND_TABLE; !table && i < draft->table_count; i++) {
        fo_guess_consider(&guess, draft->tables[i].about.name);
    }
    if (!table) {
        fo_fail(error, FO_BAD_INPUT, "the game has no kind \"%s\"%s", name, fo_guess_hint(&guess));
    }
    return table;
}

bool fo_edit_top(fo_state_draft *draft, const char *path, const msgpack_object *value,
                 fo_error *error) {
    if (strcmp(path, "tick") == 0) {
        return fo_as_integer(value, 0, FO_TICK_MAX, &draft->tick) ||
               fo_fail(error, FO_BAD_INPUT, "tick must be a whole number from 0 to %" PRId64,
                       FO_TICK_MAX);
    }
    if (strcmp(path, "seed") == 0) {
        return fo_as_seed(value, &draft->seed) ||
               fo_fail(error, FO_BAD_INPUT, "seed must be a whole number from 0 to 2^64 - 1");
    }
    return fo_draft_assign(draft, fo_draft_world_row(draft), path, value, error);
}

// Entities ---------------------------------------------------------------------------------------

static bool read_key(const msgpack_object_kv *pair, char key[KEY_SIZE], fo_error *error) {
    return (fo_as_text(&pair->key, key, KEY_SIZE) && key[0]) ||
           fo_fail(error, FO_BAD_INPUT, "a key is empty or too long to be a field");
}

// The kind and id of an entity's map. The id is FO_NONE if it has none.
static fo_draft_table *identify(const fo_state_draft *draft, const msgpack_object *entity,
                                fo_id *id, fo_error *error) {
    char kind[KEY_SIZE];
    const msgpack_object *given = fo_map_get(entity, "id");
    *id = FO_NONE;
    if (given && !fo_as_integer(given, 1, FO_INTEGER_MAX, id)) {
        fo_fail(error, FO_BAD_INPUT, "an `id` in entities must be a whole number from 1");
        return NULL;
    }
    fo_error cause;
    fo_fail(&cause, FO_BAD_INPUT, "each entity must be a map with the name of its `kind`");
    fo_draft_table *table = fo_as_text(fo_map_get(entity, "kind"), kind, sizeof kind)
                                ? fo_edit_kind(draft, kind, &cause)
                                : NULL;
    if (!table && *id) {
        fo_fail(error, FO_BAD_INPUT, "entities.%" PRId64 ".kind: %s", *id, cause.message);
    } else if (!table) {
        fo_pass_on(error, &cause);
    }
    return table;
}

bool fo_edit_add_entity(fo_state_draft *draft, const msgpack_object *entity, fo_listener listener,
                        fo_error *error) {
    fo_id id;
    const fo_draft_table *kind = identify(draft, entity, &id, error);
    if (!kind) {
        return false;
    }
    // Its parts need these two from the start. If either is wrong, the loop below says so.
    char key[KEY_SIZE];
    fo_input spawn = {FO_SPAWN, .name = kind->about.name};
    spawn.text = fo_as_text(fo_map_get(entity, "zone"), key, sizeof key) ? key : NULL;
    fo_as_vec(fo_map_get(entity, "position"), fo_game_dimensions(draft->game), &spawn.vector);
    fo_draft_row row = fo_draft_spawn(draft, &spawn, id, error);
    // States come first, since entering one resets its vars and timers.
    const msgpack_object *states = fo_map_get(entity, "states");
    bool ok =
        row.table && (!states || fo_draft_change(draft, row, "states", states, listener, error));
    for (size_t i = 0; ok && i < entity->via.map.size; i++) {
        const msgpack_object_kv *pair = &entity->via.map.ptr[i];
        ok = read_key(pair, key, error) &&
             (strcmp(key, "kind") == 0 || &pair->val == states ||
              fo_draft_change(draft, row, key, &pair->val, listener, error));
    }
    return ok;
}

// JSON gives every entity these keys, so one that lacks any was written by hand, and is new.
static bool is_complete(const msgpack_object *entity) {
    static const char *const keys[] = {"id", "position", "velocity", "health", "states", "vars"};
    for (size_t i = 0; i < FO_COUNT(keys); i++) {
        if (!fo_map_get(entity, keys[i])) {
            return false;
        }
    }
    return true;
}

// A field that JSON shows even at its default cannot have been left out for being at it.
static bool check_nothing_missing(fo_draft_row row, const msgpack_object *entity, fo_error *error) {
    const fo_table *about = &row.table->about;
    for (fo_branch map = fo_branch_at(about, 0); map.first < map.end;
         map = fo_branch_at(about, map.end)) {
        for (size_t next = map.first; !fo_is_leaf(about, map) && next < map.end;) {
            fo_branch child = fo_child_at(about, map, next);
            const fo_field *field = &about->fields[next];
            char outer[KEY_SIZE] = {0}, inner[KEY_SIZE] = {0};
            memcpy(outer, field->path, FO_MIN(fo_key_size(about, map), KEY_SIZE - 1));
            memcpy(inner, field->path + child.offset,
                   FO_MIN(fo_key_size(about, child), KEY_SIZE - 1));
            const msgpack_object *given = fo_map_get(entity, outer);
            if ((field->flags & FO_SHOWN) && given && given->type == MSGPACK_OBJECT_MAP &&
                !fo_map_get(given, inner)) {
                return fo_fail(error, FO_BAD_INPUT, "entities.%" PRId64 ".%s.%s is missing",
                               fo_draft_number(row), outer, inner);
            }
            next = child.end;
        }
    }
    return true;
}

static bool read_complete_entity(fo_state_draft *draft, const msgpack_object *entity,
                                 fo_error *error) {
    fo_id id;
    fo_draft_table *kind = identify(draft, entity, &id, error);
    fo_draft_row row = kind ? fo_draft_add_row(kind, error) : (fo_draft_row){0};
    if (!row.table) {
        return false;
    }
    *fo_draft_cell_at(row, "id") = id;
    fo_cell *last_id = fo_draft_cell_at(fo_draft_world_row(draft), "last_id");
    *last_id = FO_MAX(*last_id, id);
    bool ok = true;
    for (size_t i = 0; ok && i < entity->via.map.size; i++) {
        const msgpack_object_kv *pair = &entity->via.map.ptr[i];
        char key[KEY_SIZE];
        ok = read_key(pair, key, error) &&
             (strcmp(key, "kind") == 0 ||
              (strcmp(key, "signals") == 0 ? fo_draft_queue(draft, id, &pair->val, error)
                                           : fo_draft_assign(draft, row, key, &pair->val, error)));
    }
    return ok && check_nothing_missing(row, entity, error);
}

static bool read_entities(fo_state_draft *draft, msgpack_object_array list, fo_listener listener,
                          fo_error *error) {
    draft->tables[FO_SIGNAL_TABLE].cells.count = 0;
    for (size_t i = FO_FIRST_KIND_TABLE; i < draft->table_count; i++) {
        draft->tables[i].cells.count = 0;
    }
    // Those that have no id come last, so that they are given ids that no other has.
    bool ok = true;
    for (size_t i = 0; ok && i < list.size; i++) {
        const msgpack_object *entity = &list.ptr[i];
        if (fo_map_get(entity, "id")) {
            ok = is_complete(entity) ? read_complete_entity(draft, entity, error)
                                     : fo_edit_add_entity(draft, entity, listener, error);
        }
    }
    for (size_t i = 0; ok && i < list.size; i++) {
        ok = fo_map_get(&list.ptr[i], "id") ||
             fo_edit_add_entity(draft, &list.ptr[i], listener, error);
    }
    return ok;
}

// The whole state --------------------------------------------------------------------------------

static bool read_rows(fo_state_draft *draft, fo_draft_table *table, msgpack_object_array list,
                      fo_error *error) {
    table->cells.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < list.size; i++) {
        fo_draft_row row = fo_draft_add_row(table, error);
        const char *first = table->about.fields[0].path; // Read first, as messages name rows by it.
        const msgpack_object *number = fo_map_get(&list.ptr[i], first);
        ok = row.table && (!number || fo_draft_assign(draft, row, first, number, error)) &&
             fo_draft_assign(draft, row, "", &list.ptr[i], error);
    }
    return ok;
}

// JSON leaves out a field that is at its default. It is wrong to take last_id so, since ids that
// have been used must not be used again.
static void blank_unshown(fo_draft_row world) {
    const fo_table *about = &world.table->about;
    for (const fo_field *field = about->fields; field < about->fields + about->field_count;
         field++) {
        if (!(field->flags & FO_SHOWN) && strcmp(field->path, "last_id") != 0) {
            fo_draft_blank(world, field->path);
        }
    }
}

static bool read_state(fo_state_draft *draft, const msgpack_object *state, fo_listener listener,
                       fo_error *error) {
    if (state->type != MSGPACK_OBJECT_MAP) {
        return fo_fail(error, FO_BAD_INPUT,
                       "a state is one JSON map, as `foliot show --json` prints it");
    }
    const msgpack_object *entities = fo_map_get(state, "entities");
    if (entities) {
        blank_unshown(fo_draft_world_row(draft));
    }
    bool ok = true;
    for (size_t i = 0; ok && i < state->via.map.size; i++) {
        const msgpack_object *value = &state->via.map.ptr[i].val;
        char key[KEY_SIZE];
        if (!read_key(&state->via.map.ptr[i], key, error)) {
            return false;
        }
        bool is_entities = strcmp(key, "entities") == 0;
        bool is_players = strcmp(key, "players") == 0,
             is_table = is_players || strcmp(key, "events") == 0;
        if ((is_table || is_entities) && value->type != MSGPACK_OBJECT_ARRAY) {
            ok = fo_fail(error, FO_BAD_INPUT, "%s must be a list", key);
        } else if (is_table) {
            ok = read_rows(draft, &draft->tables[is_players ? FO_PLAYER_TABLE : FO_EVENT_TABLE],
                           value->via.array, error);
        } else if (!is_entities && strcmp(key, "hash") != 0) {
            ok = fo_edit_top(draft, key, value, error);
        }
    }
    return ok && (!entities || read_entities(draft, entities->via.array, listener, error));
}

// Copies the text with a long seed in quotes, since Jansson's integers end at 2^63. No var of that
// name could have so many digits.
static void quote_seed(const char *text, fo_buffer *out) {
    for (const char *at = text; (at = strstr(at, "\"seed\""));) {
        at += strlen("\"seed\"");
        at += strspn(at, ": \t\n");
        size_t digits = strspn(at, DIGITS);
        if (digits >= 19 && digits <= 20) {
            fo_buffer_format(out, "%.*s\"%.*s\"", (int)(at - text), text, (int)digits, at);
            text = at + digits;
            break;
        }
    }
    fo_buffer_text(out, text);
}

bool fo_edit_from_json(fo_state_draft *draft, fo_bytes text, fo_listener listener,
                       fo_error *error) {
    fo_buffer decoded = {0}, json = {0};
    fo_unpacked tree = {0};
    bool ok = fo_decode_to_buffer(text.data, text.size, &decoded, error);
    quote_seed(ok ? decoded.bytes : "", &json);
    fo_buffer_free(&decoded);
    ok = ok && (!json.failed || fo_fail_memory(error)) &&
         fo_unpack_json(&tree, (fo_bytes){json.bytes, json.size}, error) &&
         read_state(draft, &tree.root, listener, error);
    fo_unpacked_free(&tree);
    fo_buffer_free(&json);
    return ok;
}
