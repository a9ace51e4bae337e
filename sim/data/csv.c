// CSV files, as spreadsheets save them and people type them. libcsv cuts the text into cells. This
// finds the separator and the header, and makes the cells into the nodes that YAML would have
// given.
#include "sim/base/text.h"
#include "sim/data/files.h"

#include <csv.h>
#include <string.h>

#define DIGITS "0123456789"

typedef struct cell {
    char *text;
    uint32_t offset;
    bool ends_row;
} cell;

typedef struct sheet {
    fo_reader *reader;
    char separator;
    // Both have room for the whole file, so that libcsv's callbacks never have to allocate.
    cell *cells;
    char *texts;
    size_t cell_count;
    uint32_t cell_start, at; // Offsets of the cell being read, and of the byte being fed.
} sheet;

typedef struct row {
    cell *cells;
    size_t count, filled; // All its cells, and those that are not empty.
} row;

// Cells ------------------------------------------------------------------------------------------

// A tab or a semicolon if most lines have one outside quotes and brackets, and otherwise a comma.
static char find_separator(const char *text) {
    size_t lines = 0, with_tab = 0, with_semicolon = 0;
    for (; *text; text += *text == '\n') {
        bool has_tab = false, has_semicolon = false, is_quoted = false, is_bracketed = false;
        lines += text[strspn(text, " ")] != '\n' && *text != '#';
        for (; *text && (is_quoted || *text != '\n'); text++) {
            is_quoted ^= *text == '"';
            is_bracketed = *text == '[' || (is_bracketed && *text != ']');
            has_tab |= !is_quoted && *text == '\t';
            has_semicolon |= !is_quoted && !is_bracketed && *text == ';';
        }
        with_tab += has_tab;
        with_semicolon += has_semicolon;
    }
    return with_semicolon * 2 >= FO_MAX(lines, 1) ? ';'
           : with_tab * 2 >= FO_MAX(lines, 1)     ? '\t'
                                                  : ',';
}

static bool leaves_a_bracket_open(const cell *earlier) {
    return !earlier->ends_row && earlier->text[0] == '[' && !strchr(earlier->text, ']');
}

static void take_cell(void *bytes, size_t size, void *context) {
    sheet *s = context;
    const char *text = size ? bytes : "";
    for (; size && strchr(" \t\n", *text); size--) {
        text++;
    }
    while (size && strchr(" \t\n", text[size - 1])) {
        size--;
    }
    if (s->cell_count && leaves_a_bracket_open(&s->cells[s->cell_count - 1])) {
        s->texts[-1] = s->separator; // A vec that was typed without quotes is one cell.
    } else {
        s->cells[s->cell_count++] = (cell){s->texts, s->cell_start};
    }
    memcpy(s->texts, text, size);
    s->texts += size + 1;
    s->cell_start = s->at + 1;
}

static void end_row(int ending, void *context) {
    sheet *s = context;
    (void)ending;
    if (s->cell_count) {
        s->cells[s->cell_count - 1].ends_row = true;
    }
    s->cell_start = s->at + 1;
}

// The text is fed a byte at a time, so that each cell knows where it stands.
static bool split_cells(sheet *s, const char *text, uint32_t offset) {
    size_t size = strlen(text), most_cells = 1;
    for (size_t i = 0; i < size; i++) {
        most_cells += text[i] == s->separator || text[i] == '\n';
    }
    s->cells = FO_NEW(&s->reader->scratch, cell, most_cells);
    s->texts = FO_NEW(&s->reader->scratch, char, size + most_cells);
    s->cell_start = s->at = offset;
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT_FINI | CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)s->separator);
    while (*text && csv_parse(&parser, text++, 1, take_cell, end_row, s) == 1) {
        s->at++;
    }
    if (!csv_error(&parser)) {
        csv_fini(&parser, take_cell, end_row, s);
    }
    int problem = csv_error(&parser);
    csv_free(&parser);
    if (problem && problem != CSV_EPARSE) {
        fo_arena_give_up(&s->reader->scratch);
    }
    return !problem || fo_refuse(s->reader, &(fo_node){.offset = s->cell_start},
                                 "the quotes of this cell do not match; put all of it in one pair, "
                                 "and write \"\" for a quote inside it");
}

