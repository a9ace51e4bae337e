#include "server/room/input_buffer.h"

#include "proto/idle_edit.h"
#include "sim/model/game.h"
#include "sim/number/vec.h"

#include <stdio.h>
#include <string.h>

static fo_input *find_held(fo_inputs *inputs, const char *name) {
    FO_EACH (input, *inputs) {
        if (input->type == FO_SET && strcmp(input->name, name) == 0) {
            return input;
        }
    }
    return NULL;
}

static bool hold(fo_inputs *inputs, const fo_input *input) {
    fo_input *earlier = find_held(inputs, input->name);
    if (earlier) {
        earlier->value = input->value;
    }
    return earlier || fo_inputs_add(inputs, input);
}

static bool press(fo_input_buffer *buffer, const fo_input *input) {
    if (input->type == FO_SIGNAL) {
        buffer->signal_count++;
        return fo_inputs_add(&buffer->next, input);
    }
    const fo_input *unseen = find_held(&buffer->next, input->name);
    bool is_pressed = unseen && unseen->value.type == FO_BOOL && unseen->value.cell;
    // A press that no tick has seen stays for the next tick, and its release waits a tick.
    bool waits = is_pressed && (!input->value.cell || find_held(&buffer->releases, input->name));
    return hold(waits ? &buffer->releases : &buffer->next, input) && hold(&buffer->latest, input);
}

bool fo_input_buffer_press(fo_input_buffer *buffer, const fo_input *inputs, size_t count,
                           fo_error *error) {
    if (count > 0 && inputs[count - 1].type == FO_SIGNAL &&
        buffer->signal_count >= FO_MAX_SIGNALS_A_TICK) {
        return fo_fail(error, FO_BAD_INPUT, "a player may send %d signals a tick",
                       FO_MAX_SIGNALS_A_TICK);
    }
    for (size_t i = 0; i < count; i++) {
        if (!press(buffer, &inputs[i])) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

static fo_input released(const fo_input_def *def) {
    return (fo_input){.type = FO_SET, .name = def->name, .value.type = def->type};
}

void fo_input_buffer_release_all(fo_input_buffer *buffer, const fo_game *game) {
    FO_EACH (def, game->inputs) {
        fo_input zero = released(def);
        (void)(def->is_signal || press(buffer, &zero));
    }
}

void fo_input_buffer_correct(fo_input_buffer *buffer, const fo_world *world, int64_t player) {
    fo_id entity = fo_world_player_entity(world, player);
    FO_EACH (def, fo_world_game(world)->inputs) {
        char path[256];
        (void)snprintf(path, sizeof path, "input.%s", def->name);
        fo_input zero = released(def);
        fo_value held;
        if (entity == FO_NONE || def->is_signal || !fo_world_get(world, entity, path, &held) ||
            fo_is_same_value(held, zero.value) || find_held(&buffer->next, def->name)) {
            continue;
        }
        const fo_input *latest = find_held(&buffer->latest, def->name);
        latest = latest && latest->value.type == def->type ? latest : &zero;
        (void)(fo_is_same_value(held, latest->value) || hold(&buffer->next, latest));
    }
}

void fo_input_buffer_advance(fo_input_buffer *buffer) {
    fo_inputs used = buffer->next;
    fo_inputs_clear(&used);
    buffer->next = buffer->releases;
    buffer->releases = used;
    buffer->signal_count = 0;
}

void fo_input_buffer_free(fo_input_buffer *buffer) {
    fo_inputs_free(&buffer->next);
    fo_inputs_free(&buffer->releases);
    fo_inputs_free(&buffer->latest);
    buffer->signal_count = 0;
}
