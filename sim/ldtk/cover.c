// Each box is made as wide as it can be, then as tall. That is not always the fewest boxes, but a
// floor or a wall is one, and the work is linear in the cells.
#include "sim/ldtk/project.h"

#include <string.h>

static size_t run_length(const bool *marks, size_t most) {
    size_t length = 0;
    while (length < most && marks[length]) {
        length++;
    }
    return length;
}

static void cover(const fo_ldtk_layer *layer, bool *marks, bool joins_rows, fo_take_box *take,
                  void *context) {
    size_t columns = layer->columns;
    for (size_t cell = 0; columns && cell < columns * layer->rows; cell++) {
        if (!marks[cell]) {
            continue;
        }
        size_t left = cell % columns, top = cell / columns, bottom = top;
        size_t width = run_length(marks + cell, columns - left);
        while (bottom < (joins_rows ? layer->rows : top + 1) &&
               run_length(marks + bottom * columns + left, width) == width) {
            memset(marks + bottom++ * columns + left, 0, width * sizeof *marks);
        }
        take(context, (fo_box){fo_ldtk_corner(layer, (int64_t)left, (int64_t)top),
                               fo_ldtk_corner(layer, (int64_t)(left + width), (int64_t)bottom)});
    }
}

void fo_cover_cells(const fo_ldtk_layer *layer, bool *marks, fo_take_box *take, void *context) {
    cover(layer, marks, true, take, context);
}

void fo_cover_rows(const fo_ldtk_layer *layer, bool *marks, fo_take_box *take, void *context) {
    cover(layer, marks, false, take, context);
}
