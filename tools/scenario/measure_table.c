#include "tools/scenario/measure_table.h"

#include "sim/base/text.h"
#include "sim/number/decimal.h"
#include "tools/scenario/scenario.h"
#include "tools/table/csv.h"

#include <inttypes.h>
#include <string.h>

static const char *const fixed_columns[] = {"file", "scenario", "seed", "passed"};

// The rows of one scenario.
typedef struct fo_measure_block {
    fo_indices columns; // Which of the table's columns it has, in the order of its cells.
    size_t row_count;
    // For each row, its fixed cells as one text and then a text for each column. Each ends in a
    // zero.
    fo_buffer cells;
} fo_measure_block;

bool fo_is_fixed_column(const char *name) {
    for (size_t i = 0; i < FO_COUNT(fixed_columns); i++) {
        if (strcmp(name, fixed_columns[i]) == 0) {
            return true;
        }
    }
    return false;
}

bool fo_looks_like_measure_table(const char *start_of_file) {
    static const char header[] = "file,scenario,seed,passed";
    return fo_starts_with(start_of_file, header);
}

static bool add_column(fo_measure_table *table, fo_measure_block *block, const char *name) {
    uint32_t index = 0;
    while (index < table->columns.count && strcmp(table->columns.items[index], name) != 0) {
        index++;
    }
    if (index == table->columns.count) {
        char *copy = strdup(name);
        if (!copy || !FO_PUSH(table->columns, copy)) {
            free(copy);
            return false;
        }
    }
    return FO_PUSH(block->columns, index);
}

// A swept value is the user's own text, but one that is a number must stay a number.
static void add_constant(fo_buffer *out, const char *text) {
    fo_number number;
    if (fo_parse_number(text, strlen(text), &number) == FO_PARSED) {
        fo_buffer_text(out, text);
    } else {
        fo_add_csv_text(out, text);
    }
}

static void add_value(fo_buffer *out, const fo_game *game, fo_type type, fo_cell value) {
    if (type == FO_NAME) {
        fo_add_csv_text(out, value ? fo_game_spell(game, value) : "none");
    } else {
        fo_buffer_text(out, type == FO_NUMBER ? fo_spell(value).text : value ? "true" : "false");
    }
}

static void add_row(fo_buffer *out, const fo_scenario *scenario, const char *name, size_t index) {
    const fo_run_result *run = &scenario->measurements.runs.items[index];
    fo_add_csv_text(out, scenario->path);
    fo_buffer_text(out, ",");
    fo_add_csv_text(out, name);
    fo_buffer_format(out, ",%" PRIu64 ",%s", run->seed, run->has_passed ? "true" : "false");
    fo_buffer_add(out, "", 1);
    FO_EACH (constant, scenario->sweep) {
        if (constant->is_swept) {
            add_constant(out, constant->values[constant->current]);
            fo_buffer_add(out, "", 1);
        }
    }
    for (size_t i = 0, count = scenario->measures.count; i < count; i++) {
        if (run->is_measured) {
            add_value(out, scenario->game, scenario->measures.items[i].type,
                      scenario->measurements.values.items[index * count + i]);
        }
        fo_buffer_add(out, "", 1);
    }
}

static void free_block(fo_measure_block *block) {
    FO_FREE(block->columns);
    fo_buffer_free(&block->cells);
}

void fo_add_measured_runs(fo_measure_table *table, const fo_scenario *scenario, const char *name) {
    fo_measure_block block = {.row_count = scenario->measurements.runs.count};
    if (!block.row_count) {
        return;
    }
    FO_EACH (constant, scenario->sweep) {
        table->failed |= constant->is_swept && !add_column(table, &block, constant->key->text);
    }
    FO_EACH (measure, scenario->measures) {
        table->failed |= !add_column(table, &block, measure->name);
    }
    for (size_t i = 0; block.columns.count && i < block.row_count; i++) {
        add_row(&block.cells, scenario, name, i);
    }
    if (block.columns.count && (block.cells.failed || !FO_PUSH(table->blocks, block))) {
        table->failed = true;
        free_block(&block);
    }
}

// Returns where the next row's cells begin.
static const char *write_row(fo_buffer *out, const fo_measure_table *table,
                             const fo_measure_block *block, const char *row) {
    fo_buffer_text(out, row);
    const char *cell = NULL;
    for (size_t column = 0; column < table->columns.count; column++) {
        fo_buffer_text(out, ",");
        cell = strchr(row, '\0') + 1;
        FO_EACH (own, block->columns) {
            fo_buffer_text(out, *own == column ? cell : "");
            cell = strchr(cell, '\0') + 1;
        }
    }
    fo_buffer_text(out, "\n");
    return cell;
}

void fo_write_measure_table(fo_buffer *out, const fo_measure_table *table) {
    if (table->failed) {
        out->failed = true;
        return;
    }
    for (size_t i = 0; i < FO_COUNT(fixed_columns); i++) {
        fo_buffer_format(out, "%s%s", i ? "," : "", fixed_columns[i]);
    }
    FO_EACH (column, table->columns) {
        fo_buffer_text(out, ",");
        fo_add_csv_text(out, *column);
    }
    fo_buffer_text(out, "\n");
    FO_EACH (block, table->blocks) {
        const char *row = block->cells.bytes;
        for (size_t i = 0; row && i < block->row_count; i++) {
            row = write_row(out, table, block, row);
        }
    }
}

void fo_measure_table_free(fo_measure_table *table) {
    FO_EACH (column, table->columns) {
        free(*column);
    }
    FO_EACH (block, table->blocks) {
        free_block(block);
    }
    FO_FREE(table->columns);
    FO_FREE(table->blocks);
}
