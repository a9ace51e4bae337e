#include "sim/base/text.h"
#include "sim/ldtk/project.h"
#include "sim/number/decimal.h"
#include "sim/state/writer.h"
#include "tools/cli/cli.h"

#include <string.h>

typedef struct listing {
    const char *path;
    bool is_json;
    fo_arena arena;
    fo_report report;
    fo_reader reader;
    fo_buffer file, text;
} listing;

typedef struct tally {
    const char *name;
    size_t count;
} tally;

typedef FO_LIST(tally) tallies;

static bool read_source(listing *job, const char *path, fo_source *source, fo_error *error) {
    bool is_read = fo_read_file(path, FO_MAX_TEXT_FILE, &job->file, error);
    *source = (fo_source){path, job->file.bytes, job->file.size};
    return is_read;
}

static bool read_beside(void *context, const char *path, fo_source *source, fo_error *error) {
    listing *job = context;
    int folder = (int)fo_folder_size(job->path);
    return read_source(job, fo_arena_format(&job->arena, "%.*s%s", folder, job->path, path), source,
                       error);
}

static size_t *count_of(listing *job, tallies *list, const char *name) {
    FO_EACH (known, *list) {
        if (strcmp(known->name, name) == 0) {
            return &known->count;
        }
    }
    tally *added = FO_ADD(&job->arena, *list);
    added->name = name;
    return &added->count;
}

static tallies count_cells(listing *job, const fo_ldtk_level *level) {
    tallies cells = {0};
    for (size_t i = 0; i < level->layers.count; i++) {
        const fo_ldtk_layer *layer = &level->layers.items[i];
        size_t *count = layer->cells ? count_of(job, &cells, layer->name) : NULL;
        for (size_t cell = 0; count && cell < layer->columns * layer->rows; cell++) {
            *count += layer->cells[cell] != 0;
        }
    }
    return cells;
}

static tallies count_entities(listing *job, const fo_ldtk_level *level) {
    tallies entities = {0};
    for (size_t i = 0; i < level->entities.count; i++) {
        ++*count_of(job, &entities, level->entities.items[i].name);
    }
    return entities;
}

static void write_tallies(fo_writer *json, const char *key, tallies list) {
    fo_write_map(fo_key(json, key));
    FO_EACH (item, list) {
        fo_write_unsigned(fo_key(json, item->name), item->count);
    }
    fo_write_end(json);
}

static void write_levels(listing *job, fo_ldtk *project) {
    fo_writer json = fo_json_writer(&job->text);
    fo_write_map(&json);
    fo_write_list(fo_key(&json, "levels"));
    FO_EACH (level, project->levels) {
        fo_write_map(&json);
        fo_write_text(fo_key(&json, "name"), level->name);
        fo_write_vec(fo_key(&json, "size"), level->size, 2);
        write_tallies(&json, "cells", count_cells(job, level));
        write_tallies(&json, "entities", count_entities(job, level));
        fo_write_end(&json);
    }
    fo_write_end(&json);
    fo_write_end(&json);
    if (!fo_print_line(&job->text, NULL)) {
        fo_arena_give_up(&job->arena);
    }
}

static void print_tallies(const char *title, tallies list) {
    FO_EACH (item, list) {
        fo_print(stdout, "  %-9s %7zu  %s\n", item == list.items ? title : "", item->count,
                 item->name);
    }
}

static void print_levels(listing *job, fo_ldtk *project) {
    FO_EACH (level, project->levels) {
        fo_paint(stdout, FO_BOLD, "%s", level->name);
        fo_print(stdout, "  %s x %s\n", fo_spell(level->size.x).text, fo_spell(level->size.y).text);
        print_tallies("cells", count_cells(job, level));
        print_tallies("entities", count_entities(job, level));
    }
}

static void list_project(void *context) {
    listing *job = context;
    fo_source source;
    fo_error error;
    fo_ldtk project;
    job->reader = fo_reader_make(&job->arena, &job->report);
    if (!read_source(job, job->path, &source, &error)) {
        fo_report_problem(&job->report, &error);
    } else if (fo_read_ldtk(&job->reader, source, read_beside, job, &project)) {
        (job->is_json ? write_levels : print_levels)(job, &project);
    }
}

static int run(const fo_args *args) {
    listing job = {args->operands[0], fo_flag_given(args, "json"),
                   .report = {fo_complainer(), FO_BAD_GAME}};
    if (!fo_arena_try(&job.arena, list_project, &job)) {
        fo_report_error(&job.report, (fo_where){job.path}, "out of memory");
    }
    int status = job.report.error_count ? FO_EXIT_BAD : FO_EXIT_FINE;
    fo_reader_free(&job.reader);
    fo_arena_free(&job.arena);
    fo_buffer_free(&job.file);
    fo_buffer_free(&job.text);
    return status;
}

const fo_command fo_command_level = {
    .name = "level",
    .operands = {"FILE"},
    .help = "List what an LDtk project holds.",
    .details =
        "For each level: its size, the filled cells of each IntGrid layer, and its entities.\n"
        "These are the names that a game's `levels` key maps.",
    .flags = FO_FLAGS({"json", FO_FLAG_SWITCH, NULL, "Print the list as JSON."}),
    .run = run,
};
