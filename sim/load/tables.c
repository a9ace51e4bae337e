// A game's `tables`: constant lists and maps, of values or of rows, written out or in CSV files.
#include "sim/load/sources.h"

#include <string.h>

// Files ------------------------------------------------------------------------------------------

typedef struct csv_file {
    const char *name;
    const fo_node *rows;
} csv_file;

typedef FO_LIST(csv_file) csv_files;

// NULL, with the cause reported, if it cannot be read. Two tables may share a file.
static const fo_node *read_file(fo_loader *loader, const fo_node *path, csv_files *files) {
    const char *name = fo_load_file_name(loader, path);
    if (!name) {
        return NULL;
    }
    FO_EACH (file, *files) {
        if (strcmp(file->name, name) == 0) {
            return file->rows;
        }
    }
    fo_source source;
    fo_error error;
    if (!fo_fetch_file(loader, name, &source, &error)) {
        fo_refuse(loader->reader, path, "cannot read the CSV file \"%s%s\": %s", loader->folder,
                  name, error.message);
        return NULL;
    }
    const fo_node *rows = fo_keep_csv_file(loader, name, source);
    *FO_ADD(&loader->reader->scratch, *files) = (csv_file){name, rows};
    return rows;
}

void fo_read_tables(fo_loader *loader, const fo_node *map) {
    fo_arena *scratch = &loader->reader->scratch;
    map = fo_load_names(loader, map, "tables", FO_IDENTIFIER);
    size_t count = fo_count_of(map, FO_MAP);
    fo_pair *tables = FO_NEW(scratch, fo_pair, count);
    csv_files files = {0};
    for (size_t i = 0; i < count; i++) {
        tables[i] = map->pairs[i];
        if (tables[i].value.shape == FO_SCALAR) {
            const fo_node *rows = read_file(loader, &tables[i].value, &files);
            tables[i].value = rows ? *rows : (fo_node){.offset = tables[i].value.offset};
        }
        if (fo_find_pair(loader->constants, tables[i].key.text)) {
            fo_refuse(loader->reader, &tables[i].key, "\"%s\" is already a constant",
                      tables[i].key.text);
        }
    }
    fo_node whole = fo_make_map(tables, count, 0);
    loader->tables = fo_arena_copy(scratch, &whole, 1, sizeof whole);
}

// Columns ----------------------------------------------------------------------------------------

// What the cells of one column have been so far.
typedef struct column_notes {
    const fo_node *first; // Its first that is not `none`, which gives it its type.
    const fo_node *bare_number, *time;
    bool has_known_name;
    FO_LIST(const fo_node *) unknown_names;
} column_notes;

typedef struct builder {
    fo_loader *loader;
    fo_data_table *table;
    FO_LIST(column_notes) notes; // One for each column.
    size_t *cells_left;
} builder;

// FO_NO_INDEX if there is no room for another.
static uint32_t column_named(builder *b, const char *name, const fo_node *place) {
    fo_data_table *table = b->table;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        if (!name || strcmp(table->columns.items[i].name, name) == 0) {
            return i;
        }
    }
    if (table->row_count > *b->cells_left || table->columns.count == FO_MAX_CSV_COLUMNS) {
        fo_refuse(
            b->loader->reader, place,
            "a table has at most %d columns, and a game's tables at most %d cells between them",
            FO_MAX_CSV_COLUMNS, FO_MAX_TABLE_CELLS);
        return FO_NO_INDEX;
    }
    *b->cells_left -= table->row_count;
    fo_data_column column = {name ? fo_arena_text(b->loader->arena, name, strlen(name)) : NULL,
                             FO_NAME};
    column.cells[0] = FO_NEW(b->loader->arena, fo_cell, table->row_count);
    *FO_ADD(b->loader->arena, table->columns) = column;
    FO_ADD(&b->loader->reader->scratch, b->notes)->first = NULL;
    return (uint32_t)table->columns.count - 1;
}

// A spreadsheet capitalises the first letter of a cell, so "Bat" is the game's "bat".
static fo_cell in_game_spelling(const builder *b, fo_cell name) {
    const fo_game *game = b->loader->game;
    if (!name || fo_is_known_name(game, name)) {
        return name;
    }
    const char *text = fo_game_spell(game, name);
    char *lower = fo_arena_text(&b->loader->reader->scratch, text, strlen(text));
    for (char *c = lower; *c; c++) {
        *c = fo_lower(*c);
    }
    fo_symbol known = fo_find_symbol(game, lower);
    return known && fo_is_known_name(game, known) ? known : name;
}

static void note_cell(const builder *b, column_notes *notes, const fo_node *node,
                      const fo_setting *cell) {
    notes->bare_number = cell->is_bare && !notes->bare_number ? node : notes->bare_number;
    notes->time = fo_is_time(cell) && !notes->time ? node : notes->time;
    if (cell->value.type != FO_NAME || node->shape != FO_SCALAR) {
        return;
    }
    if (fo_is_known_name(b->loader->game, cell->value.cell)) {
        notes->has_known_name = true;
    } else {
        *FO_ADD(&b->loader->reader->scratch, notes->unknown_names) = node;
    }
}

