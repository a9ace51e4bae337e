// Phase 2: machines step. No entity can see another's step, so each worker takes a share of every
// table and runs its rows in batches that have the same state.
#include "sim/physics/colliders.h"
#include "sim/tick/phases.h"
#include "sim/vm/vm.h"
#include "sim/world/observe.h"
#include "sim/world/players.h"

#include <string.h>

enum { FEW_ROWS = 8 }; // So few are queued one by one.

typedef struct batch {
    uint32_t rows[FO_LANES];
    size_t count;
} batch;

static const fo_state_def *state_at(const fo_worker *worker, uint32_t state) {
    return &worker->machine->machine->states.items[state];
}

static void notify_state(const fo_worker *worker, fo_note note, fo_row entity, uint32_t state) {
    fo_site site = {state_at(worker, state)->where, .machine = worker->machine->machine,
                    .state = state};
    note.kind = worker->store->kind->name;
    fo_notify(worker->world, note, entity, &site);
}

static void run(fo_worker *worker, uint32_t state, const fo_program *program, uint32_t *rows,
                size_t count) {
    if (fo_is_observed(worker->world, FO_NOTE_BATCH)) {
        notify_state(worker, (fo_note){.type = FO_NOTE_BATCH, .count = count}, (fo_row){0}, state);
    }
    fo_run(worker, program, rows, count);
}

static void run_slot(fo_worker *worker, uint32_t state, fo_script_slot slot, uint32_t *rows,
                     size_t count) {
    const fo_program *program = worker->machine->states[state].programs[slot];
    if (program) {
        run(worker, state, program, rows, count);
    }
}

// Queues -----------------------------------------------------------------------------------------

// A row waits in its state's queue until there is a full batch. State 0's is never run, so that
// leaving a row out needs no branch.
static inline void enqueue(fo_worker *worker, uint32_t state, uint32_t row, fo_script_slot slot) {
    uint32_t *queue = worker->queues + (size_t)state * FO_QUEUE_STRIDE,
             size = worker->queue_sizes[state];
    queue[size++] = row;
    worker->queue_sizes[state] = size % FO_LANES;
    if (FO_RARELY(size == FO_LANES)) {
        run_slot(worker, state, slot, queue, FO_LANES);
    }
}

static void flush(fo_worker *worker, uint32_t state, fo_script_slot slot) {
    size_t count = worker->queue_sizes[state];
    if (count) {
        worker->queue_sizes[state] = 0;
        run_slot(worker, state, slot, worker->queues + (size_t)state * FO_QUEUE_STRIDE, count);
    }
}

static uint32_t running_state(const fo_worker *worker, uint32_t index) {
    fo_row row = {worker->store, index};
    uint32_t halted = worker->machine->halted_column;
    bool is_running = !(halted && fo_get(row, halted)) && fo_get(row, FO_PACE);
    return is_running ? (uint32_t)fo_get(row, worker->machine->state_column) : 0;
}

// The same as `enqueue` on each row, but several times as fast. Gives the first row that it leaves.
static uint32_t bucket_rows(fo_worker *worker, uint32_t row, uint32_t end) {
    const fo_machine_plan *plan = worker->machine;
    fo_cell *const *columns = worker->store->columns;
    fo_state_buckets buckets = {.states = columns[plan->state_column],
                                .halted = plan->halted_column ? columns[plan->halted_column] : NULL,
                                .paces = columns[FO_PACE],
                                .state_count = (uint32_t)plan->machine->states.count,
                                .queues = worker->queues,
                                .sizes = worker->queue_sizes};
    while (buckets.state_count <= FO_BUCKET_STATES && row < end) {
        row = worker->world->kernels.sort_by_state(&buckets, row, end);
        for (uint32_t state = 0; state < buckets.state_count; state++) {
            if (buckets.sizes[state] >= FO_BUCKET_FULL) {
                flush(worker, state, FO_SLOT_STEP);
            }
        }
    }
    return row;
}

// Transitions ------------------------------------------------------------------------------------

