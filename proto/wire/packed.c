#include "proto/wire/packed.h"

#include "proto/wire/bits.h"
#include "proto/wire/layout.h"

#include <string.h>

// These keep every product within the 53 bits that a float64 client has.
enum { MAX_ELAPSED = 1024 };
#define MAX_SPEED (INT64_C(1) << 31)

typedef FO_LIST(int64_t) cells;

// One axis of velocity or position as clients hold it: each row's value in steps, and the memory
// that its prediction uses.
typedef struct track {
    cells rounded, memory;
} track;

typedef struct motion {
    track velocity[3], position[3];
} motion;

struct fo_packer {
    fo_number step;
    int64_t tick_rate;
    unsigned dimensions;
    cells corrections, spare; // One for each row of the table in hand.
    size_t table_count;
    motion motions[];
};

// The work of packing one table of one frame.
typedef struct job {
    fo_packer *packer;
    fo_bits *bits;
    const fo_table *table;
    const fo_table *before; // NULL in a full frame.
    const fo_scene_table *extra;
    int64_t elapsed;
} job;

fo_packer *fo_packer_create(const fo_scene *scene) {
    fo_number step = fo_packed_step(scene->game);
    fo_packer *packer =
        step ? calloc(1, sizeof *packer + scene->state.table_count * sizeof(motion)) : NULL;
    if (packer) {
        packer->step = step;
        packer->tick_rate = scene->game->tick_rate;
        packer->dimensions = scene->game->dimensions;
        packer->table_count = scene->state.table_count;
    }
    return packer;
}

static void free_track(track *axis) {
    FO_FREE(axis->rounded);
    FO_FREE(axis->memory);
}

void fo_packer_destroy(fo_packer *packer) {
    if (!packer) {
        return;
    }
    for (size_t i = 0; i < packer->table_count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            free_track(&packer->motions[i].velocity[axis]);
            free_track(&packer->motions[i].position[axis]);
        }
    }
    FO_FREE(packer->corrections);
    FO_FREE(packer->spare);
    free(packer);
}

size_t fo_packer_size(const fo_packer *packer) {
    if (!packer) {
        return 0;
    }
    size_t count = packer->corrections.capacity + packer->spare.capacity;
    for (size_t i = 0; i < packer->table_count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const track *velocity = &packer->motions[i].velocity[axis];
            const track *position = &packer->motions[i].position[axis];
            count += velocity->rounded.capacity + velocity->memory.capacity +
                     position->rounded.capacity + position->memory.capacity;
        }
    }
    return count * sizeof(int64_t) + packer->table_count * sizeof(motion);
}

