// Reading a scenario's keys.
#include "tools/scenario/plot.h"
#include "tools/cli/files.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SEEDS = 100000 };

const fo_node *fo_plot_key(const fo_plot *plot, const char *key) {
    const fo_node *found = NULL;
    for (size_t i = plot->scope_count; !found && i > 0; i--) {
        found = fo_child(plot->scopes[i - 1], key);
    }
    return found;
}

const char *fo_plot_path(fo_plot *plot, const char *relative) {
    const char *slash = strrchr(plot->path, '/');
    int size = slash && relative[0] != '/' ? (int)(slash - plot->path) + 1 : 0;
    return fo_arena_format(plot->arena, "%.*s%s", size, plot->path, relative);
}

static void read_seeds(fo_plot *plot) {
    plot->seed_count = 1;
    const fo_node *one = NULL, *many = NULL;
    for (size_t i = plot->scope_count; !one && !many && i > 0; i--) {
        one = fo_child(plot->scopes[i - 1], "seed");
        many = fo_child(plot->scopes[i - 1], "seeds");
    }
    const fo_node *node = many ? many : one;
    const char *text = fo_read_text(plot->reader, node), *ends[2];
    if (!text) {
        return;
    }
    fo_split_range(plot, text, ends);
    uint64_t last;
    if (one && many) {
        fo_refuse(plot->reader, many, "give `seed` or `seeds`, not both");
    } else if (fo_plot_key(plot, "load")) {
        fo_refuse(plot->reader, node, "a save carries its own seed");
    } else if (!fo_parse_whole(ends[0], &plot->first_seed) || !fo_parse_whole(ends[1], &last) ||
               last < plot->first_seed || (ends[0] == ends[1]) != (node == one)) {
        fo_refuse(plot->reader, node, "expected %s, not \"%.60s\"",
                  many ? "a range such as 1..200" : "a whole number", text);
    } else if (last - plot->first_seed >= MAX_SEEDS) {
        fo_refuse(plot->reader, node, "a scenario runs at most %d seeds", MAX_SEEDS);
    } else {
        plot->seed_count = last - plot->first_seed + 1;
    }
}

// Loads it once now, for its tick and its game, and to find what is wrong with it.
static void read_save(fo_plot *plot, const fo_node *node) {
    const char *name = fo_read_text(plot->reader, node);
    if (!name) {
        return;
    }
    const char *path = fo_plot_path(plot, name);
    fo_error error;
    fo_loaded loaded = {0};
    if (!fo_read_file(path, FO_MAX_DATA_FILE, &plot->save, &error) ||
        !fo_load(
            &(fo_load_def){.file = {plot->save.bytes, plot->save.size}, .world.game = plot->game},
            &loaded, &error)) {
        fo_refuse(plot->reader, node, "%s: %s", path, error.message);
        return;
    }
    plot->start_tick = fo_world_tick(loaded.world);
    plot->game = plot->game ? plot->game : loaded.game;
    fo_world_destroy(loaded.world);
}

static void hear_game(void *context, const fo_error *problem) {
    if (problem->code != FO_OK) {
        fo_report_problem(context, problem);
    }
}

static void read_game(fo_plot *plot) {
    const fo_node *addition =
        fo_plot_key(plot, "with") ? fo_plot_key(plot, "with") : fo_plot_key(plot, "alone");
    if (fo_plot_key(plot, "game")) {
        plot->game = fo_build_plot_game(plot, (fo_listener){hear_game, plot->reader->report});
    } else if (!fo_plot_key(plot, "load") || addition) {
        fo_refuse(plot->reader, addition ? addition : plot->own, "this scenario needs a `game`");
    }
    if (!plot->reader->report->error_count) {
        read_save(plot, fo_plot_key(plot, "load"));
    }
}

// An expectation about ticks that are never played could not fail.
static void check_ticks(fo_plot *plot, const fo_expectation *expectation) {
    FO_EACH (stretch, expectation->phrase.ticks) {
        int64_t first = stretch->first == FO_OPEN_START ? plot->start_tick + 1 : stretch->first;
        int64_t last = stretch->last == FO_END ? first : stretch->last;
        if (first == FO_END) {
            continue;
        }
        if (first < plot->start_tick || last < first || last > plot->last_tick) {
            fo_refuse(plot->reader, expectation->key,
                      "\"%.60s\" is not within the run, which goes from tick %" PRId64
                      " to %" PRId64,
                      expectation->key->text, plot->start_tick, plot->last_tick);
        }
    }
}

static void read_length(fo_plot *plot) {
    const fo_node *node = fo_plot_key(plot, "run");
    const char *text = fo_read_text(plot->reader, node);
    plot->last_tick = plot->latest_named;
    if (node && !(text && fo_read_moment(plot, node, text, &plot->last_tick))) {
        return;
    }
    if (plot->last_tick < plot->start_tick) {
        fo_refuse(plot->reader, node ? node : plot->own,
                  "say how long this scenario runs, as in `run: 10s`; it starts at tick %" PRId64,
                  plot->start_tick);
        return;
    }
    FO_EACH (expectation, plot->expectations) {
        check_ticks(plot, expectation);
    }
}

void fo_read_plot(fo_plot *plot) {
    read_seeds(plot);
    read_game(plot);
    if (plot->reader->report->error_count) {
        return;
    }
    plot->latest_named = -1;
    for (size_t i = 0; i < plot->scope_count; i++) {
        fo_read_lets(plot, fo_child(plot->scopes[i], "let"));
    }
    for (size_t i = 0; i < plot->scope_count; i++) {
        fo_read_orders(plot, fo_child(plot->scopes[i], "inputs"));
        fo_read_expectations(plot, fo_child(plot->scopes[i], "expect"));
    }
    if (plot->reader->report->error_count) {
        return;
    }
    if (plot->expectations.count) {
        read_length(plot);
    } else {
        fo_refuse(plot->reader, plot->own, "this scenario has nothing under `expect`");
    }
}
