#include "tools/bots/gamepad.h"

#include "sim/model/game.h"

enum { REST_ODDS = 4, SIGNAL_ODDS = 4 }; // One time in so many.

typedef enum control_type { NUMBER, VEC, BOOL, SIGNAL, TYPE_COUNT } control_type;

typedef struct fo_bot_control {
    char name[FO_MAX_NAME_SIZE + 1];
    control_type type;
    fo_number reach;
} control;

// False for one that this release does not know.
static bool read_control(const msgpack_object_kv *pair, control *read) {
    static const char *const types[TYPE_COUNT] = {"number", "vec", "bool", "signal"};
    *read = (control){0};
    while (read->type < TYPE_COUNT &&
           !fo_is_text(fo_map_get(&pair->val, "type"), types[read->type])) {
        read->type++;
    }
    if (!fo_as_number(fo_map_get(&pair->val, "max"), &read->reach) || read->reach <= 0) {
        read->reach = FO_ONE;
    }
    return read->type < TYPE_COUNT && fo_as_text(&pair->key, read->name, sizeof read->name);
}

bool fo_gamepad_learn(fo_gamepad *gamepad, const msgpack_object *game) {
    int64_t dimensions;
    gamepad->dimensions = fo_as_integer(fo_map_get(game, "dimensions"), 3, 3, &dimensions) ? 3 : 2;
    gamepad->controls.count = gamepad->signal_count = 0;
    const msgpack_object *inputs = fo_map_get(game, "inputs");
    size_t count = inputs && inputs->type == MSGPACK_OBJECT_MAP ? inputs->via.map.size : 0;
    for (size_t i = 0; i < count; i++) {
        control read;
        if (!read_control(&inputs->via.map.ptr[i], &read)) {
            continue;
        }
        if (!FO_PUSH(gamepad->controls, read)) {
            return false;
        }
        gamepad->signal_count += read.type == SIGNAL;
    }
    return true;
}

void fo_gamepad_free(fo_gamepad *gamepad) {
    FO_FREE(gamepad->controls);
}

static fo_number draw_within(fo_gamepad *gamepad, fo_number reach) {
    return (fo_number)fo_random_below(&gamepad->random, 2 * (uint64_t)reach + 1) - reach;
}

static void write_held(fo_gamepad *gamepad, const control *held, fo_writer *out) {
    bool rests = fo_random_below(&gamepad->random, REST_ODDS) == 0;
    fo_vec value = {0};
    for (unsigned axis = 0; !rests && axis < gamepad->dimensions; axis++) {
        value.axis[axis] = draw_within(gamepad, held->reach);
    }
    if (held->type == BOOL) {
        fo_write_bool(out, !rests);
    } else if (held->type == NUMBER) {
        fo_write_number(out, value.axis[0]);
    } else {
        fo_write_vec(out, value, gamepad->dimensions);
    }
}

void fo_gamepad_press(fo_gamepad *gamepad, uint64_t seq, fo_writer *out) {
    uint64_t chosen =
                 fo_random_below(&gamepad->random, FO_MAX(gamepad->signal_count, 1) * SIGNAL_ODDS),
             passed = 0;
    const char *signal = NULL;
    fo_write_map(out);
    fo_write_text(fo_key(out, "type"), "input");
    fo_write_unsigned(fo_key(out, "seq"), seq);
    fo_write_map(fo_key(out, "set"));
    FO_EACH (each, gamepad->controls) {
        if (each->type != SIGNAL) {
            write_held(gamepad, each, fo_key(out, each->name));
        } else if (passed++ == chosen) {
            signal = each->name;
        }
    }
    fo_write_end(out);
    if (signal) {
        fo_write_text(fo_key(out, "signal"), signal);
    }
    fo_write_end(out);
}