static void load_cell(builder *b, const char *name, uint32_t row, const fo_node *node) {
    uint32_t index = column_named(b, name, node);
    fo_setting cell = fo_load_cell(b->loader, node);
    if (index == FO_NO_INDEX || cell.value.type == FO_ENTITY) { // `none` fits any column, as zero.
        return;
    }
    FO_ASSERT(b->notes.items);
    fo_data_column *column = &b->table->columns.items[index];
    column_notes *notes = &b->notes.items[index];
    if (!notes->first) {
        notes->first = node;
        column->type = cell.value.type;
        for (size_t axis = 1; axis < fo_item_stride(column->type); axis++) {
            column->cells[axis] = FO_NEW(b->loader->arena, fo_cell, b->table->row_count);
        }
    }
    if (cell.value.type != column->type) {
        fo_refuse(
            b->loader->reader, node, "a column has one type, and this is %s, but line %u has %s",
            fo_describe_type(cell.value.type), fo_node_where(b->loader->reader, notes->first).line,
            fo_describe_type(column->type));
        return;
    }
    if (column->type == FO_NAME) {
        cell.value.cell = in_game_spelling(b, cell.value.cell);
    }
    note_cell(b, notes, node, &cell);
    for (size_t axis = 0; axis < fo_item_stride(column->type); axis++) {
        column->cells[axis][row] = cell.value.vec.axis[axis];
    }
}

// A column of words may be free text. But among kinds or signals, another word is likely a typo.
static void check_column(const builder *b, const column_notes *notes) {
    const fo_game *game = b->loader->game;
    fo_reader *reader = b->loader->reader;
    if (notes->bare_number && notes->time) {
        fo_refuse(reader, notes->bare_number,
                  "this column holds times, as on line %u, so this needs a unit: s, ms or t",
                  fo_node_where(reader, notes->time).line);
    }
    for (size_t i = 0; notes->has_known_name && i < FO_MIN(notes->unknown_names.count, 8); i++) {
        const fo_node *node = notes->unknown_names.items[i];
        fo_guess guess = {.wrong = node->text};
        for (fo_symbol symbol = 1; symbol < game->symbols.texts.count; symbol++) {
            fo_guess_consider(&guess,
                              fo_is_known_name(game, symbol) ? fo_game_spell(game, symbol) : NULL);
        }
        fo_report_warning(reader->report, fo_node_where(reader, node),
                          "the game has nothing named \"%.100s\", unlike the rest of this column%s",
                          node->text, fo_guess_hint(&guess));
    }
}

// Rows -------------------------------------------------------------------------------------------

static const fo_node *row_at(const fo_node *rows, size_t index) {
    return rows->shape == FO_MAP ? &rows->pairs[index].value : &rows->items[index];
}

static void load_row(builder *b, uint32_t row, const fo_node *node) {
    if (node->shape != FO_EMPTY && (node->shape == FO_MAP) != b->table->has_named_columns) {
        fo_refuse(b->loader->reader, node,
                  "a table holds either plain values or rows such as {speed: 100}, not both");
    } else if (node->shape == FO_MAP) {
        FO_EACH_PAIR (pair, node) {
            load_cell(b, pair->key.text, row, &pair->value);
        }
    } else if (!b->table->has_named_columns) {
        load_cell(b, NULL, row, node);
    }
}

// No two names are equal, so every C library's qsort agrees.
static int compare_row_names(const void *left, const void *right) {
    const fo_row_name *a = left, *b = right;
    return (a->name > b->name) - (a->name < b->name);
}

static void name_rows(fo_loader *loader, fo_data_table *table, const fo_node *map) {
    table->row_names = FO_NEW(loader->arena, fo_row_name, table->row_count + 1);
    for (uint32_t row = 0; row < table->row_count; row++) {
        fo_symbol name = fo_load_label(loader, &map->pairs[row].key);
        fo_meaning_to_edit(loader->game, name)->is_label = name;
        table->row_names[row] = (fo_row_name){name, row};
    }
    qsort(table->row_names, table->row_count, sizeof *table->row_names, compare_row_names);
}

static void load_table(builder *b, const fo_node *rows) {
    fo_data_table *table = b->table;
    for (uint32_t row = 0; row < table->row_count; row++) {
        table->has_named_columns |= row_at(rows, row)->shape == FO_MAP;
    }
    for (uint32_t row = 0; row < table->row_count && !fo_has_said_enough(b->loader->reader);
         row++) {
        load_row(b, row, row_at(rows, row));
        // A map's rows can tell their own names, unless a column has taken `name`.
        if (table->row_names && table->has_named_columns &&
            !fo_find_pair(row_at(rows, row), "name")) {
            load_cell(b, "name", row, &rows->pairs[row].key);
        }
    }
    FO_EACH (notes, b->notes) {
        check_column(b, notes);
    }
}

void fo_load_tables(fo_loader *loader) {
    fo_game *game = loader->game;
    size_t cells_left = FO_MAX_TABLE_CELLS;
    FO_MAKE_ROOM(loader, game->tables, loader->tables->count);
    FO_EACH_PAIR (pair, loader->tables) {
        fo_data_table *table = FO_ADD(loader->arena, game->tables);
        table->name = fo_read_text(loader->reader, &pair->key);
        table->where = fo_node_where(loader->reader, &pair->key);
        table->row_count = pair->value.shape == FO_EMPTY ? 0 : pair->value.count;
        if (pair->value.shape == FO_MAP) {
            name_rows(loader, table, &pair->value);
        }
    }
    // Only now, so that a cell can name a row of any table.
    for (size_t i = 0; i < game->tables.count; i++) {
        load_table(&(builder){loader, &game->tables.items[i], .cells_left = &cells_left},
                   &loader->tables->pairs[i].value);
    }
}