static int64_t floor_divide(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

static int64_t round_to(fo_number value, fo_number step) {
    // The default is spelt out, so that the compiler shifts where it would have divided.
    return step == FO_ONE / 16 ? floor_divide(value + FO_ONE / 32, FO_ONE / 16)
                               : floor_divide(value + step / 2, step);
}

static bool is_new(const job *work, size_t row) {
    return !work->before || work->extra->old_rows.items[row] == FO_NO_INDEX;
}

static void write_places(const job *work) {
    size_t rows = work->table->row_count, removed = work->before ? work->extra->removed.count : 0;
    size_t added = work->before ? rows + removed - work->before->row_count : rows;
    fo_bits_count(work->bits, removed);
    for (size_t i = 0, next = 0; i < removed; i++) {
        fo_bits_count(work->bits, work->extra->removed.items[i] - next);
        next = work->extra->removed.items[i] + 1;
    }
    fo_bits_count(work->bits, added);
    for (size_t row = 0, next = 0; added && row < rows; row++) {
        if (is_new(work, row)) {
            fo_bits_count(work->bits, row - next);
            next = row + 1;
        }
    }
}

// A text's cells are sent as two halves, each of which a float64 can hold.
typedef enum part { WHOLE_CELL, LOW_HALF, HIGH_HALF } part;

static int64_t part_of(fo_cell cell, part which) {
    uint64_t bits = (uint64_t)cell;
    return which == WHOLE_CELL ? cell
                               : (int64_t)(which == LOW_HALF ? bits & UINT32_MAX : bits >> 32);
}

static void write_exact(const job *work, size_t column, part which) {
    size_t rows = work->table->row_count;
    const fo_cell *now = work->table->columns[column];
    const fo_cell *old = work->before ? work->before->columns[column] : NULL;
    if (old && work->extra->has_same_rows && memcmp(now, old, rows * sizeof *now) == 0) {
        fo_bits_count(work->bits, 0);
        return;
    }
    int64_t *corrections = work->packer->corrections.items;
    for (size_t row = 0; row < rows; row++) {
        fo_cell held = !old || is_new(work, row) ? 0 : old[work->extra->old_rows.items[row]];
        corrections[row] = part_of(now[row], which) - part_of(held, which);
    }
    fo_bits_corrections(work->bits, corrections, rows);
}

static void predict_velocity(const job *work, const fo_cell *actual, track *velocity) {
    int64_t *corrections = work->packer->corrections.items;
    int64_t *rounded = velocity->rounded.items, *memory = velocity->memory.items;
    fo_number step = work->packer->step;
    for (size_t row = 0, rows = work->table->row_count; row < rows; row++) {
        int64_t change = round_to(actual[row], step) - rounded[row];
        corrections[row] = change - memory[row];
        rounded[row] += change;
        memory[row] = is_new(work, row) ? 0 : change;
    }
}

static int64_t clamp_speed(int64_t speed) {
    return FO_MIN(FO_MAX(speed, -MAX_SPEED), MAX_SPEED);
}

// The sum of each tick's velocity since the last frame, had it changed evenly.
static int64_t distance_moved(const track *velocity, size_t row, int64_t elapsed) {
    int64_t gain = clamp_speed(velocity->memory.items[row]);
    return clamp_speed(velocity->rounded.items[row]) * elapsed -
           floor_divide(gain * (elapsed - 1), 2);
}

// Clients integrate velocity as the world does, and carry the remainder, so they are seldom wrong.
// When they are, the real position has most likely just crossed into the next step, so the
// remainder restarts from that edge.
static void predict_position(const job *work, const fo_cell *actual, track *position,
                             const track *velocity) {
    int64_t *corrections = work->packer->corrections.items;
    int64_t *rounded = position->rounded.items, *memory = position->memory.items;
    int64_t step = work->packer->step, rate = work->packer->tick_rate, half = rate / 2;
    for (size_t row = 0, rows = work->table->row_count; row < rows; row++) {
        int64_t sum = memory[row] + distance_moved(velocity, row, work->elapsed);
        int64_t whole = floor_divide(sum + half, rate);
        int64_t correction = round_to(actual[row], step) - rounded[row] - whole;
        corrections[row] = correction;
        rounded[row] += whole + correction;
        memory[row] = is_new(work, row) ? 0
                      : correction > 0  ? -half
                      : correction < 0  ? rate - 1 - half
                                        : sum - whole * rate;
    }
}

static void write_motion(const job *work, size_t column, fo_packing packing, motion *tracks,
                         size_t axis) {
    track *velocity = &tracks->velocity[axis], *position = &tracks->position[axis];
    const int64_t *corrections = work->packer->corrections.items;
    if (!work->before) {
        corrections = (packing == FO_PACK_VELOCITY ? velocity : position)->rounded.items;
    } else if (packing == FO_PACK_VELOCITY) {
        predict_velocity(work, work->table->columns[column], velocity);
    } else {
        predict_position(work, work->table->columns[column], position, velocity);
    }
    fo_bits_corrections(work->bits, corrections, work->table->row_count);
}

// Moves each row's cell to the row's new place.
static bool reorder(const job *work, cells *column) {
    cells moved = work->packer->spare;
    if (!FO_RESERVE(moved, work->table->row_count)) {
        return false;
    }
    for (size_t row = 0; row < work->table->row_count; row++) {
        moved.items[row] = is_new(work, row) ? 0 : column->items[work->extra->old_rows.items[row]];
    }
    work->packer->spare = *column;
    *column = moved;
    return true;
}

static bool reorder_motion(const job *work, motion *tracks) {
    for (size_t axis = 0; axis < work->packer->dimensions; axis++) {
        track *velocity = &tracks->velocity[axis], *position = &tracks->position[axis];
        if (!reorder(work, &velocity->rounded) || !reorder(work, &velocity->memory) ||
            !reorder(work, &position->rounded) || !reorder(work, &position->memory)) {
            return false;
        }
    }
    return true;
}

static void write_columns(const job *work, const fo_scene *scene, size_t index) {
    for (fo_packed_field each = {0}; fo_next_packed_field(scene, index, &each);) {
        const fo_field *field = each.field;
        fo_packing packing = each.packing;
        for (size_t axis = 0; axis < field->width; axis++) {
            size_t column = field->column + axis;
            if (packing != FO_PACK_EXACT) {
                write_motion(work, column, packing, &work->packer->motions[index], axis);
            } else if (field->type == FO_TEXT) {
                write_exact(work, column, LOW_HALF);
                write_exact(work, column, HIGH_HALF);
            } else {
                write_exact(work, column, WHOLE_CELL);
            }
        }
    }
}

static void write_memories(const job *work, const track *axes) {
    for (size_t axis = 0; axis < work->packer->dimensions; axis++) {
        fo_bits_corrections(work->bits, axes[axis].memory.items, work->table->row_count);
    }
}

static bool write_table(const job *work, const fo_scene *scene, size_t index) {
    write_places(work);
    if (!work->table->row_count) {
        return true;
    }
    motion *tracks = index >= FO_FIRST_KIND_TABLE ? &work->packer->motions[index] : NULL;
    bool has_moved = tracks && work->before && !work->extra->has_same_rows;
    if (!FO_RESERVE(work->packer->corrections, work->table->row_count) ||
        (has_moved && !reorder_motion(work, tracks))) {
        return false;
    }
    write_columns(work, scene, index);
    if (tracks && !work->before) {
        write_memories(work, tracks->velocity);
        write_memories(work, tracks->position);
    }
    return true;
}

static void write_frame(fo_packer *packer, const fo_scene *scene, const fo_scene *before,
                        fo_buffer *out) {
    fo_bits bits = {.out = out};
    int64_t elapsed = before ? scene->state.tick - before->state.tick : 0;
    job work = {
        .packer = packer, .bits = &bits, .elapsed = FO_MIN(FO_MAX(elapsed, 0), MAX_ELAPSED)};
    fo_bits_count(&bits, (uint64_t)work.elapsed);
    for (size_t i = 0; i < scene->state.table_count; i++) {
        work.table = &scene->tables[i];
        work.extra = &scene->extras[i];
        work.before = before ? &before->tables[i] : NULL;
        if (i != FO_SIGNAL_TABLE && !write_table(&work, scene, i)) {
            out->failed = true;
            return;
        }
    }
    fo_bits_finish(&bits);
}

void fo_pack_changes(fo_packer *packer, const fo_scene *scene, const fo_scene *before,
                     fo_buffer *out) {
    write_frame(packer, scene, before, out);
}

void fo_pack_whole(fo_packer *packer, const fo_scene *scene, fo_buffer *out) {
    write_frame(packer, scene, NULL, out);
}
