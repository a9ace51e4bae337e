// Reads inputs from a map, whether that was a line of a log, a message or part of a recording.
#include "proto/inputs.h"
#include "sim/base/text.h"

#include <string.h>

enum { NAME_SIZE = 1024 };

#define NUMBER_RANGE "from -2147483647 to 2147483647"

// The keys that say what an input is come first, in the order of fo_input_type.
enum { TICK = FO_EDIT + 1, PLAYER, ENTITY, VALUE, VECTOR, AT, ZONE, LABEL, VARS, KEY_COUNT };
#define BIT(type) (1U << (type))
#define PLAYERS_INPUTS (BIT(FO_JOIN) | BIT(FO_LEAVE) | BIT(FO_SET) | BIT(FO_SIGNAL))

static const struct {
    const char *name;
    unsigned goes_with;
} keys[KEY_COUNT] = {
    [FO_JOIN] = {"join"},
    [FO_LEAVE] = {"leave"},
    [FO_SET] = {"set"},
    [FO_SIGNAL] = {"signal"},
    [FO_SPAWN] = {"spawn"},
    [FO_SEND] = {"send"},
    [FO_EDIT] = {"edit"},
    [TICK] = {"tick"},
    [PLAYER] = {"player", PLAYERS_INPUTS},
    [ENTITY] = {"entity", BIT(FO_SEND) | BIT(FO_EDIT)},
    [VALUE] = {"value", BIT(FO_SIGNAL) | BIT(FO_SEND)},
    [VECTOR] = {"vector", BIT(FO_SIGNAL) | BIT(FO_SEND)},
    [AT] = {"at", BIT(FO_SPAWN)},
    [ZONE] = {"zone", BIT(FO_SPAWN)},
    [LABEL] = {"label", BIT(FO_SIGNAL) | BIT(FO_SEND)},
    [VARS] = {"vars", BIT(FO_JOIN)},
};

typedef struct reader {
    fo_inputs *inputs;
    fo_input_source source;
    const msgpack_object *found[KEY_COUNT]; // NULL for a key that is absent or null.
    fo_error *error;
    char name[NAME_SIZE], text[NAME_SIZE];
} reader;

static bool refuse(const reader *r, const char *key, const char *wanted) {
    return fo_fail(r->error, FO_BAD_INPUT, "\"%s\" must be %s", key, wanted);
}

static bool refuse_key(reader *r, const msgpack_object *key) {
    fo_guess guess = {.wrong = fo_as_text(key, r->name, NAME_SIZE) ? r->name : "?"};
    for (size_t i = 0; i < KEY_COUNT; i++) {
        fo_guess_consider(&guess, keys[i].name);
    }
    return fo_fail(r->error, FO_BAD_INPUT, "unknown key \"%s\"%s", guess.wrong,
                   fo_guess_hint(&guess));
}

static bool find_keys(reader *r, msgpack_object_map map) {
    for (size_t i = 0; i < map.size; i++) {
        size_t key = 0;
        while (key < KEY_COUNT && !fo_is_text(&map.ptr[i].key, keys[key].name)) {
            key++;
        }
        if (key == KEY_COUNT && r->source.is_strict) {
            return refuse_key(r, &map.ptr[i].key);
        }
        bool is_allowed = !r->source.player || key == FO_SET || key == FO_SIGNAL || key >= TICK;
        if (key < KEY_COUNT && is_allowed && map.ptr[i].val.type != MSGPACK_OBJECT_NIL) {
            r->found[key] = &map.ptr[i].val;
        }
    }
    return true;
}

static bool check_keys_belong(const reader *r) {
    unsigned types = 0;
    for (unsigned type = 0; type <= FO_EDIT; type++) {
        types |= r->found[type] ? BIT(type) : 0;
    }
    if (!types) {
        return fo_fail(r->error, FO_BAD_INPUT,
                       "an input needs one of join, leave, set, signal, spawn, send and edit");
    }
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (r->found[key] && keys[key].goes_with && !(keys[key].goes_with & types)) {
            return fo_fail(r->error, FO_BAD_INPUT, "\"%s\" means nothing for this sort of input",
                           keys[key].name);
        }
    }
    return true;
}

