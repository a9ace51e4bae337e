// Phase 2: machines step. No entity can see another's step, so each worker takes a share of every
// table and runs its rows in batches that have the same state.
#include "sim/vm/vm.h"

#include <string.h>

typedef struct batch {
    uint32_t rows[FO_LANES];
    size_t count;
} batch;

static const fo_state_def *state_at(const fo_worker *worker, uint32_t state) {
    return &worker->machine->machine->states.items[state];
}

static void tell_of_state(const fo_worker *worker, fo_note note, fo_row entity, uint32_t state) {
    fo_site site = {state_at(worker, state)->where, .machine = worker->machine->machine,
                    .state = state};
    note.kind = worker->store->kind->name;
    fo_tell(worker->world, note, entity, &site);
}

static void run(fo_worker *worker, uint32_t state, const fo_program *program, uint32_t *rows,
                size_t count) {
    if (worker->world->observer.note) {
        tell_of_state(worker, (fo_note){.type = FO_NOTE_BATCH, .count = count}, (fo_row){0}, state);
    }
    fo_run(worker, program, rows, count);
}

static void do_duty(fo_worker *worker, uint32_t state, fo_duty duty, uint32_t *rows, size_t count) {
    const fo_program *program = worker->machine->states[state].programs[duty];
    if (program) {
        run(worker, state, program, rows, count);
    }
}

// Queues -----------------------------------------------------------------------------------------

// A row waits in its state's queue until there is a full batch. State 0's is never run, so that
// leaving a row out needs no branch.
static inline void enqueue(fo_worker *worker, uint32_t state, uint32_t row, fo_duty duty) {
    uint32_t *queue = worker->queues + (size_t)state * FO_QUEUE_STRIDE,
             size = worker->queue_sizes[state];
    queue[size++] = row;
    worker->queue_sizes[state] = size % FO_LANES;
    if (FO_RARELY(size == FO_LANES)) {
        do_duty(worker, state, duty, queue, FO_LANES);
    }
}

static void flush(fo_worker *worker, uint32_t state, fo_duty duty) {
    size_t count = worker->queue_sizes[state];
    if (count) {
        worker->queue_sizes[state] = 0;
        do_duty(worker, state, duty, worker->queues + (size_t)state * FO_QUEUE_STRIDE, count);
    }
}

static uint32_t running_state(const fo_worker *worker, uint32_t index) {
    fo_row row = {worker->store, index};
    uint32_t halted = worker->machine->halted_column;
    bool is_running = !(halted && fo_get(row, halted)) && fo_get(row, FO_PACE);
    return is_running ? (uint32_t)fo_get(row, worker->machine->state_column) : 0;
}

