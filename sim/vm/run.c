// The dispatcher, and loops.
#include "sim/vm/vm.h"
#include "sim/world/limits.h"

#include <string.h>

#define HANDLER(name, function, outputs, traits) fo_op_##function,
static fo_world_op *const world_ops[] = {FO_WORLD_OPS(HANDLER)};

static bool prepare_frame(fo_worker *worker, const fo_program *program, size_t count) {
    if (program->frame_cells > worker->frame_capacity) {
        size_t cells = (program->frame_cells + 7) / 8 * 8;
        fo_cell *larger = aligned_alloc(64, cells * sizeof *larger);
        if (!larger) {
            worker->is_out_of_memory = true;
            return false;
        }
        free(worker->frame.cells);
        worker->frame.cells = memset(larger, 0, cells * sizeof *larger);
        worker->frame_capacity = cells;
    }
    fo_cell *cells = worker->frame.cells;
    for (size_t word = 0; word < FO_MASK_WORDS; word++) {
        cells[word] = (fo_cell)fo_first_lanes(count, word);
    }
    memcpy(cells + FO_MASK_WORDS, program->constants, program->constant_cells * sizeof *cells);
    return true;
}

static void copy_lanes(const fo_frame *frame, fo_lanes from, fo_cell *to) {
    // At least a group, since a bool takes that many cells however few the lanes are.
    for (size_t i = 0; i < frame->lanes; i += FO_LANE_GROUP) {
        memmove(to + i, from.cells + (i & from.spread), FO_LANE_GROUP * sizeof *to);
    }
}

static bool may_go_round(fo_worker *worker, const fo_instruction *step) {
    int64_t lanes = 0;
    FO_EACH_LANE (lane, worker, step) {
        (void)lane;
        lanes++;
    }
    // Past either limit the tick will fail, so there is no use in going on.
    return fo_charge_passes(worker, lanes, step->site) && lanes > 0 &&
           worker->load <= worker->world->game->limits.effects && !fo_is_interrupted(worker);
}

// Gives the instruction to do next.
static size_t run_loop_op(fo_worker *worker, const fo_instruction *step, size_t next) {
    const fo_frame *frame = &worker->frame;
    if (step->op == FO_OP_COPY) {
        copy_lanes(frame, fo_in(frame, step, 0), fo_out(frame, step, 0));
    } else if (step->op == FO_OP_MOVE) {
        copy_lanes(frame, fo_in(frame, step, 0), frame->cells + step->in[1].offset);
    } else if (step->op == FO_OP_REPEAT || !may_go_round(worker, step)) {
        return step->index;
    }
    return next;
}

// Masks are combined here, since that is quicker than calling a kernel.
FO_INLINE void combine_masks(fo_cell *cells, const fo_instruction *step, size_t words) {
    const fo_cell *a = cells + step->in[0].offset, *b = cells + step->in[1].offset;
    fo_cell *out = cells + step->out[0];
    fo_cell is_or = -(step->op == FO_OP_OR), is_not = -(step->op == FO_OP_AND_NOT);
    for (size_t word = 0; word < FO_MASK_WORDS; word++) {
        out[word] =
            word < words ? (a[word] & (b[word] ^ is_not)) | ((a[word] | b[word]) & is_or) : 0;
    }
}

// Only the first `words` of any mask have lanes.
FO_INLINE void dispatch(fo_worker *worker, const fo_program *program, const fo_kernels *kernels,
                        size_t words) {
    fo_cell *cells = worker->frame.cells;
    const fo_instruction *steps = program->instructions;
    for (size_t next = 0, end = program->instruction_count; next < end;) {
        const fo_instruction *step = &steps[next++];
        fo_cell lanes = 0;
        for (size_t word = 0; word < words; word++) {
            lanes |= cells[step->guard + word];
        }
        if (!lanes) {
            next = step->skip_to;
        } else if (step->op < FO_OP_AND) {
            kernels->arithmetic[step->op](&worker->frame, step);
        } else if (step->op < FO_OP_LOAD) {
            combine_masks(cells, step, words);
        } else if (step->op < FO_OP_COPY) {
            world_ops[step->op - FO_OP_LOAD](worker, step);
        } else {
            next = run_loop_op(worker, step, next);
        }
    }
}

void fo_run(fo_worker *worker, const fo_program *program, uint32_t *rows, size_t count) {
    if (!program || !count || fo_is_interrupted(worker) || !prepare_frame(worker, program, count)) {
        return;
    }
    // Padding with a real row keeps every lane's values in range, so no kernel needs a tail.
    const fo_kernels *kernels = &fo_portable_kernels;
    size_t lanes = count;
    if (count >= FO_LANE_GROUP) {
        kernels = &worker->world->kernels;
        for (; lanes % FO_LANE_GROUP; lanes++) {
            rows[lanes] = rows[0];
        }
    }
    worker->frame.lanes = lanes;
    worker->rows = rows;
    if (lanes <= 64) {
        dispatch(worker, program, kernels, 1);
    } else {
        dispatch(worker, program, kernels, FO_MASK_WORDS);
    }
}
