// The operations that change the entity itself, or queue something for a later phase.
#include "sim/vm/vm.h"

#include "foliot/number.h"
#include "sim/world/limits.h"
#include "sim/world/observe.h"
#include "sim/world/random.h"

enum { RUN = 8 };

// Sets or adds to a column's cells. Where a run of lanes is all in the mask, it does every load
// before any store: a CPU that will not guess whether they overlap then waits once, not eight
// times.
static inline void scatter(const fo_worker *worker, const fo_instruction *step, fo_cell *column,
                           fo_lanes values, bool is_adding) {
    const fo_cell *mask = worker->frame.cells + step->mask;
    const uint32_t *rows = worker->rows;
    FO_ASSERT(column);
    for (size_t first = 0, lanes = worker->frame.lanes; first < lanes; first += RUN) {
        unsigned bits = (uint8_t)((uint64_t)mask[first / 64] >> (first % 64));
        if (bits == UINT8_MAX) {
            uint32_t at[RUN];
            fo_cell cells[RUN];
            const fo_cell *low = values.cells + (first & values.spread);
            const fo_cell *high = low + (FO_LANE_GROUP & values.spread);
            uint64_t sizes = 0;
#pragma GCC unroll 8
            for (size_t i = 0; i < RUN; i++) {
                at[i] = rows[first + i];
                cells[i] = (i < FO_LANE_GROUP ? low : high)[i % FO_LANE_GROUP];
                cells[i] += is_adding ? column[at[i]] : 0;
                sizes |= is_adding ? (uint64_t)cells[i] + (UINT64_C(1) << 46) : 0;
            }
            if (sizes >> 47 == 0) { // No sum is near saturating.
#pragma GCC unroll 8
                for (size_t i = 0; i < RUN; i++) {
                    column[at[i]] = cells[i];
                }
                continue;
            }
        }
        for (; bits; bits &= bits - 1) {
            size_t lane = first + (size_t)__builtin_ctz(bits);
            fo_cell *cell = &column[rows[lane]];
            *cell = is_adding ? fo_add(*cell, fo_lane(values, lane)) : fo_lane(values, lane);
        }
    }
}

void fo_op_random(fo_worker *worker, const fo_instruction *step) {
    fo_lanes low = fo_in(&worker->frame, step, 0), high = fo_in(&worker->frame, step, 1);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_draw_random(worker->world, fo_self(worker, lane), fo_lane(low, lane),
                                   fo_lane(high, lane));
    }
}

void fo_op_store(fo_worker *worker, const fo_instruction *step) {
    scatter(worker, step, worker->store->columns[step->index], fo_in(&worker->frame, step, 0),
            false);
}

void fo_op_accelerate(fo_worker *worker, const fo_instruction *step) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        fo_lanes values = fo_in(&worker->frame, step, axis);
        if (values.spread || values.cells[0]) {
            scatter(worker, step, worker->store->columns[FO_ACCELERATION + axis], values, true);
        }
    }
}

void fo_op_play(fo_worker *worker, const fo_instruction *step) {
    fo_lanes names = fo_in(&worker->frame, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane);
        const fo_animation *animation =
            fo_animation_named(worker->world->game, fo_lane(names, lane));
        if (!animation || fo_get(self, FO_ANIMATION) != animation->symbol ||
            fo_is_finished(animation, fo_get(self, FO_PLAYED))) {
            fo_put(self, FO_ANIMATION, animation ? animation->symbol : 0);
            fo_put(self, FO_PLAYED, 0);
            fo_put(self, FO_FRAME, 0);
        }
    }
}

void fo_op_effect(fo_worker *worker, const fo_instruction *step) {
    const fo_frame *frame = &worker->frame;
    fo_vec_lanes vectors = fo_in_vec(frame, step, 0);
    fo_lanes targets = fo_in(frame, step, 3), values = fo_in(frame, step, 4);
    fo_lanes extras = fo_in(frame, step, 5), labels = fo_in(frame, step, 6);
    const fo_cell *ids = worker->store->columns[FO_ID];
    FO_EACH_LANE (lane, worker, step) {
        // Past the limit nothing will land, so the count goes on only to find what cost the most.
        bool is_within_limit = step->index ? worker->load <= worker->world->game->limits.effects
                                           : fo_charge(worker, step->site->cost_source);
        fo_effect effect = {.site = step->site,
                            .actor = ids[worker->rows[lane]],
                            .target = fo_lane(targets, lane),
                            .value = fo_lane(values, lane),
                            .extra = fo_lane(extras, lane),
                            .label = fo_lane(labels, lane),
                            .vector = fo_vec_lane(vectors, lane)};
        if (is_within_limit && !FO_PUSH(worker->effects, effect)) {
            worker->is_out_of_memory = true;
        }
    }
}

