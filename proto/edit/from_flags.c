// Edits as they are typed on a command line.
#include "proto/edit/assign.h"
#include "proto/edit/edit.h"
#include "sim/base/text.h"
#include "sim/number/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 1 << 16 }; // In one flag's value.

static bool check_text(const char *text, fo_error *error) {
    size_t size = strlen(text);
    return (size <= MOST_BYTES && fo_utf8_prefix(text, size) == size) ||
           fo_fail(error, FO_BAD_INPUT, "an edit is at most %d bytes of UTF-8", MOST_BYTES);
}

static void warn_of_nothing(fo_listener listener, const char *text, const char *reason) {
    fo_hear_warning(listener, "%.*s does nothing: %s",
                    (int)fo_utf8_prefix(text, FO_MIN(strlen(text), 120)), text, reason);
}

// A value is JSON, a number or a duration as a game would write it, `none`, or else a bare name.
static bool read_value(const fo_game *game, const char *text, fo_unpacked *value, fo_error *error) {
    size_t size = strlen(text);
    fo_number number;
    // Digits alone are left to JSON, since an id or a seed may be larger than any number.
    bool is_whole = strspn(text, "0123456789") == size;
    if ((!is_whole && fo_parse_number(text, size, &number) == FO_PARSED) ||
        fo_parse_duration(text, size, fo_game_tick_rate(game), &number) == FO_PARSED) {
        value->root =
            (msgpack_object){MSGPACK_OBJECT_FLOAT64, .via.f64 = fo_number_to_double(number)};
        return true;
    }
    bool is_none = strcmp(text, "none") == 0;
    fo_error cause;
    if (fo_unpack_json(value, is_none ? (fo_bytes){"null", 4} : (fo_bytes){text, size}, &cause)) {
        return true;
    }
    value->root = (msgpack_object){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)size, text}};
    return (cause.code != FO_NO_MEMORY && strcspn(text, "[{\"") > 0) ||
           fo_fail(error, cause.code, "the value is not JSON: %s", cause.message);
}

// Choosing rows ----------------------------------------------------------------------------------

// The rows from `first` to the end of its table, or only that one.
typedef struct choice {
    fo_draft_row first;
    size_t end;
} choice;

static bool find_numbered(fo_draft_table *table, fo_cell number, choice *chosen) {
    for (fo_draft_row row = {table}; row.index < fo_draft_row_count(table); row.index++) {
        if (fo_draft_number(row) == number) {
            *chosen = (choice){row, row.index + 1};
            return true;
        }
    }
    return false;
}

static fo_cell read_id(const char *text) {
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= 16 && !text[digits] ? strtoll(text, NULL, 10) : -1;
}

static bool choose_entities(fo_state_draft *draft, const char *who, choice *chosen,
                            fo_error *error) {
    fo_cell id = read_id(who + (who[0] == '#'));
    if (id < 0) {
        fo_draft_table *kind = fo_edit_kind(draft, who, error);
        *chosen = (choice){{kind}, kind ? fo_draft_row_count(kind) : 0};
        return kind;
    }
    for (size_t i = FO_FIRST_KIND_TABLE; i < draft->table_count; i++) {
        if (find_numbered(&draft->tables[i], id, chosen)) {
            return true;
        }
    }
    return fo_fail(error, FO_BAD_INPUT, "there is no entity %" PRId64, id);
}

// Splits "entities.3.vars.rage" in place, and leaves `path` at "vars.rage". The world's own fields
// choose no rows.
static bool choose_rows(fo_state_draft *draft, char **path, choice *chosen, fo_error *error) {
    static const struct {
        const char *start;
        size_t table;
    } lists[] = {{"entities.", FO_FIRST_KIND_TABLE},
                 {"players.", FO_PLAYER_TABLE},
                 {"events.", FO_EVENT_TABLE}};
    for (size_t i = 0; i < FO_COUNT(lists); i++) {
        if (!fo_starts_with(*path, lists[i].start)) {
            continue;
        }
        char *who = *path + strlen(lists[i].start), *dot = strchr(who, '.');
        if (!dot || !dot[1]) {
            return fo_fail(error, FO_BAD_INPUT, "%s names no field", *path);
        }
        *dot = '\0';
        bool ok = lists[i].table == FO_FIRST_KIND_TABLE
                      ? choose_entities(draft, who, chosen, error)
                      : find_numbered(&draft->tables[lists[i].table], read_id(who), chosen) ||
                            fo_fail(error, FO_BAD_INPUT, "there is no %s", *path);
        *path = dot + 1;
        return ok;
    }
    return true;
}