// The same as `enqueue` on each row, but several times as fast. Gives the first row that it leaves.
static uint32_t deal_rows(fo_worker *worker, uint32_t row, uint32_t end) {
    const fo_machine_plan *plan = worker->machine;
    fo_cell *const *columns = worker->store->columns;
    fo_deal deal = {.states = columns[plan->state_column],
                    .halted = plan->halted_column ? columns[plan->halted_column] : NULL,
                    .paces = columns[FO_PACE],
                    .state_count = (uint32_t)plan->machine->states.count,
                    .queues = worker->queues,
                    .sizes = worker->queue_sizes};
    while (deal.state_count <= FO_DEAL_STATES && end - row >= FO_DEAL_ROWS) {
        row = worker->world->kernels.deal(&deal, row, end);
        for (uint32_t state = 0; state < deal.state_count; state++) {
            if (deal.sizes[state] >= FO_DEAL_FULL) {
                flush(worker, state, FO_DO_STEP);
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
        if (fo_is_watched(worker->world, fo_get(row, FO_ID))) {
            tell_of_state(worker, (fo_note){.type = FO_NOTE_ENTERED}, row, state);
        }
    }
    do_duty(worker, state, FO_DO_ENTER, rows->rows, rows->count);
    do_duty(worker, state, FO_DO_ARM, rows->rows, rows->count);
}

// The innermost state that a move does not leave.
static uint32_t kept_state(const fo_worker *worker, fo_move move) {
    uint32_t kept = move.holder;
    while (!fo_is_inside(worker->machine->machine, move.target, kept)) {
        kept = state_at(worker, kept)->parent;
    }
    return kept;
}

static void make_move(fo_worker *worker, batch *rows, fo_move move) {
    const fo_machine_plan *plan = worker->machine;
    uint32_t kept = kept_state(worker, move);
    for (uint32_t state = move.leaf; state != kept; state = state_at(worker, state)->parent) {
        do_duty(worker, state, FO_DO_EXIT, rows->rows, rows->count);
        set_all(worker, rows, plan->state_column, state_at(worker, state)->parent);
    }
    const fo_program *action = plan->states[move.holder].transitions[move.transition].action;
    if (action) {
        run(worker, move.holder, action, rows->rows, rows->count);
    }
    // Only now, since `do` sees the state's ticks and vars as they were on leaving.
    for (uint32_t state = move.leaf; state != kept; state = state_at(worker, state)->parent) {
        set_all(worker, rows, entered_column(worker, state), 0);
        FO_EACH (column, plan->states[state].transient) {
            set_all(worker, rows, *column, 0);
        }
    }
    enter(worker, rows, kept, fo_initial_leaf(plan->machine, move.target));
}

// Makes the moves that a search has noted, and with `then_tick`, runs the new states' `tick`.
static void make_moves(fo_worker *worker, bool then_tick) {
    fo_sorter *taking = &worker->taking;
    worker->is_out_of_memory |= !fo_sort(taking);
    for (size_t i = 0; i < taking->count;) {
        uint64_t key = taking->items[i].key;
        batch rows;
        for (rows.count = 0;
             i < taking->count && taking->items[i].key == key && rows.count < FO_LANES; i++) {
            rows.rows[rows.count++] = (uint32_t)taking->items[i].value;
        }
        fo_move move = fo_unpack_move(key);
        make_move(worker, &rows, move);
        if (then_tick) {
            uint32_t leaf = fo_initial_leaf(worker->machine->machine, move.target);
            do_duty(worker, leaf, FO_DO_TICK, rows.rows, rows.count);
        }
    }
    taking->count = 0;
}

// One step of one machine ------------------------------------------------------------------------

static void start_fresh_rows(fo_worker *worker, uint32_t first, uint32_t end) {
    fo_cell *fresh = worker->store->columns[worker->machine->fresh_column];
    batch rows;
    for (uint32_t row = first; row < end;) {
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

static void tell_of_signal(const fo_worker *worker, fo_row row, uint32_t state, fo_row signal) {
    fo_note note = {.type = FO_NOTE_SIGNAL,
                    .text = fo_game_spell(worker->world->game, fo_get(signal, FO_SIGNAL_NAME)),
                    .other = fo_get(signal, FO_SIGNAL_SENDER),
                    .value = {.type = FO_NUMBER, .cell = fo_get(signal, FO_SIGNAL_VALUE)},
                    .vector = fo_get_vec(signal, FO_SIGNAL_VECTOR)};
    tell_of_state(worker, note, row, state);
}

// Every row that has mail left reads its oldest signal.
static void read_one_signal(fo_worker *worker) {
    const fo_machine_plan *plan = worker->machine;
    FO_EACH (mail, worker->reading) {
        fo_row row = {worker->store, mail->row}, signal = signal_at(worker, mail->first);
        uint32_t state = (uint32_t)fo_get(row, plan->state_column);
        fo_put(row, FO_HEARING, mail->first);
        if (fo_is_watched(worker->world, fo_get(row, FO_ID))) {
            tell_of_signal(worker, row, state, signal);
        }
        // `died` halts a machine, unless the search finds it a transition.
        if (plan->halted_column && fo_get(signal, FO_SIGNAL_NAME) == FO_DIED) {
            fo_put(row, plan->halted_column, 1);
        }
        enqueue(worker, state, mail->row, FO_DO_HEAR);
    }
    FO_EACH (mail, worker->reading) {
        fo_row row = {worker->store, mail->row};
        flush(worker, (uint32_t)fo_get(row, plan->state_column), FO_DO_HEAR);
    }
    for (size_t i = 0; plan->halted_column && i < worker->taking.count; i++) {
        fo_put((fo_row){worker->store, (uint32_t)worker->taking.items[i].value},
               plan->halted_column, 0);
    }
    make_moves(worker, false);
}

static void read_signals(fo_worker *worker, const fo_mail *all, size_t count) {
    if (!FO_RESERVE(worker->reading, count)) {
        worker->is_out_of_memory = true;
        return;
    }
    for (const fo_mail *from = all; count; from = worker->reading.items) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            fo_mail mail = from[i];
            if (from != all) {
                mail.first++;
                mail.count--;
            }
            if (mail.count && running_state(worker, mail.row)) {
                worker->reading.items[kept++] = mail;
            }
        }
        worker->reading.count = count = kept;
        read_one_signal(worker);
    }
}

static void step_rows(fo_worker *worker, uint32_t first, uint32_t end) {
    const fo_machine_plan *plan = worker->machine;
    for (uint32_t row = deal_rows(worker, first, end); row < end; row++) {
        enqueue(worker, running_state(worker, row), row, FO_DO_STEP);
    }
    for (uint32_t state = 0; state < plan->machine->states.count; state++) {
        flush(worker, state, FO_DO_STEP);
    }
    make_moves(worker, true);
}

// A table's share --------------------------------------------------------------------------------

static bool is_finished_dying(const fo_worker *worker, const fo_mail *mail) {
    fo_row row = {worker->store, mail->row};
    bool has_read_died = false;
    for (uint32_t i = 0; i < mail->count && !fo_is_alive(row); i++) {
        has_read_died |= fo_get(signal_at(worker, mail->first + i), FO_SIGNAL_NAME) == FO_DIED;
    }
    FO_EACH (machine, worker->store->kind->plan->machines) {
        has_read_died = has_read_died && fo_get(row, machine->halted_column);
    }
    return has_read_died && fo_get(row, FO_PACE);
}

static void step_store(fo_worker *worker, fo_store *store) {
    uint32_t first, end;
    fo_share_of(worker, store, &first, &end);
    const fo_mail *mail = worker->world->mail.items;
    size_t first_mail = store->first_mail, end_mail = store->end_mail;
    while (first_mail < end_mail && mail[first_mail].row < first) {
        first_mail++;
    }
    while (first_mail < end_mail && mail[end_mail - 1].row >= end) {
        end_mail--;
    }
    if (store->columns[FO_DRAWS]) {
        memset(store->columns[FO_DRAWS] + first, 0, (end - first) * sizeof(fo_cell));
    }
    worker->store = store;
    FO_EACH (machine, store->kind->plan->machines) {
        worker->machine = machine;
        worker->has_entered = false;
        if (store->may_have_fresh) {
            start_fresh_rows(worker, first, end);
        }
        if (first_mail < end_mail) {
            read_signals(worker, mail + first_mail, end_mail - first_mail);
        }
        step_rows(worker, first, end);
    }
    for (size_t i = first_mail; i < end_mail; i++) {
        if (is_finished_dying(worker, &mail[i])) {
            fo_put((fo_row){store, mail[i].row}, FO_DOOMED, 1);
        }
    }
}

static void step_share(fo_worker *worker) {
    FO_EACH_KIND (store, worker->world) {
        if (store->count) {
            step_store(worker, store);
        }
    }
}

void fo_freeze_view(fo_world *world) {
    fo_expire_rosters(world);
    FO_EACH_KIND (store, world) {
        if (store->count) {
            fo_meet_needs(world, &store->kind->plan->needs, FO_BY_SPACE);
            FO_EACH (column, store->kind->plan->copied) {
                memcpy(store->columns[store->schema->columns.items[*column].before],
                       store->columns[*column], store->count * sizeof(fo_cell));
            }
        }
    }
}

void fo_step_machines(fo_world *world) {
    fo_advance_clocks(world);
    fo_deliver_signals(world);
    fo_freeze_view(world);
    fo_share_out(world, step_share);
    FO_EACH_KIND (store, world) {
        store->may_have_fresh = store->columns[FO_PACE] != NULL; // A frozen row stays fresh.
    }
    fo_drop_read_signals(world);
}