static void set_all(const fo_worker *worker, const batch *rows, uint32_t column, fo_cell value) {
    fo_cell *cells = worker->store->columns[column];
    for (size_t i = 0; cells && i < rows->count; i++) {
        cells[rows->rows[i]] = value;
    }
}

static uint32_t entered_column(const fo_worker *worker, uint32_t state) {
    return worker->machine->entered_column + state_at(worker, state)->depth - 1;
}

// Enters each state below `outer`, down to `state`.
static void enter(fo_worker *worker, batch *rows, uint32_t outer, uint32_t state) {
    if (state_at(worker, state)->parent != outer) {
        enter(worker, rows, outer, state_at(worker, state)->parent);
    }
    worker->has_entered = true;
    set_all(worker, rows, worker->machine->state_column, state);
    for (size_t i = 0; i < rows->count; i++) {
        fo_row row = {worker->store, rows->rows[i]};
        fo_put(row, entered_column(worker, state), fo_clock_of(worker->world, row));
        if (fo_is_watched(worker->world, FO_NOTE_ENTERED, fo_get(row, FO_ID))) {
            notify_state(worker, (fo_note){.type = FO_NOTE_ENTERED}, row, state);
        }
    }
    run_slot(worker, state, FO_SLOT_ENTER, rows->rows, rows->count);
    run_slot(worker, state, FO_SLOT_TIMERS, rows->rows, rows->count);
}

// The innermost state that a move does not leave.
static uint32_t kept_state(const fo_worker *worker, fo_state_change change) {
    uint32_t kept = change.holder;
    while (!fo_is_inside(worker->machine->machine, change.target, kept)) {
        kept = state_at(worker, kept)->parent;
    }
    return kept;
}

static void change_state(fo_worker *worker, batch *rows, fo_state_change change) {
    const fo_machine_plan *plan = worker->machine;
    uint32_t kept = kept_state(worker, change);
    for (uint32_t state = change.leaf; state != kept; state = state_at(worker, state)->parent) {
        run_slot(worker, state, FO_SLOT_EXIT, rows->rows, rows->count);
        set_all(worker, rows, plan->state_column, state_at(worker, state)->parent);
    }
    const fo_program *action = plan->states[change.holder].transitions[change.transition].action;
    if (action) {
        run(worker, change.holder, action, rows->rows, rows->count);
    }
    // Only now, since `do` sees the state's ticks and vars as they were on leaving.
    for (uint32_t state = change.leaf; state != kept; state = state_at(worker, state)->parent) {
        set_all(worker, rows, entered_column(worker, state), 0);
        FO_EACH (column, plan->states[state].transient) {
            set_all(worker, rows, *column, 0);
        }
    }
    enter(worker, rows, kept, fo_initial_leaf(plan->machine, change.target));
}

// Takes the transitions that a program has chosen, and with `then_tick`, runs the new states'
// `tick`.
static void change_states(fo_worker *worker, bool then_tick) {
    fo_sorter *taking = &worker->taking;
    if (!taking->count) {
        return;
    }
    worker->is_out_of_memory |= !fo_sort(taking);
    for (size_t i = 0; i < taking->count;) {
        uint64_t key = taking->items[i].key;
        batch rows;
        for (rows.count = 0;
             i < taking->count && taking->items[i].key == key && rows.count < FO_LANES; i++) {
            rows.rows[rows.count++] = (uint32_t)taking->items[i].value;
        }
        fo_state_change change = fo_unpack_change(key);
        change_state(worker, &rows, change);
        if (then_tick) {
            uint32_t leaf = fo_initial_leaf(worker->machine->machine, change.target);
            run_slot(worker, leaf, FO_SLOT_TICK, rows.rows, rows.count);
        }
    }
    taking->count = 0;
}

// One step of one machine ------------------------------------------------------------------------