// The three flags --------------------------------------------------------------------------------

// Enough of a draft to tell whether changing the rows of one table did anything.
static void take_sample(const fo_state_draft *draft, const fo_draft_table *table,
                        fo_buffer *sample) {
    const fo_draft_table *tables[] = {table ? table : draft->tables,
                                      &draft->tables[FO_SIGNAL_TABLE]};
    fo_buffer_format(sample, "%" PRId64 " %" PRIu64, draft->tick, draft->seed);
    for (size_t i = 0; i < FO_COUNT(tables); i++) {
        if (tables[i]->cells.count) {
            fo_buffer_add(sample, tables[i]->cells.items, tables[i]->cells.count * sizeof(fo_cell));
        }
    }
}

static bool set(fo_state_draft *draft, const char *text, char *path, const msgpack_object *value,
                fo_listener listener, fo_error *error) {
    choice chosen = {0};
    if (!choose_rows(draft, &path, &chosen, error)) {
        return false;
    }
    fo_buffer before = {0}, after = {0};
    take_sample(draft, chosen.first.table, &before);
    bool ok = chosen.first.table || fo_edit_top(draft, path, value, error);
    for (fo_draft_row row = chosen.first; ok && row.index < chosen.end; row.index++) {
        ok = fo_draft_change(draft, row, path, value,
                             row.index == chosen.first.index ? listener : (fo_listener){0}, error);
    }
    take_sample(draft, chosen.first.table, &after);
    ok = ok && ((!before.failed && !after.failed) || fo_fail_memory(error));
    if (ok && before.size == after.size && memcmp(before.bytes, after.bytes, before.size) == 0) {
        warn_of_nothing(listener, text,
                        chosen.first.table && !chosen.end ? "there is none of that kind"
                                                          : "the field has that value already");
    }
    fo_buffer_free(&before);
    fo_buffer_free(&after);
    return ok;
}

bool fo_edit_set(fo_state_draft *draft, const char *text, fo_listener listener, fo_error *error) {
    size_t size = strcspn(text, "=");
    if (!check_text(text, error)) {
        return false;
    }
    if (size == 0 || !text[size]) {
        return fo_fail(error, FO_BAD_INPUT, "--set takes PATH=VALUE, such as entities.1.health=3");
    }
    char *path = strndup(text, size);
    fo_unpacked value = {0};
    bool ok = path ? read_value(draft->game, text + size + 1, &value, error) &&
                         set(draft, text, path, &value.root, listener, error)
                   : fo_fail_memory(error);
    fo_unpacked_free(&value);
    free(path);
    return ok;
}

bool fo_edit_add(fo_state_draft *draft, const char *text, fo_listener listener, fo_error *error) {
    if (!check_text(text, error)) {
        return false;
    }
    fo_buffer json = {0};
    size_t size = strcspn(text, "@");
    if (text[0] == '{') {
        fo_buffer_text(&json, text);
    } else {
        fo_writer writer = fo_json_writer(&json);
        fo_write_map(&writer);
        fo_write_sized_text(fo_key(&writer, "kind"), text, size);
        if (text[size]) {
            fo_buffer_format(&json, ",\"position\":[%s]", text + size + 1);
        }
        fo_write_end(&writer);
    }
    fo_unpacked entity = {0};
    fo_error cause = {FO_NO_MEMORY};
    bool ok = !json.failed && fo_unpack_json(&entity, (fo_bytes){json.bytes, json.size}, &cause);
    if (!ok && cause.code == FO_NO_MEMORY) {
        fo_fail_memory(error);
    } else if (!ok) {
        fo_fail(error, FO_BAD_INPUT, "--add takes KIND, KIND@X,Y or a JSON map: %s", cause.message);
    }
    ok = ok && fo_edit_add_entity(draft, &entity.root, listener, error);
    fo_unpacked_free(&entity);
    fo_buffer_free(&json);
    return ok;
}

bool fo_edit_remove(fo_state_draft *draft, const char *text, fo_listener listener,
                    fo_error *error) {
    choice chosen = {0};
    if (!check_text(text, error) || !choose_entities(draft, text, &chosen, error)) {
        return false;
    }
    if (chosen.end == 0) {
        warn_of_nothing(listener, text, "there is none of that kind to remove");
    }
    for (fo_draft_row row = chosen.first; row.index < chosen.end; row.index++) {
        fo_draft_doom(row);
    }
    fo_draft_sweep(draft);
    return true;
}
