// A busy fight has hundreds of rows a tick, and writing them must not take longer than playing it.
// So a row's cells are gathered in an array on the stack, and only unusual text takes the slow way.
#include "tools/events/row.h"

#include "sim/number/decimal.h"
#include "sim/state/writer.h"
#include "tools/table/csv.h"

#include <string.h>

#define NAME_OF_TYPE(constant, name) name,
const char *const fo_row_type_names[FO_ROW_TYPE_COUNT] = {FO_ROW_TYPES(NAME_OF_TYPE)};

// The columns after `file`, each with the function that writes it and that function's arguments.
#define TICK_COLUMNS(X)               \
    X("tick", put_integer, row->tick) \
    X("seconds", put_number, seconds_at(row->tick, format->tick_rate), true)

#define ROW_COLUMNS(X)                                                                \
    X("type", put_text, fo_row_type_names[row->type])                                 \
    X("name", put_text, row->name)                                                    \
    X("entity", put_id, row->entity.id)                                               \
    X("kind", put_text, row->entity.kind)                                             \
    X("player", put_id, row->entity.player)                                           \
    X("by", put_id, row->by.id)                                                       \
    X("by_kind", put_text, row->by.kind)                                              \
    X("by_player", put_id, row->by.player)                                            \
    X("origin", put_id, row->origin.id)                                               \
    X("origin_kind", put_text, row->origin.kind)                                      \
    X("label", put_text, row->label)                                                  \
    X("machine", put_text, row->machine)                                              \
    X("zone", put_text, row->zone)                                                    \
    X("x", put_number, row->position.x, row->has_position)                            \
    X("y", put_number, row->position.y, row->has_position)                            \
    X("z", put_number, row->position.z, row->has_position && format->dimensions == 3) \
    X("value", put_number, row->value, row->has_value)

enum { LONGEST_QUICK_TEXT = 64, CELL_ROOM = LONGEST_QUICK_TEXT + 32, MOST_COLUMNS = 32 };

typedef struct line {
    fo_buffer *out;
    bool is_csv;
    char *end;
    char bytes[MOST_COLUMNS * CELL_ROOM];
} line;

static inline void put(line *to, const char *bytes, size_t size) {
    memcpy(to->end, bytes, size);
    to->end += size;
}

#define PUT_LITERAL(to, text) put(to, text, sizeof(text) - 1)

static void begin_line(line *to, fo_buffer *out, bool is_csv) {
    to->out = out;
    to->is_csv = is_csv;
    to->end = to->bytes;
}

static void flush(line *to) {
    fo_buffer_add(to->out, to->bytes, (size_t)(to->end - to->bytes));
    to->end = to->bytes;
}

static void put_null(line *to) {
    if (!to->is_csv) {
        PUT_LITERAL(to, "null");
    }
}

static void put_integer(line *to, int64_t value) {
    char digits[20];
    size_t start = sizeof digits;
    for (uint64_t left = (uint64_t)value; left || start == sizeof digits; left /= 10) {
        digits[--start] = (char)('0' + left % 10);
    }
    put(to, digits + start, sizeof digits - start);
}

static void put_id(line *to, int64_t id) {
    if (id) {
        put_integer(to, id);
    } else {
        put_null(to);
    }
}

static void put_number(line *to, fo_number value, bool is_there) {
    if (!is_there) {
        put_null(to);
        return;
    }
    fo_decimal decimal = fo_spell(value);
    put(to, decimal.text, decimal.size);
}

static bool needs_no_escape(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '.';
}

static void put_text(line *to, const char *text) {
    if (!text) {
        put_null(to);
        return;
    }
    size_t size = 0;
    while (size < LONGEST_QUICK_TEXT && needs_no_escape(text[size])) {
        size++;
    }
    if (!text[size] && to->is_csv) {
        put(to, text, size);
    } else if (!text[size]) {
        PUT_LITERAL(to, "\"");
        put(to, text, size);
        PUT_LITERAL(to, "\"");
    } else if (to->is_csv) {
        flush(to);
        fo_add_csv_text(to->out, text);
    } else {
        flush(to);
        fo_writer json = fo_json_writer(to->out);
        fo_write_text(&json, text);
    }
}

static inline void put_key(line *to, const char *key, size_t size) {
    if (to->is_csv) {
        PUT_LITERAL(to, ",");
    } else {
        put(to, key, size);
    }
}

#define PUT_CELL(name, function, ...)                            \
    put_key(&to, ",\"" name "\":", sizeof ",\"" name "\":" - 1); \
    function(&to, __VA_ARGS__);

static fo_number seconds_at(int64_t tick, unsigned tick_rate) {
    return (tick * FO_ONE + tick_rate / 2) / tick_rate;
}

static void make_start(fo_row_format *format, const fo_event_row *row) {
    fo_buffer_clear(&format->start);
    format->start_tick = row->tick;
    line to;
    begin_line(&to, &format->start, format->is_csv);
    if (!format->is_csv) {
        PUT_LITERAL(&to, "{\"file\":");
    }
    put_text(&to, format->path);
    TICK_COLUMNS(PUT_CELL)
    flush(&to);
}

void fo_add_row(fo_buffer *out, fo_row_format *format, const fo_event_row *row) {
    if (!format->start.size || format->start_tick != row->tick) {
        make_start(format, row);
    }
    out->failed |= format->start.failed;
    fo_buffer_add(out, format->start.bytes, format->start.size);
    line to;
    begin_line(&to, out, format->is_csv);
    ROW_COLUMNS(PUT_CELL)
    if (!format->is_csv) {
        PUT_LITERAL(&to, "}");
    }
    PUT_LITERAL(&to, "\n");
    flush(&to);
}

#define COLUMN_NAME(name, ...) "," name

const char fo_csv_header[] = "file" TICK_COLUMNS(COLUMN_NAME) ROW_COLUMNS(COLUMN_NAME);

void fo_row_format_free(fo_row_format *format) {
    fo_buffer_free(&format->start);
}