static void start_fresh_rows(fo_worker *worker, uint32_t first, uint32_t end) {
    fo_cell *fresh = worker->store->columns[worker->machine->fresh_column];
    batch rows;
    for (uint32_t row = fo_are_all(fresh + first, end - first, 0) ? end : first; row < end;) {
        for (rows.count = 0; row < end && rows.count < FO_LANES; row++) {
            if (fresh[row] && running_state(worker, row)) {
                fresh[row] = 0;
                rows.rows[rows.count++] = row;
            }
        }
        if (rows.count) {
            enter(worker, &rows, 0, fo_initial_leaf(worker->machine->machine, 0));
        }
    }
}

static fo_row signal_at(const fo_worker *worker, uint32_t index) {
    return (fo_row){&worker->world->stores[FO_SIGNAL_TABLE], index};
}

static void notify_signal(const fo_worker *worker, fo_row row, uint32_t state, fo_row signal) {
    fo_note note = {.type = FO_NOTE_SIGNAL,
                    .text = fo_game_spell(worker->world->game, fo_get(signal, FO_SIGNAL_NAME)),
                    .other = fo_get(signal, FO_SIGNAL_SENDER),
                    .value = {.type = FO_NUMBER, .cell = fo_get(signal, FO_SIGNAL_VALUE)},
                    .vector = fo_get_vec(signal, FO_SIGNAL_VECTOR),
                    .label = fo_game_spell(worker->world->game, fo_get(signal, FO_SIGNAL_LABEL)),
                    .origin = fo_get(signal, FO_SIGNAL_ORIGIN)};
    notify_state(worker, note, row, state);
}

// Each row that is still reading reads the signal at `place` in its queue.
static void read_one_signal(fo_worker *worker, uint32_t place) {
    const fo_machine_plan *plan = worker->machine;
    FO_EACH (each, worker->reading) {
        const fo_signal_range *range = *each;
        fo_row row = {worker->store, range->row}, signal = signal_at(worker, range->first + place);
        uint32_t state = (uint32_t)fo_get(row, plan->state_column);
        fo_put_if_kept(row, FO_SIGNAL_ROW, range->first + place);
        if (fo_is_watched(worker->world, FO_NOTE_SIGNAL, fo_get(row, FO_ID))) {
            notify_signal(worker, row, state, signal);
        }
        // `died` halts a machine, unless the search finds it a transition.
        if (plan->halted_column && fo_get(signal, FO_SIGNAL_NAME) == FO_DIED) {
            fo_put(row, plan->halted_column, 1);
        }
        enqueue(worker, state, range->row, FO_SLOT_SIGNAL);
    }
    FO_EACH (each, worker->reading) {
        const fo_signal_range *range = *each;
        fo_row row = {worker->store, range->row};
        flush(worker, (uint32_t)fo_get(row, plan->state_column), FO_SLOT_SIGNAL);
    }
    for (size_t i = 0; plan->halted_column && i < worker->taking.count; i++) {
        fo_put((fo_row){worker->store, (uint32_t)worker->taking.items[i].value},
               plan->halted_column, 0);
    }
    change_states(worker, false);
}

// Once an entity has called despawn(), its queue ends with the last signal that it has read.
static void close_if_despawned(const fo_worker *worker, fo_signal_range *queue, uint32_t read) {
    if (worker->world->game->rules.despawn_ends_signals && !queue->is_closed &&
        fo_get((fo_row){worker->store, queue->row}, FO_DESPAWNED)) {
        queue->count = read;
        queue->is_closed = true;
    }
}

// All the rows read their first signal together, then their second, and so on.
static void read_signals(fo_worker *worker, fo_signal_range *queues, size_t count) {
    if (!FO_RESERVE(worker->reading, count)) {
        worker->is_out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        worker->reading.items[i] = &queues[i];
    }
    for (uint32_t read = 0; count; read++) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            fo_signal_range *queue = worker->reading.items[i];
            close_if_despawned(worker, queue, read);
            if (read < queue->count && running_state(worker, queue->row)) {
                worker->reading.items[kept++] = queue;
            }
        }
        worker->reading.count = count = kept;
        read_one_signal(worker, read);
    }
}

