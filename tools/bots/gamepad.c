#include "tools/bots/gamepad.h"

#include "foliot/number.h"
#include "sim/model/game.h"

enum { REST_ODDS = 4, SIGNAL_ODDS = 4 }; // One time in so many.

// How far from the origin a bot points, in a world without bounds.
#define POINTING_REACH (512 * FO_ONE)

typedef enum control_type { NUMBER, VEC, BOOL, SIGNAL, TYPE_COUNT } control_type;

typedef struct fo_bot_control {
    char name[FO_MAX_NAME_SIZE + 1];
    control_type type;
    fo_number reach;
    bool aims_at_a_point;
    size_t first_option, option_count; // In the gamepad's `options`.
} control;

typedef struct fo_bot_option {
    char name[FO_MAX_NAME_SIZE + 1];
} option;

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
    read->aims_at_a_point = fo_is_text(fo_map_get(fo_map_get(&pair->val, "look"), "aim"), "point");
    return read->type < TYPE_COUNT && fo_as_text(&pair->key, read->name, sizeof read->name);
}

// False if memory runs out.
static bool read_options(fo_gamepad *gamepad, const msgpack_object *list, control *read) {
    read->first_option = gamepad->options.count;
    size_t count = list && list->type == MSGPACK_OBJECT_ARRAY ? list->via.array.size : 0;
    for (size_t i = 0; i < count; i++) {
        option each;
        if (fo_as_text(&list->via.array.ptr[i], each.name, sizeof each.name) &&
            !FO_PUSH(gamepad->options, each)) {
            return false;
        }
    }
    read->option_count = gamepad->options.count - read->first_option;
    return true;
}

static void read_bounds(fo_gamepad *gamepad, const msgpack_object *game) {
    const msgpack_object *bounds = fo_map_get(fo_map_get(game, "world"), "bounds");
    if (!fo_as_vec(fo_map_get(bounds, "min"), gamepad->dimensions, &gamepad->min) ||
        !fo_as_vec(fo_map_get(bounds, "max"), gamepad->dimensions, &gamepad->max)) {
        gamepad->min = (fo_vec){{-POINTING_REACH, -POINTING_REACH, -POINTING_REACH}};
        gamepad->max = (fo_vec){{POINTING_REACH, POINTING_REACH, POINTING_REACH}};
    }
}

bool fo_gamepad_learn(fo_gamepad *gamepad, const msgpack_object *game) {
    int64_t dimensions;
    gamepad->dimensions = fo_as_integer(fo_map_get(game, "dimensions"), 3, 3, &dimensions) ? 3 : 2;
    gamepad->controls.count = gamepad->options.count = gamepad->signal_count = 0;
    read_bounds(gamepad, game);
    const msgpack_object *inputs = fo_map_get(game, "inputs");
    size_t count = inputs && inputs->type == MSGPACK_OBJECT_MAP ? inputs->via.map.size : 0;
    for (size_t i = 0; i < count; i++) {
        control read;
        if (!read_control(&inputs->via.map.ptr[i], &read)) {
            continue;
        }
        if (!read_options(gamepad, fo_map_get(&inputs->via.map.ptr[i].val, "options"), &read) ||
            !FO_PUSH(gamepad->controls, read)) {
            return false;
        }
        gamepad->signal_count += read.type == SIGNAL;
    }
    return true;
}

void fo_gamepad_free(fo_gamepad *gamepad) {
    FO_FREE(gamepad->controls);
    FO_FREE(gamepad->options);
}

static fo_number draw_within(fo_gamepad *gamepad, fo_number reach) {
    return (fo_number)fo_random_below(&gamepad->random, 2 * (uint64_t)reach + 1) - reach;
}

static void write_point(fo_gamepad *gamepad, fo_writer *out) {
    fo_vec point = {0};
    for (unsigned axis = 0; axis < gamepad->dimensions; axis++) {
        fo_number min = gamepad->min.axis[axis], half = (gamepad->max.axis[axis] - min) / 2;
        point.axis[axis] = min + half + draw_within(gamepad, fo_abs(half));
    }
    fo_write_vec(out, point, gamepad->dimensions);
}

static void write_signal(fo_gamepad *gamepad, const control *signal, fo_writer *out) {
    fo_write_text(fo_key(out, "signal"), signal->name);
    if (signal->option_count) {
        size_t chosen = (size_t)fo_random_below(&gamepad->random, signal->option_count);
        fo_write_text(fo_key(out, "label"),
                      gamepad->options.items[signal->first_option + chosen].name);
    }
    if (signal->aims_at_a_point) {
        write_point(gamepad, fo_key(out, "vector"));
    }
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
    } else if (held->aims_at_a_point) {
        write_point(gamepad, out);
    } else {
        fo_write_vec(out, value, gamepad->dimensions);
    }
}

void fo_gamepad_press(fo_gamepad *gamepad, uint64_t seq, fo_writer *out) {
    uint64_t chosen =
                 fo_random_below(&gamepad->random, FO_MAX(gamepad->signal_count, 1) * SIGNAL_ODDS),
             passed = 0;
    const control *signal = NULL;
    fo_write_map(out);
    fo_write_text(fo_key(out, "type"), "input");
    fo_write_unsigned(fo_key(out, "seq"), seq);
    fo_write_map(fo_key(out, "set"));
    FO_EACH (each, gamepad->controls) {
        if (each->type != SIGNAL) {
            write_held(gamepad, each, fo_key(out, each->name));
        } else if (passed++ == chosen) {
            signal = each;
        }
    }
    fo_write_end(out);
    if (signal) {
        write_signal(gamepad, signal, out);
    }
    fo_write_end(out);
}