static bool add(reader *r, const fo_input *input) {
    return fo_game_check_input(r->source.game, input, r->error) &&
           (fo_inputs_add(r->inputs, input) || fo_fail_memory(r->error));
}

static bool read_vec(const reader *r, const char *key, const msgpack_object *value, fo_vec *vec) {
    unsigned dimensions = fo_game_dimensions(r->source.game);
    return !value || fo_as_vec(value, dimensions, vec) ||
           fo_fail(r->error, FO_BAD_INPUT, "\"%s\" must be a list of %u numbers " NUMBER_RANGE, key,
                   dimensions);
}

static bool read_name(reader *r, fo_input *input) {
    input->name = r->name;
    return fo_as_text(r->found[input->type], r->name, NAME_SIZE) ||
           refuse(r, keys[input->type].name, "a name, in quotes");
}

static bool read_value(reader *r, const msgpack_object *from, fo_input *input) {
    fo_value *value = &input->value;
    bool is_none = from->type == MSGPACK_OBJECT_NIL, truth = false;
    switch (value->type) {
    case FO_NUMBER:
        return fo_as_number(from, &value->cell) || refuse(r, r->name, "a number " NUMBER_RANGE);
    case FO_VEC:
        return read_vec(r, r->name, from, &value->vec);
    case FO_BOOL:
        if (!fo_as_bool(from, &truth)) {
            return refuse(r, r->name, "true or false");
        }
        value->cell = truth;
        return true;
    case FO_ENTITY:
        return is_none || fo_as_integer(from, 1, FO_INTEGER_MAX, &value->cell) ||
               refuse(r, r->name, "an entity's id, or null");
    case FO_NAME:
        input->text = is_none ? NULL : r->text;
        return is_none || fo_as_text(from, r->text, NAME_SIZE) ||
               refuse(r, r->name, "a name in quotes, or null");
    default:
        return fo_as_integer(from, -FO_INTEGER_MAX, FO_INTEGER_MAX, &value->cell) ||
               refuse(r, r->name, "a whole number");
    }
}

// A held input's type shows in its shape, and the game then says whether that is the right one.
static bool find_type(const reader *r, const msgpack_object *from, fo_input *input) {
    if (input->type == FO_EDIT) {
        return fo_game_edit_type(r->source.game, input->name, &input->value.type, r->error);
    }
    if (from->type == MSGPACK_OBJECT_STR || from->type == MSGPACK_OBJECT_NIL ||
        from->type == MSGPACK_OBJECT_MAP) {
        return refuse(r, input->name, "a number, a list of numbers, true or false, with no quotes");
    }
    input->value.type = from->type == MSGPACK_OBJECT_ARRAY     ? FO_VEC
                        : from->type == MSGPACK_OBJECT_BOOLEAN ? FO_BOOL
                                                               : FO_NUMBER;
    return true;
}

// An input holds a join's vars, and a whole list, as JSON text, whatever they were read from.
static bool add_with_json(reader *r, fo_input *input, const msgpack_object *value) {
    fo_buffer text = {0};
    fo_writer writer = fo_json_writer(&text);
    fo_write_object(&writer, value);
    input->text = text.bytes;
    bool ok = text.failed ? fo_fail_memory(r->error) : add(r, input);
    fo_buffer_free(&text);
    return ok;
}

static bool add_assignment(reader *r, const msgpack_object *from, fo_input *input) {
    if (!find_type(r, from, input)) {
        return false;
    }
    return input->value.type == FO_TEXT ? add_with_json(r, input, from)
                                        : read_value(r, from, input) && add(r, input);
}

static bool read_assignments(reader *r, fo_input base) {
    const msgpack_object *map = r->found[base.type];
    bool is_map = map->type == MSGPACK_OBJECT_MAP;
    for (size_t i = 0; is_map && i < map->via.map.size; i++) {
        const msgpack_object_kv *pair = &map->via.map.ptr[i];
        fo_input input = base;
        input.name = r->name;
        is_map = fo_as_text(&pair->key, r->name, NAME_SIZE);
        if (is_map && !add_assignment(r, &pair->val, &input)) {
            return false;
        }
    }
    return is_map || refuse(r, keys[base.type].name, "a map of names to values");
}