static const fo_transition *transition_at(const fo_site *site) {
    return &site->machine->states.items[site->state].transitions.items[site->transition];
}

static void use_signal(const fo_worker *worker, fo_row self) {
    worker->world->stores[FO_SIGNAL_TABLE].columns[FO_SIGNAL_USED][fo_get(self, FO_SIGNAL_ROW)] = 1;
}

static void notify_taken(const fo_worker *worker, fo_row self, const fo_site *site,
                         uint32_t target) {
    if (fo_is_watched(worker->world, FO_NOTE_TAKEN, fo_get(self, FO_ID))) {
        const char *path = target ? site->machine->states.items[target].path : NULL;
        fo_notify(worker->world, (fo_note){.type = FO_NOTE_TAKEN, .target = path}, self, site);
    }
}

// Draws by weight, leaving out the last choice if the transition never repeats.
static uint32_t choose_target(const fo_worker *worker, fo_row self, const fo_transition *transition,
                              uint32_t chosen_column) {
    const fo_choice *choices = transition->choices.items;
    size_t count = transition->choices.count, choice = 0;
    if (count == 1) {
        return choices[0].state;
    }
    size_t last = chosen_column ? (size_t)fo_get(self, chosen_column) : 0;
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += i + 1 == last ? 0 : choices[i].weight;
    }
    for (int64_t left = fo_draw_random(worker->world, self, 0, total);; choice++) {
        left -= choice + 1 == last ? 0 : choices[choice].weight;
        if (left < 0) {
            break;
        }
    }
    if (chosen_column) {
        fo_put(self, chosen_column, (fo_cell)choice + 1);
    }
    return choices[choice].state;
}

void fo_op_take(fo_worker *worker, const fo_instruction *step) {
    const fo_site *site = step->site;
    const fo_transition *transition = transition_at(site);
    const fo_transition_plan *plan =
        &worker->machine->states[site->state].transitions[site->transition];
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane);
        fo_state_change change = {.leaf = (uint32_t)fo_get(self, worker->machine->state_column),
                                  .holder = site->state,
                                  .transition = site->transition,
                                  .target =
                                      choose_target(worker, self, transition, plan->chosen_column)};
        if (plan->taken_column) {
            fo_put(self, plan->taken_column, 1);
        }
        if (transition->signal) {
            use_signal(worker, self);
        }
        if (!FO_PUSH(worker->taking, (fo_sort_item){fo_pack_change(change), self.index})) {
            worker->is_out_of_memory = true;
        }
        notify_taken(worker, self, site, change.target);
    }
}

void fo_op_handle_signal(fo_worker *worker, const fo_instruction *step) {
    FO_EACH_LANE (lane, worker, step) {
        use_signal(worker, fo_self(worker, lane));
        notify_taken(worker, fo_self(worker, lane), step->site, 0);
    }
}

void fo_op_report(fo_worker *worker, const fo_instruction *step) {
    const fo_world *world = worker->world;
    fo_vec_lanes values = fo_in_vec(&worker->frame, step, 0);
    if (!fo_is_observed(world, (fo_note_type)step->index)) {
        return;
    }
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane);
        if (!self.store || fo_is_watched(world, (fo_note_type)step->index, fo_get(self, FO_ID))) {
            fo_value value = {.type = step->site->type, .vec = fo_vec_lane(values, lane)};
            fo_notify(world,
                      (fo_note){.type = (fo_note_type)step->index,
                                .value = value,
                                .subject = step->site->detail},
                      self, step->site);
        }
    }
}

void fo_op_answer(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes values = fo_in_vec(&worker->frame, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        worker->answers[lane] = fo_vec_lane(values, lane);
    }
}
