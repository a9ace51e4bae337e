// The operations on constant tables, and those that change a list var.
#include "sim/vm/vm.h"

void fo_op_table_row(fo_worker *worker, const fo_instruction *step) {
    fo_lanes names = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        out[lane] = fo_row_named(step->data, fo_lane(names, lane)) * FO_ONE;
    }
}

void fo_op_table_cell(fo_worker *worker, const fo_instruction *step) {
    const fo_cell *cells = step->data;
    fo_lanes rows = fo_in(&worker->frame, step, 0);
    fo_cell *out = fo_blank_output(worker, step, 0);
    FO_EACH_LANE (lane, worker, step) {
        fo_number row = fo_lane(rows, lane);
        out[lane] = row >= 0 && row / FO_ONE < step->index ? cells[row / FO_ONE] : 0;
    }
}

// The first column of the item that a lane names, or 0 if the list has no such item.
static uint32_t item_column(const fo_worker *worker, const fo_instruction *step, size_t lane) {
    fo_number place = fo_lane(fo_in(&worker->frame, step, 0), lane);
    bool is_inside = place >= 0 && place / FO_ONE < fo_get(fo_self(worker, lane), step->index);
    return is_inside
               ? step->index + 1 + (uint32_t)(place / FO_ONE) * fo_item_stride(step->site->type)
               : 0;
}

void fo_op_set_item(fo_worker *worker, const fo_instruction *step) {
    fo_vec_lanes values = fo_in_vec(&worker->frame, step, 1);
    FO_EACH_LANE (lane, worker, step) {
        uint32_t column = item_column(worker, step, lane);
        if (column) {
            fo_put_value(fo_self(worker, lane), column,
                         (fo_value){step->site->type, .vec = fo_vec_lane(values, lane)});
        }
    }
}

void fo_op_remove_item(fo_worker *worker, const fo_instruction *step) {
    uint32_t stride = fo_item_stride(step->site->type);
    FO_EACH_LANE (lane, worker, step) {
        fo_row self = fo_self(worker, lane);
        uint32_t column = item_column(worker, step, lane),
                 length = (uint32_t)fo_get(self, step->index);
        if (!column) {
            continue;
        }
        for (uint32_t end = step->index + 1 + length * stride; column < end; column++) {
            fo_put_if_kept(self, column, column + stride < end ? fo_get(self, column + stride) : 0);
        }
        fo_put(self, step->index, length - 1);
    }
}