static bool read_signal(reader *r, fo_input *input) {
    const msgpack_object *value = r->found[VALUE];
    input->text = r->found[LABEL] ? r->text : NULL;
    return read_name(r, input) &&
           (!input->text || fo_as_text(r->found[LABEL], r->text, NAME_SIZE) ||
            refuse(r, "label", "a name, in quotes")) &&
           (!value || fo_as_number(value, &input->value.cell) ||
            refuse(r, "value", "a number " NUMBER_RANGE)) &&
           read_vec(r, "vector", r->found[VECTOR], &input->vector);
}

static bool add_join(reader *r, fo_input *input) {
    const msgpack_object *vars = r->found[VARS];
    if (!vars) {
        return add(r, input);
    }
    return vars->type == MSGPACK_OBJECT_MAP ? add_with_json(r, input, vars)
                                            : refuse(r, "vars", "a map of names to values");
}

static bool read_spawn(reader *r, fo_input *input) {
    input->text = r->found[ZONE] ? r->text : NULL;
    return read_name(r, input) && read_vec(r, "at", r->found[AT], &input->vector) &&
           (!input->text || fo_as_text(r->found[ZONE], r->text, NAME_SIZE) ||
            refuse(r, "zone", "a name, in quotes"));
}

static bool read_subject(const reader *r, fo_input *input) {
    if (BIT(input->type) & PLAYERS_INPUTS) {
        input->player = r->source.player;
        return input->player ||
               fo_as_integer(r->found[PLAYER], 1, FO_INTEGER_MAX, &input->player) ||
               refuse(r, "player", "given, as a whole number from 1 to 2^53 - 1 with no quotes");
    }
    bool needs_none = input->type == FO_SPAWN || (input->type == FO_EDIT && !r->found[ENTITY]);
    return needs_none || fo_as_integer(r->found[ENTITY], 1, FO_INTEGER_MAX, &input->entity) ||
           refuse(r, "entity", "given, as an entity's id");
}

static bool read_one(reader *r, fo_input_type type) {
    fo_input input = {.type = type, .tick = r->source.tick};
    bool leaves = false;
    if (!read_subject(r, &input)) {
        return false;
    }
    switch (type) {
    case FO_JOIN:
        return read_name(r, &input) && add_join(r, &input);
    case FO_LEAVE:
        return fo_as_bool(r->found[type], &leaves) && leaves ? add(r, &input)
                                                             : refuse(r, "leave", "true");
    case FO_SIGNAL:
    case FO_SEND:
        return read_signal(r, &input) && add(r, &input);
    case FO_SPAWN:
        return read_spawn(r, &input) && add(r, &input);
    default:
        return read_assignments(r, input);
    }
}

bool fo_read_input(fo_inputs *inputs, const msgpack_object *map, fo_input_source source,
                   fo_error *error) {
    if (!map || map->type != MSGPACK_OBJECT_MAP) {
        return fo_fail(
            error, FO_BAD_INPUT,
            "an input is a map, such as {\"tick\": 1, \"player\": 1, \"join\": \"ann\"}");
    }
    reader r = {.inputs = inputs, .source = source, .error = error};
    if (!find_keys(&r, map->via.map) || (source.is_strict && !check_keys_belong(&r))) {
        return false;
    }
    if (!source.tick && !fo_as_integer(r.found[TICK], 1, FO_TICK_MAX, &r.source.tick)) {
        return refuse(&r, "tick", "given, as a whole number from 1 to 2147483647 with no quotes");
    }
    static const fo_input_type order[] = {FO_JOIN,  FO_SET,  FO_SIGNAL, FO_LEAVE,
                                          FO_SPAWN, FO_EDIT, FO_SEND};
    size_t before = inputs->count;
    for (size_t i = 0; i < FO_COUNT(order); i++) {
        if (r.found[order[i]] && !read_one(&r, order[i])) {
            inputs->count = before;
            return false;
        }
    }
    return true;
}