static void step_rows(fo_worker *worker, uint32_t first, uint32_t end) {
    const fo_machine_plan *plan = worker->machine;
    const fo_cell *states = worker->store->columns[plan->state_column],
                  *paces = worker->store->columns[FO_PACE];
    const fo_cell *halted =
        plan->halted_column ? worker->store->columns[plan->halted_column] : NULL;
    for (uint32_t row = end - first < FEW_ROWS ? first : bucket_rows(worker, first, end); row < end;
         row++) {
        bool is_running = !(halted && halted[row]) && (!paces || paces[row]);
        enqueue(worker, is_running ? (uint32_t)states[row] : 0, row, FO_SLOT_STEP);
    }
    for (uint32_t state = 0; state < plan->machine->states.count; state++) {
        flush(worker, state, FO_SLOT_STEP);
    }
    change_states(worker, true);
}

// A table's share --------------------------------------------------------------------------------

static bool is_finished_dying(const fo_worker *worker, const fo_signal_range *range) {
    fo_row row = {worker->store, range->row};
    bool has_read_died = false;
    for (uint32_t i = 0; i < range->count && !fo_is_alive(row); i++) {
        has_read_died |= fo_get(signal_at(worker, range->first + i), FO_SIGNAL_NAME) == FO_DIED;
    }
    FO_EACH (machine, worker->store->kind->plan->machines) {
        has_read_died = has_read_died && fo_get(row, machine->halted_column);
    }
    return has_read_died && fo_get(row, FO_PACE);
}

static void step_store(fo_worker *worker, fo_store *store) {
    uint32_t first, end;
    fo_worker_rows(worker, store, &first, &end);
    fo_signal_range *range = worker->world->signal_ranges.items;
    size_t first_range = store->first_range, end_range = store->end_range;
    while (first_range < end_range && range[first_range].row < first) {
        first_range++;
    }
    while (first_range < end_range && range[end_range - 1].row >= end) {
        end_range--;
    }
    if (store->columns[FO_DRAWS]) {
        memset(store->columns[FO_DRAWS] + first, 0, (end - first) * sizeof(fo_cell));
    }
    worker->store = store;
    worker->view = FO_AS_TICK_BEGAN;
    FO_EACH (machine, store->kind->plan->machines) {
        worker->machine = machine;
        worker->has_entered = false;
        if (store->may_have_fresh) {
            start_fresh_rows(worker, first, end);
        }
        if (first_range < end_range) {
            read_signals(worker, range + first_range, end_range - first_range);
        }
        step_rows(worker, first, end);
        for (size_t i = first_range; i < end_range; i++) {
            close_if_despawned(worker, &range[i], range[i].count);
        }
    }
    for (size_t i = first_range; i < end_range; i++) {
        if (is_finished_dying(worker, &range[i])) {
            fo_put((fo_row){store, range[i].row}, FO_DESPAWNED, 1);
        }
    }
}

static void step_share(fo_worker *worker) {
    FO_EACH_KIND_IN_USE (store, worker->world) {
        step_store(worker, store);
    }
}

void fo_freeze_view(fo_world *world) {
    fo_expire_groups(world, FO_AS_TICK_BEGAN);
    fo_update_colliders(world);
    fo_keep_all_vars(world);
    FO_EACH_KIND_IN_USE (store, world) {
        FO_EACH (column, store->kind->plan->copied) {
            memcpy(store->columns[store->schema->columns.items[*column].before],
                   store->columns[*column], store->count * sizeof(fo_cell));
        }
        fo_want_groups(world, FO_AS_TICK_BEGAN, &store->kind->plan->needs);
    }
    fo_gather_groups(world, FO_AS_TICK_BEGAN);
}

void fo_step_machines(fo_world *world) {
    fo_advance_clocks(world);
    fo_deliver_signals(world);
    fo_freeze_view(world);
    fo_run_on_workers(world, step_share);
    FO_EACH_KIND_IN_USE (store, world) {
        store->may_have_fresh = store->columns[FO_PACE] != NULL; // A frozen row stays fresh.
    }
    fo_drop_read_signals(world);
}
