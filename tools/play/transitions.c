#include "tools/play/transitions.h"

#include "sim/state/writer.h"
#include "tools/cli/output.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>

static void take_note(void *context, const fo_note *note) {
    fo_transitions *transitions = context;
    if (note->type == FO_NOTE_TAKEN && note->target) {
        fo_sort_item place = {(uint64_t)note->entity, transitions->notes.count};
        transitions->failed |=
            !FO_PUSH(transitions->notes, *note) || !FO_PUSH(transitions->order, place);
    }
}

fo_observer fo_watch_transitions(fo_transitions *transitions, fo_id only) {
    return (fo_observer){take_note, transitions, only ? only : FO_EVERYONE};
}

static void write_transition(fo_buffer *line, const fo_note *note, int64_t tick) {
    fo_writer writer = fo_json_writer(line);
    fo_write_map(&writer);
    fo_write_integer(fo_key(&writer, "tick"), tick);
    fo_write_integer(fo_key(&writer, "entity"), note->entity);
    fo_write_text(fo_key(&writer, "kind"), note->kind);
    fo_write_text(fo_key(&writer, "machine"), note->machine);
    fo_write_text(fo_key(&writer, "from"), note->state);
    fo_write_text(fo_key(&writer, "to"), note->target);
    fo_write_text(fo_key(&writer, "file"), note->file);
    fo_write_integer(fo_key(&writer, "line"), note->line);
    fo_write_end(&writer);
}

static void print_transition(const fo_note *note, int64_t tick, unsigned tick_rate) {
    fo_print(stdout, "%8" PRId64 "  %-11s %s %" PRId64 "  %s: %s -> ", tick,
             fo_time_label(tick, tick_rate).text, note->kind, note->entity, note->machine,
             note->state);
    fo_paint(stdout, FO_BOLD, "%s", note->target);
    fo_paint(stdout, FO_DIM, "  %s:%" PRIu32 "\n", note->file, note->line);
}

bool fo_print_transitions(fo_transitions *transitions, const fo_world *world, bool as_json,
                          fo_error *error) {
    bool ok = (!transitions->failed && fo_sort(&transitions->order)) || fo_fail_memory(error);
    fo_buffer line = {0};
    for (size_t i = 0; ok && i < transitions->order.count; i++) {
        const fo_note *note = &transitions->notes.items[transitions->order.items[i].value];
        if (as_json) {
            write_transition(&line, note, fo_world_tick(world));
            ok = fo_print_line(&line, error);
        } else {
            print_transition(note, fo_world_tick(world), fo_game_tick_rate(fo_world_game(world)));
        }
    }
    transitions->notes.count = transitions->order.count = 0;
    fo_buffer_free(&line);
    return ok;
}

void fo_transitions_free(fo_transitions *transitions) {
    FO_FREE(transitions->notes);
    fo_sorter_free(&transitions->order);
}
