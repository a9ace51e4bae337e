// Which states can ever be active, supposing that every condition can hold.
#include "sim/load/loader.h"

typedef struct search {
    const fo_state_def *states;
    bool *is_reached;
    uint32_t *waiting; // Reached, but with transitions not yet followed.
    size_t waiting_count;
} search;

static void enter(search *s, uint32_t state) {
    while (s->states[state].initial) {
        state = s->states[state].initial;
    }
    for (; state && !s->is_reached[state]; state = s->states[state].parent) {
        s->is_reached[state] = true;
        s->waiting[s->waiting_count++] = state;
    }
}

void fo_warn_of_unreachable_states(fo_loader *loader, const fo_machine *machine) {
    size_t count = machine->states.count;
    search s = {machine->states.items};
    s.is_reached = FO_NEW(&loader->reader->scratch, bool, count);
    s.waiting = FO_NEW(&loader->reader->scratch, uint32_t, count);
    s.is_reached[0] = true;
    enter(&s, 0);
    while (s.waiting_count) {
        const fo_state_def *state = &s.states[s.waiting[--s.waiting_count]];
        FO_EACH (transition, state->transitions) {
            FO_EACH (choice, transition->choices) {
                enter(&s, choice->state);
            }
        }
    }
    for (size_t i = 1; i < count; i++) {
        if (!s.is_reached[i] && s.is_reached[s.states[i].parent]) {
            fo_report_warning(loader->reader->report, s.states[i].where,
                              "the state \"%s\" is unreachable: nothing that can run leads to it",
                              s.states[i].name);
        }
    }
}