// The next row that is neither empty nor a comment. Its count is 0 at the end.
static row next_row(const sheet *s, size_t *next) {
    while (*next < s->cell_count) {
        row found = {&s->cells[*next]};
        do {
            found.filled += found.cells[found.count++].text[0] != '\0';
        } while (!s->cells[(*next)++].ends_row && *next < s->cell_count);
        if (found.filled && found.cells[0].text[0] != '#') {
            return found;
        }
    }
    return (row){0};
}

// Values -----------------------------------------------------------------------------------------

// Whether `mark` might separate the thousands of this number, as in 1.500 or 12,000.
static bool may_group_thousands(const char *digits, char mark) {
    size_t whole = strspn(digits, DIGITS);
    return whole >= 1 && whole <= 3 && digits[0] != '0' && digits[whole] == mark &&
           strspn(digits + whole + 1, DIGITS) == 3;
}

// A spreadsheet that separates cells with semicolons writes decimals with a comma.
static fo_node number_or_word(const sheet *s, char *text, uint32_t offset) {
    fo_node node = fo_make_scalar(text, offset);
    char *digits = text + strspn(text, "+-"), *mark = digits + strspn(digits, DIGITS);
    char other = s->separator == ';' ? '.' : ',';
    if (may_group_thousands(digits, other)) {
        fo_refuse(s->reader, &node,
                  "in %.60s the \"%c\" could mark decimals or thousands; write it with no mark for "
                  "thousands, and with \"%c\" for decimals",
                  text, other, s->separator == ';' ? ',' : '.');
    }
    if (mark > digits && *mark == ',' && strspn(mark + 1, DIGITS)) {
        *mark = '.';
    }
    return node;
}

static fo_node cell_value(const sheet *s, const cell *from) {
    char *text = from->text;
    size_t size = strlen(text);
    if (text[0] != '[' || text[size - 1] != ']') {
        return number_or_word(s, text, from->offset);
    }
    // Its parts are separated by semicolons, if any, so that they too can have decimal commas.
    const char *marks = strchr(text, ';') ? ";]" : ",\t]";
    FO_LIST(fo_node) items = {0};
    for (char *part = text + 1; part < text + size;) {
        part += strspn(part, " ");
        char *end = part + strcspn(part, marks), *last = end;
        while (last > part && last[-1] == ' ') {
            last--;
        }
        *last = '\0';
        fo_node item = strchr(marks, ';') ? number_or_word(s, part, from->offset)
                                          : fo_make_scalar(part, from->offset);
        *FO_ADD(&s->reader->scratch, items) = item;
        part = end + 1;
    }
    return fo_make_list(items.items, items.count, from->offset);
}

// Rows -------------------------------------------------------------------------------------------

// Rows of one cell above a wider row are a title.
static row find_header(const sheet *s, size_t *next) {
    size_t ahead = *next;
    for (row each = next_row(s, &ahead); each.count; each = next_row(s, &ahead)) {
        if (each.filled > 1) {
            *next = ahead;
            return each;
        }
    }
    return next_row(s, next);
}

// "Max Health" names the column max_health.
static void make_column_name(char *text) {
    for (; *text; text++) {
        *text = strchr(" -", *text) ? '_' : fo_lower(*text);
    }
}

