// Making a game from its files, and reporting its mistakes in the order that people read them.
#include "sim/load/excerpt.h"
#include "sim/script/script.h"

#include <string.h>

enum { MOST_PROBLEMS = FO_COUNT((fo_report){0}.heard) + 1 };

// Problems are found part by part, but people read them from the top of each file down.
typedef struct loading {
    const fo_game_def *def;
    fo_game *game;
    fo_reader reader, level_reader;
    fo_report report;
    fo_error problems[MOST_PROBLEMS];
    size_t problem_count;
} loading;

static bool comes_before(const fo_error *a, const fo_error *b) {
    int order = strcmp(a->file, b->file);
    return order ? order < 0 : a->line != b->line ? a->line < b->line : a->column < b->column;
}

static void file_problem(void *context, const fo_error *problem) {
    loading *job = context;
    FO_ASSERT(job->problem_count < MOST_PROBLEMS);
    size_t place = job->problem_count++;
    for (; place && comes_before(problem, &job->problems[place - 1]); place--) {
        job->problems[place] = job->problems[place - 1];
    }
    job->problems[place] = *problem;
}

static void tell_problems(const loading *job, fo_error *error) {
    for (const fo_error *problem = job->problems; problem < job->problems + job->problem_count;
         problem++) {
        fo_hear(job->def->listener, problem);
        if (error && problem->code != FO_OK) {
            *error = *problem;
            error = NULL;
        }
    }
}

static void free_readers(loading *job) {
    fo_reader_free(&job->level_reader);
    fo_reader_free(&job->reader);
}

static void load(void *context) {
    loading *job = context;
    job->reader = fo_reader_make(&job->game->arena, &job->report);
    fo_loader loader = {job->def, job->game, &job->game->arena, &job->reader, &job->level_reader};
    const fo_node *root = job->game->is_excerpt ? fo_read_excerpt(&loader, job->def->sources[0])
                                                : fo_load_files(&loader);
    bool is_whole = root && fo_load_game(&loader, root);
    bool needs_excerpt = loader.predicts && !job->game->is_excerpt;
    if (!needs_excerpt) {
        free_readers(job); // The nodes of a large level take more memory than the game does.
    }
    if (is_whole) {
        fo_compile_game(job->game, &job->report);
    }
    if (is_whole && needs_excerpt && !job->report.error_count) {
        fo_make_excerpt(&loader);
    }
}

static fo_game *make_game(const fo_game_def *def, bool explain, bool is_excerpt, fo_error *error) {
    if (!def->source_count) {
        fo_fail(error, FO_BAD_GAME, "the game has no files");
        return NULL;
    }
    fo_game *game = calloc(1, sizeof *game);
    loading *job = calloc(1, sizeof *job);
    bool had_memory = game && job, is_good = false;
    if (had_memory) {
        game->explains = explain;
        game->is_excerpt = is_excerpt;
        job->def = def;
        job->game = game;
        job->report = (fo_report){{file_problem, job}, FO_BAD_GAME};
        had_memory = fo_arena_try(&game->arena, load, job);
        is_good = had_memory && !job->report.error_count;
        free_readers(job);
        tell_problems(job, error);
    }
    free(job);
    if (!had_memory) {
        fo_error lack;
        fo_fail_memory(&lack);
        fo_hear(def->listener, &lack);
        fo_fail_memory(error);
    }
    if (!is_good) {
        fo_game_destroy(game);
        return NULL;
    }
    return game;
}

fo_game *fo_game_compile(const fo_game_def *def, bool explain, fo_error *error) {
    return make_game(def, explain, false, error);
}

fo_game *fo_game_from_excerpt(const void *bytes, size_t size, fo_error *error) {
    fo_source source = {"the excerpt", size ? bytes : "", size};
    return make_game(&(fo_game_def){&source, 1}, false, true, error);
}

fo_source fo_game_excerpt(const fo_game *game) {
    return game->excerpt;
}

fo_game *fo_game_create(const fo_game_def *def, fo_error *error) {
    return fo_game_compile(def, false, error);
}

void fo_game_destroy(fo_game *game) {
    if (!game) {
        return;
    }
    FO_EACH (space, game->spaces) {
        fo_free_space(space);
    }
    fo_arena_free(&game->arena);
    free(game);
}

const fo_source *fo_game_sources(const fo_game *game, size_t *count) {
    *count = game->sources.count;
    return game->sources.items;
}

const char *fo_game_name(const fo_game *game) {
    return game->name;
}

unsigned fo_game_tick_rate(const fo_game *game) {
    return game->tick_rate;
}

unsigned fo_game_dimensions(const fo_game *game) {
    return game->dimensions;
}
