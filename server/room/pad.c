#include "server/room/pad.h"

#include "sim/model/game.h"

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

static bool press(fo_pad *pad, const fo_input *input) {
    if (input->type == FO_SIGNAL) {
        pad->signal_count++;
        return fo_inputs_add(&pad->next, input);
    }
    const fo_input *unseen = find_held(&pad->next, input->name);
    bool is_pressed = unseen && unseen->value.type == FO_BOOL && unseen->value.cell;
    // The press stays for this tick, and the latest word on it goes to the next.
    bool waits = is_pressed && (!input->value.cell || find_held(&pad->releases, input->name));
    return hold(waits ? &pad->releases : &pad->next, input);
}

bool fo_pad_press(fo_pad *pad, const fo_input *inputs, size_t count, fo_error *error) {
    if (count > 0 && inputs[count - 1].type == FO_SIGNAL &&
        pad->signal_count >= FO_MAX_SIGNALS_A_TICK) {
        return fo_fail(error, FO_BAD_INPUT, "a player may send %d signals a tick",
                       FO_MAX_SIGNALS_A_TICK);
    }
    for (size_t i = 0; i < count; i++) {
        if (!press(pad, &inputs[i])) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

bool fo_pad_let_go(fo_pad *pad, const fo_game *game, int64_t player, fo_error *error) {
    for (size_t i = 0; i < game->inputs.count; i++) {
        const fo_input_def *def = &game->inputs.items[i];
        fo_input zero = {FO_SET, .player = player, .name = def->name, .value.type = def->type};
        if (!def->is_signal && !press(pad, &zero)) {
            return fo_fail_memory(error);
        }
    }
    return true;
}

void fo_pad_advance(fo_pad *pad) {
    fo_inputs used = pad->next;
    fo_inputs_clear(&used);
    *pad = (fo_pad){.next = pad->releases, .releases = used};
}

void fo_pad_free(fo_pad *pad) {
    fo_inputs_free(&pad->next);
    fo_inputs_free(&pad->releases);
    pad->signal_count = 0;
}