static bool name_columns(const sheet *s, row header) {
    if (header.count > FO_MAX_CSV_COLUMNS) {
        return fo_refuse(s->reader, &(fo_node){.offset = header.cells->offset},
                         "a CSV file has at most %d columns", FO_MAX_CSV_COLUMNS);
    }
    for (const cell *each = header.cells; each < header.cells + header.count; each++) {
        make_column_name(each->text);
        fo_node place = {.offset = each->offset};
        if (strspn(each->text, DIGITS "[")) {
            return fo_refuse(s->reader, &place,
                             "the first row must name the columns, and \"%.60s\" is a value",
                             each->text);
        }
        for (const cell *earlier = header.cells; earlier < each && each->text[0]; earlier++) {
            if (strcmp(earlier->text, each->text) == 0) {
                return fo_refuse(s->reader, &place, "two columns are named \"%.60s\"", each->text);
            }
        }
    }
    return true;
}

// A long sheet may repeat its header.
static bool repeats_header(const sheet *s, row header, row from) {
    for (size_t i = 0; i < header.count; i++) {
        const char *text = i < from.count ? from.cells[i].text : "";
        if (strlen(text) != strlen(header.cells[i].text)) {
            return false;
        }
        char *name = fo_arena_text(&s->reader->scratch, text, strlen(text));
        make_column_name(name);
        if (strcmp(name, header.cells[i].text) != 0) {
            return false;
        }
    }
    return true;
}

static fo_node row_node(const sheet *s, row header, row from) {
    fo_pair *pairs = FO_NEW(&s->reader->scratch, fo_pair, FO_MIN(from.filled, header.count));
    size_t count = 0;
    for (size_t i = 0; i < from.count; i++) {
        const cell *each = &from.cells[i];
        if (each->text[0] && (i >= header.count || !header.cells[i].text[0])) {
            fo_refuse(s->reader, &(fo_node){.offset = each->offset},
                      "\"%.60s\" is under no column's name%s", each->text,
                      s->separator == ','
                          ? "; commas separate the cells here, so decimals take a point"
                          : "");
        } else if (each->text[0]) {
            pairs[count].key = fo_make_scalar(header.cells[i].text, each->offset);
            pairs[count++].value = cell_value(s, each);
        }
    }
    return fo_make_map(pairs, count, from.cells->offset);
}

const fo_node *fo_read_csv(fo_reader *reader, fo_source source) {
    size_t size, errors = reader->report->error_count;
    if (source.size > FO_MAX_CSV_SIZE) {
        fo_report_error(reader->report, (fo_where){source.name}, "a CSV file has at most %d MiB",
                        FO_MAX_CSV_SIZE >> 20);
        return NULL;
    }
    const char *text = fo_decode_file(reader, source, &size);
    if (!text) {
        return NULL;
    }
    uint32_t offset = fo_add_data_file(reader, source.name, text, size)->start;
    // Excel's own way to say what the separator is: a first line such as "sep=;".
    bool is_told =
        size >= 6 && strncmp(text, "sep=", 4) == 0 && text[5] == '\n' && strchr(",;|\t", text[4]);
    sheet s = {reader, is_told ? text[4] : find_separator(text)};
    uint32_t skipped = is_told ? 6 : 0;
    if (!split_cells(&s, text + skipped, offset + skipped)) {
        return NULL;
    }
    size_t next = 0;
    row header = find_header(&s, &next);
    if (!header.count) {
        fo_report_error(reader->report, (fo_where){source.name},
                        "the file is empty; its first row must name the columns");
        return NULL;
    }
    if (!name_columns(&s, header)) {
        return NULL;
    }
    FO_LIST(fo_node) rows = {0};
    for (row each = next_row(&s, &next); each.count; each = next_row(&s, &next)) {
        if (!repeats_header(&s, header, each)) {
            fo_node made = row_node(&s, header, each);
            *FO_ADD(&reader->scratch, rows) = made;
        }
    }
    fo_node root = fo_make_list(rows.items, rows.count, offset);
    return errors == reader->report->error_count
               ? fo_arena_copy(&reader->scratch, &root, 1, sizeof root)
               : NULL;
}
