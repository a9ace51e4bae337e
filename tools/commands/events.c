// Recordings are played side by side, and their rows are printed in the order of the files. The
// file whose turn it is prints as it plays. The others keep their rows in temporary files
// meanwhile.
#include "sim/base/text.h"
#include "sim/model/game.h"
#include "tools/cli/cli.h"
#include "tools/events/reader.h"
#include "tools/play/ordered_jobs.h"

#include <string.h>
#include <unistd.h>

enum { PRINTED_AT = 32 << 10, SET_ASIDE_AT = 1 << 20 }; // Bytes of rows.

typedef struct file_job {
    fo_event_reader reader;
    fo_buffer text;
    FILE *set_aside; // Rows that come before those of `text`, if there are any.
    bool has_no_temporary_file, has_rows;
} file_job;

typedef struct query {
    const fo_args *args;
    unsigned types;
    const char *kind, *by, *name;
    int64_t entity, player;
    bool is_csv, is_on_terminal;

    fo_paths paths;
    file_job *slots;
    fo_progress bar;
    bool has_rows;
    int status;
} query;

// Filters ----------------------------------------------------------------------------------------

static bool read_type(const char *text, size_t size, unsigned *types, fo_error *error) {
    char name[32];
    (void)snprintf(name, sizeof name, "%.*s", (int)FO_MIN(size, sizeof name), text);
    fo_guess guess = {.wrong = name};
    for (unsigned type = 0; type < FO_ROW_TYPE_COUNT; type++) {
        if (strcmp(name, fo_row_type_names[type]) == 0) {
            *types |= 1U << type;
            return true;
        }
        fo_guess_consider(&guess, fo_row_type_names[type]);
    }
    return fo_fail(error, FO_BAD_INPUT, "no type \"%s\"%s", name, fo_guess_hint(&guess));
}

static bool read_types(const fo_args *args, unsigned *types, fo_error *error) {
    const char *text;
    for (size_t i = 0; (text = fo_flag_nth(args, "type", i)); i++) {
        do {
            size_t size = strcspn(text, ", ");
            if (!read_type(text, size, types, error)) {
                return false;
            }
            text += size + strspn(text + size, ", ");
        } while (*text);
    }
    *types = *types ? *types : FO_EVERY_ROW_TYPE;
    return true;
}

