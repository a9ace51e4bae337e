#include "tools/play/print.h"

#include "proto/values.h"
#include "tools/cli/output.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <string.h>

// Fixed, so that one long name does not move every line of a text diff.
enum { PATH_WIDTH = 24 };

bool fo_print_state_json(const fo_world *world, fo_id only, fo_error *error) {
    fo_buffer line = {0};
    fo_writer writer = fo_json_writer(&line);
    fo_state state = fo_world_state(world);
    fo_write_state(&writer, &state, only);
    bool ok = fo_print_line(&line, error);
    fo_buffer_free(&line);
    return ok;
}

static void print_value(const char *path, fo_buffer *value) {
    if (!value->failed) {
        fo_print(stdout, "  %-*s %s\n", PATH_WIDTH, path, value->bytes);
        fo_buffer_clear(value);
    }
}

static void print_fields(const fo_table *table, size_t first, size_t row, fo_buffer *value) {
    for (size_t i = first; i < table->field_count; i++) {
        const char *path = table->fields[i].path, *dot = strrchr(path, '.');
        fo_branch leaf = {i, i + 1, dot ? (size_t)(dot + 1 - path) : 0};
        fo_writer writer = fo_json_writer(value);
        if (table->fields[i].flags & FO_LIST_LENGTH) {
            char name[256];
            (void)snprintf(name, sizeof name, "%.*s", (int)fo_var_path_size(&table->fields[i]),
                           path);
            i += fo_write_var(&writer, table, &table->fields[i], row) - 1;
            print_value(name, value);
        } else if (fo_write_branch_value(&writer, table, leaf, row, (fo_filter){0})) {
            print_value(path, value);
        }
    }
}

static void print_numbered(const char *noun, const fo_table *table, fo_buffer *value) {
    for (size_t row = 0; row < table->row_count; row++) {
        fo_paint(stdout, FO_BOLD, "\n%s %" PRId64 "\n", noun,
                 fo_cell_at(table, table->fields, 0, row));
        print_fields(table, 1, row, value);
    }
}

static void print_entity(const fo_state *state, fo_sort_item entity, fo_buffer *value) {
    const fo_table *kind = &state->tables[fo_listed_table(entity)];
    fo_paint(stdout, FO_BOLD, "\nentity %" PRIu64 " (%s)\n", entity.key, kind->name);
    print_fields(kind, 1, fo_listed_row(entity), value);
    fo_queue queue = fo_find_queue(state, (fo_id)entity.key);
    if (queue.first < queue.end) {
        fo_writer writer = fo_json_writer(value);
        fo_write_queue(&writer, state, queue);
        print_value("signals", value);
    }
}

bool fo_print_state(const fo_world *world, fo_id only, fo_error *error) {
    fo_state state = fo_world_state(world);
    fo_buffer value = {0};
    fo_add_summary(&value, world);
    fo_print(stdout, "%s, seed %" PRIu64 "\n%s\n", fo_game_name(fo_world_game(world)), state.seed,
             fo_text_to_print(&value));
    fo_buffer_clear(&value);
    if (only == FO_NONE) {
        fo_paint(stdout, FO_BOLD, "\nworld\n");
        print_fields(&state.tables[FO_WORLD_TABLE], 0, 0, &value);
        print_numbered("player", &state.tables[FO_PLAYER_TABLE], &value);
        print_numbered("event", &state.tables[FO_EVENT_TABLE], &value);
    }
    fo_sorter entities = {0};
    bool ok = fo_list_entities(&state, &entities);
    FO_EACH (entity, entities) {
        if (only == FO_NONE || entity->key == (uint64_t)only) {
            print_entity(&state, *entity, &value);
        }
    }
    ok = (ok && !value.failed) || fo_fail_memory(error);
    fo_sorter_free(&entities);
    fo_buffer_free(&value);
    return ok;
}

void fo_add_summary(fo_buffer *out, const fo_world *world) {
    fo_state state = fo_world_state(world);
    size_t count = 0;
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        count += state.tables[i].row_count;
    }
    fo_label time = fo_time_label(state.tick, fo_game_tick_rate(fo_world_game(world)));
    fo_buffer_format(out, "tick %" PRId64 " (%s), %zu %s, ", state.tick, time.text, count,
                     count == 1 ? "entity" : "entities");
    if (strcmp(fo_outcome_of(world), "none") != 0) {
        fo_buffer_format(out, "%s, ", fo_outcome_of(world));
    }
    fo_buffer_format(out, "hash %016" PRIx64, fo_world_hash(world));
}

const char *fo_outcome_of(const fo_world *world) {
    const fo_table *table = &fo_world_state(world).tables[FO_WORLD_TABLE];
    const char *outcome = fo_name_at(table, fo_find_field(table, "outcome"), 0);
    return !outcome ? "none" : strcmp(outcome, "won") == 0 ? "won" : "lost";
}

static void describe_change(fo_buffer *out, const fo_change *change) {
    if (strcmp(change->a, "null") == 0 && change->b[0] == '{') {
        fo_buffer_format(out, "%s is new", change->path);
    } else if (strcmp(change->b, "null") == 0 && change->a[0] == '{') {
        fo_buffer_format(out, "%s is missing", change->path);
    } else {
        fo_buffer_format(out, "%s is %s, not %s", change->path, change->b, change->a);
    }
}

static bool add_only_change(void *out, const fo_change *change) {
    describe_change(out, change);
    return false;
}

bool fo_add_first_change(fo_buffer *out, const fo_world *expected, const fo_world *found) {
    size_t before = out->size;
    out->failed |= !fo_world_diff(expected, found, add_only_change, out);
    return out->size > before;
}

typedef struct change_list {
    fo_buffer *out;
    size_t most, count;
} change_list;

static bool add_listed_change(void *context, const fo_change *change) {
    change_list *list = context;
    if (list->count++ < list->most) {
        fo_buffer_text(list->out, "\n  ");
        describe_change(list->out, change);
    }
    return true;
}

void fo_add_changes(fo_buffer *out, const fo_world *expected, const fo_world *found, size_t most) {
    change_list list = {out, most};
    out->failed |= !fo_world_diff(expected, found, add_listed_change, &list);
    if (list.count > most) {
        fo_buffer_format(out, "\n  and %zu more", list.count - most);
    }
}
