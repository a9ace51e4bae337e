#include "tools/play/idle_inputs.h"

#include "proto/idle_edit.h"
#include "proto/inputs.h"
#include "tools/cli/output.h"

#include <string.h>

enum { MOST_PRINTED = 10 };

static void warn(fo_idle_inputs *idle, const fo_world *world, const fo_input *input,
                 const char *reason) {
    if (idle->count++ < MOST_PRINTED) {
        fo_buffer line = {0};
        fo_writer writer = fo_json_writer(&line);
        fo_write_input(&writer, input, fo_game_dimensions(fo_world_game(world)));
        FO_WARN("%.120s does nothing: %s", fo_text_to_print(&line), reason);
        fo_buffer_free(&line);
    }
}

// It looks back only a little way, so that a tick with very many edits takes linear time.
static bool follows_like_edit(const fo_input *first, const fo_input *edit) {
    for (const fo_input *earlier = edit - FO_MIN(edit - first, 64); earlier < edit; earlier++) {
        if (earlier->type == FO_EDIT && earlier->entity == edit->entity &&
            strcmp(earlier->name, edit->name) == 0) {
            return true;
        }
    }
    return false;
}

void fo_check_inputs_before(fo_idle_inputs *idle, const fo_world *world, const fo_input *inputs,
                            size_t count) {
    bool may_have_grown = false;
    for (size_t i = 0; i < count; i++) {
        const fo_input *input = &inputs[i];
        may_have_grown |= input->type == FO_JOIN || input->type == FO_SPAWN;
        if (input->type != FO_EDIT && input->type != FO_SEND) {
            continue;
        }
        fo_error refusal;
        if (!fo_world_check_input(world, input, &refusal)) {
            if (!may_have_grown || !FO_PUSH(idle->unsure, input)) {
                warn(idle, world, input, refusal.message);
            }
        } else if (input->type == FO_EDIT && fo_edit_changes_nothing(world, input) &&
                   !follows_like_edit(inputs, input)) {
            warn(idle, world, input, "the field has that value already");
        }
    }
}

void fo_check_inputs_after(fo_idle_inputs *idle, const fo_world *world) {
    FO_EACH (input, idle->unsure) {
        fo_error refusal;
        if (!fo_world_check_input(world, *input, &refusal)) {
            warn(idle, world, *input, refusal.message);
        }
    }
    idle->unsure.count = 0;
}

void fo_idle_inputs_end(fo_idle_inputs *idle) {
    if (idle->count > MOST_PRINTED) {
        FO_WARN("%zu more inputs do nothing", idle->count - MOST_PRINTED);
    }
    FO_FREE(idle->unsure);
}