// `group` is a kind or a tag.
static bool is_in_group(const fo_game *game, const char *kind, const char *group) {
    uint32_t index = kind ? fo_index_named(game, group, FO_AS_GROUP) : FO_NO_INDEX;
    if (index == FO_NO_INDEX) {
        return false;
    }
    FO_EACH (member, game->groups.items[index].kinds) {
        if (strcmp(game->kinds.items[*member].name, kind) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_wanted(const query *q, const fo_game *game, const fo_event_row *row) {
    return (!q->entity || row->entity.id == q->entity || row->by.id == q->entity) &&
           (!q->player || row->entity.player == q->player || row->by.player == q->player) &&
           (!q->name || (row->name && strcmp(row->name, q->name) == 0)) &&
           (!q->kind || is_in_group(game, row->entity.kind, q->kind)) &&
           (!q->by || is_in_group(game, row->by.kind, q->by));
}

// Printing ---------------------------------------------------------------------------------------

// CSV has no escapes, so a name's control characters could otherwise reach a terminal.
static void print_bytes(const query *q, const char *bytes, size_t size) {
    if (q->is_csv && q->is_on_terminal) {
        fo_print(stdout, "%.*s", (int)size, bytes);
    } else if (size) {
        (void)fwrite(bytes, 1, size, stdout);
    }
}

static void print_rows(const query *q, file_job *file) {
    fo_error *error = &file->reader.error;
    if (file->set_aside) {
        char block[PRINTED_AT];
        bool ok = fflush(file->set_aside) == 0 && !ferror(file->set_aside) &&
                  fseek(file->set_aside, 0, SEEK_SET) == 0;
        while (ok && !feof(file->set_aside)) {
            print_bytes(q, block, fread(block, 1, sizeof block, file->set_aside));
            ok = !ferror(file->set_aside);
        }
        if (!ok) {
            fo_fail_system(error, file->reader.path, "keep its rows in a temporary file");
            fo_buffer_clear(&file->text);
        }
        (void)fclose(file->set_aside);
        file->set_aside = NULL;
    }
    if (file->text.failed) {
        fo_fail_memory(error);
    } else {
        print_bytes(q, file->text.bytes, file->text.size);
    }
    fo_buffer_clear(&file->text);
}

// Where no temporary file can be made, as in some containers, the rows stay in memory.
static void set_rows_aside(file_job *file) {
    if (!file->set_aside && !file->has_no_temporary_file) {
        file->set_aside = tmpfile();
        file->has_no_temporary_file = !file->set_aside;
    }
    if (file->set_aside && !file->text.failed) {
        (void)fwrite(file->text.bytes, 1, file->text.size, file->set_aside);
        fo_buffer_clear(&file->text);
    }
}

static void play_file(void *context, fo_ordered_job job) {
    const query *q = context;
    file_job *file = &q->slots[job.slot];
    fo_event_reader *reader = &file->reader;
    *reader = (fo_event_reader){q->paths.items[job.index], fo_flag_text(q->args, "from"),
                                fo_flag_text(q->args, "to"), q->types};
    fo_row_format format = {reader->path, q->is_csv};
    while (fo_read_events(reader)) {
        format.tick_rate = reader->game->tick_rate;
        format.dimensions = reader->game->dimensions;
        FO_EACH (row, reader->rows) {
            if (is_wanted(q, reader->game, row)) {
                fo_add_row(&file->text, &format, row);
                file->has_rows = true;
            }
        }
        if (file->text.size < PRINTED_AT) {
            continue;
        }
        if (fo_job_is_next(job)) {
            print_rows(q, file);
        } else if (file->text.size >= SET_ASIDE_AT) {
            set_rows_aside(file);
        }
        if (!file->text.size && fo_output_failed()) {
            break;
        }
    }
    fo_row_format_free(&format);
    fo_event_reader_close(reader);
}

static void free_file(file_job *file) {
    fo_event_reader_free(&file->reader);
    fo_buffer_free(&file->text);
    if (file->set_aside) {
        (void)fclose(file->set_aside);
    }
    *file = (file_job){0};
}

static bool finish_file(void *context, size_t index, size_t slot) {
    query *q = context;
    file_job *file = &q->slots[slot];
    print_rows(q, file);
    (void)fflush(stdout);
    if (file->reader.error.code != FO_OK || file->reader.warnings.size) {
        fo_progress_clear(&q->bar);
    }
    int status = fo_complain_of_reader(&file->reader);
    q->status = FO_MAX(q->status, status);
    q->has_rows |= file->has_rows;
    free_file(file);
    if (!q->is_on_terminal) {
        fo_progress_update(&q->bar, index + 1);
    }
    return !fo_output_failed();
}

static bool print_table(query *q, fo_job_pool *pool, fo_error *error) {
    size_t slot_count = pool ? fo_ordered_slot_count(pool) : 0;
    q->slots = pool ? calloc(slot_count, sizeof *q->slots) : NULL;
    if (!q->slots) {
        return fo_fail_memory(error);
    }
    if (q->is_csv) {
        fo_print(stdout, "%s\n", fo_csv_header);
    }
    q->bar = (fo_progress){.label = "replaying", .total = q->paths.count};
    fo_run_in_order(pool, &(fo_ordered_jobs){q->paths.count, play_file, finish_file, q});
    fo_progress_clear(&q->bar);
    for (size_t i = 0; i < slot_count; i++) {
        free_file(&q->slots[i]);
    }
    free(q->slots);
    if (!q->has_rows && q->status == FO_EXIT_FINE) {
        FO_WARN("there are no such rows");
    }
    return true;
}

static int run_events(const fo_args *args) {
    query q = {
        .args = args,
        .kind = fo_flag_text(args, "kind"),
        .by = fo_flag_text(args, "by"),
        .name = fo_flag_text(args, "name"),
        .entity = (int64_t)fo_flag_whole(args, "entity"),
        .player = (int64_t)fo_flag_whole(args, "player"),
        .is_csv = fo_flag_given(args, "csv"),
        .is_on_terminal = isatty(STDOUT_FILENO),
    };
    fo_error error;
    bool ok = read_types(args, &q.types, &error);
    for (size_t i = 0; ok && i < args->operand_count; i++) {
        ok = fo_find_recordings(args->operands[i], &q.paths, &error);
    }
    fo_job_pool *pool = fo_job_pool_create((size_t)fo_flag_whole(args, "threads"));
    ok = ok && print_table(&q, pool, &error);
    fo_job_pool_destroy(pool);
    fo_paths_free(&q.paths);
    return ok ? q.status : fo_complain(NULL, &error);
}

const fo_command fo_command_events = {
    .name = "events",
    .operands = {"FILE..."},
    .help = "Print what happened in recordings, as a table.",
    .details =
        "A FILE may be a folder. Each row is a line of JSON, unless you give --csv. The types are\n"
        "join, leave, press, spawn, become, remove, damage, death, enter, event, wave, outcome,\n"
        "restart, bookmark, failure, load, reload and gap. A row must pass every filter.",
    .flags =
        FO_FLAGS({"csv", FO_FLAG_SWITCH, NULL, "Print CSV, with a header."},
                 {"type", FO_FLAG_TEXT, "TYPES", "Only rows of these types, such as damage,death.",
                  .repeats = true},
                 {"kind", FO_FLAG_TEXT, "KIND", "Only rows whose entity has this kind or tag."},
                 {"by", FO_FLAG_TEXT, "KIND", "Only rows whose `by` has this kind or tag."},
                 {"entity", FO_FLAG_WHOLE, "ID", "Only rows whose `entity` or `by` is this.",
                  .least = 1, .most = FO_INTEGER_MAX},
                 {"player", FO_FLAG_WHOLE, "N", "Only rows whose `player` or `by_player` is this.",
                  .least = 1, .most = FO_INTEGER_MAX},
                 {"name", FO_FLAG_TEXT, "TEXT", "Only rows with this name."},
                 {"from", FO_FLAG_TEXT, "TICK", "Only rows from this tick, time or bookmark on."},
                 {"to", FO_FLAG_TEXT, "TICK", "Only rows up to this one."}, FO_THREADS_FLAG),
    .run = run_events,
};
