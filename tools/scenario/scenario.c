#include "tools/scenario/scenario.h"

#include "sim/base/text.h"
#include "tools/cli/files.h"
#include "tools/cli/output.h"
#include "tools/cli/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SEEDS = 100000 };

const fo_node *fo_scenario_key(const fo_scenario *scenario, const char *key) {
    const fo_node *found = NULL;
    for (size_t i = scenario->scope_count; !found && i > 0; i--) {
        found = fo_child(scenario->scopes[i - 1], key);
    }
    return found;
}

const char *fo_scenario_path(fo_scenario *scenario, const char *relative) {
    int size = relative[0] == '/' ? 0 : (int)fo_folder_size(scenario->path);
    return fo_arena_format(scenario->arena, "%.*s%s", size, scenario->path, relative);
}

const fo_pair **fo_pairs_as_written(fo_arena *arena, const fo_node *map) {
    size_t count = fo_count_of(map, FO_MAP);
    const fo_pair **pairs = FO_NEW(arena, const fo_pair *, count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && pairs[place - 1]->key.offset > map->pairs[i].key.offset; place--) {
            pairs[place] = pairs[place - 1];
        }
        pairs[place] = &map->pairs[i];
    }
    return pairs;
}

static void read_seeds(fo_scenario *scenario) {
    scenario->seed_count = 1;
    const fo_node *one = NULL, *many = NULL;
    for (size_t i = scenario->scope_count; !one && !many && i > 0; i--) {
        one = fo_child(scenario->scopes[i - 1], "seed");
        many = fo_child(scenario->scopes[i - 1], "seeds");
    }
    const fo_node *node = many ? many : one;
    const char *text = fo_read_text(scenario->reader, node), *ends[2];
    if (!text) {
        return;
    }
    fo_split_range(scenario, text, ends);
    uint64_t last;
    if (one && many) {
        fo_refuse(scenario->reader, many, "give `seed` or `seeds`, not both");
    } else if (fo_scenario_key(scenario, "load")) {
        fo_refuse(scenario->reader, node, "a save carries its own seed");
    } else if (!fo_parse_whole(ends[0], &scenario->first_seed) || !fo_parse_whole(ends[1], &last) ||
               last < scenario->first_seed || (ends[0] == ends[1]) != (node == one)) {
        fo_refuse(scenario->reader, node, "expected %s, not \"%.60s\"",
                  many ? "a range such as 1..200" : "a whole number", text);
    } else if (last - scenario->first_seed >= MAX_SEEDS) {
        fo_refuse(scenario->reader, node, "a scenario runs at most %d seeds", MAX_SEEDS);
    } else {
        scenario->seed_count = last - scenario->first_seed + 1;
    }
}

static void warn_of_damage(void *path, const fo_error *problem) {
    if (problem->code == FO_OK) {
        FO_WARN("%s: %s", (const char *)path, problem->message);
    }
}

// Loads it once now, for its tick and its game, and to find what is wrong with it.
static void read_save(fo_scenario *scenario, const fo_node *node) {
    const char *name = fo_read_text(scenario->reader, node);
    if (!name) {
        return;
    }
    const char *path = fo_scenario_path(scenario, name);
    fo_error error;
    fo_loaded loaded = {0};
    if (!fo_read_file(path, FO_MAX_DATA_FILE, &scenario->save, &error) ||
        !fo_load(&(fo_load_def){.file = {scenario->save.bytes, scenario->save.size},
                                .world.game = scenario->game,
                                .listener = {warn_of_damage, (void *)path}},
                 &loaded, &error)) {
        fo_refuse(scenario->reader, node, "%s: %s", path, error.message);
        return;
    }
    scenario->start_tick = fo_world_tick(loaded.world);
    scenario->game = scenario->game ? scenario->game : loaded.game;
    fo_world_destroy(loaded.world);
}

static void hear_game(void *context, const fo_error *problem) {
    if (problem->code != FO_OK) {
        fo_report_problem(context, problem);
    }
}

static void read_game(fo_scenario *scenario) {
    static const char *const changes[] = {"with", "alone", "set", "sweep"};
    const fo_node *addition = NULL;
    for (size_t i = 0; !addition && i < FO_COUNT(changes); i++) {
        addition = fo_scenario_key(scenario, changes[i]);
    }
    if (fo_scenario_key(scenario, "game")) {
        scenario->game =
            fo_build_scenario_game(scenario, (fo_listener){hear_game, scenario->reader->report});
    } else if (!fo_scenario_key(scenario, "load") || addition) {
        fo_refuse(scenario->reader, addition ? addition : scenario->own,
                  "this scenario needs a `game`");
    }
    if (!scenario->reader->report->error_count) {
        read_save(scenario, fo_scenario_key(scenario, "load"));
    }
}

// An expectation about ticks that are never played could not fail.
static void check_ticks(fo_scenario *scenario, const fo_expectation *expectation) {
    FO_EACH (range, expectation->phrase.ticks) {
        int64_t first = range->first == FO_OPEN_START ? scenario->start_tick + 1 : range->first;
        int64_t last = range->last == FO_END ? first : range->last;
        if (first == FO_END) {
            continue;
        }
        if (first < scenario->start_tick || last < first || last > scenario->last_tick) {
            fo_refuse(scenario->reader, expectation->key,
                      "\"%.60s\" is not within the run, which goes from tick %" PRId64
                      " to %" PRId64,
                      expectation->key->text, scenario->start_tick, scenario->last_tick);
        }
    }
}

static void read_length(fo_scenario *scenario) {
    const fo_node *node = fo_scenario_key(scenario, "run");
    const char *text = fo_read_text(scenario->reader, node);
    scenario->last_tick = scenario->latest_named;
    if (node && !(text && fo_read_moment(scenario, node, text, &scenario->last_tick))) {
        return;
    }
    if (scenario->last_tick < scenario->start_tick) {
        fo_refuse(scenario->reader, node ? node : scenario->own,
                  "say how long this scenario runs, as in `run: 10s`; it starts at tick %" PRId64,
                  scenario->start_tick);
        return;
    }
    FO_EACH (expectation, scenario->expectations) {
        check_ticks(scenario, expectation);
    }
}

// Reads all that holds an expression.
static void read_expressions(fo_scenario *scenario) {
    scenario->latest_named = -1;
    for (size_t i = 0; i < scenario->scope_count; i++) {
        fo_read_lets(scenario, fo_child(scenario->scopes[i], "let"));
    }
    for (size_t i = 0; i < scenario->scope_count; i++) {
        fo_read_scenario_inputs(scenario, fo_child(scenario->scopes[i], "inputs"));
        fo_read_expectations(scenario, fo_child(scenario->scopes[i], "expect"));
    }
    fo_read_measures(scenario);
    scenario->until = fo_read_condition(scenario, fo_scenario_key(scenario, "until"));
    fo_prepare_tracker(scenario);
}

void fo_read_scenario(fo_scenario *scenario) {
    read_seeds(scenario);
    read_game(scenario);
    if (scenario->reader->report->error_count) {
        return;
    }
    read_expressions(scenario);
    if (scenario->reader->report->error_count) {
        return;
    }
    if (scenario->expectations.count || scenario->measures.count) {
        read_length(scenario);
    } else {
        fo_refuse(scenario->reader, scenario->own,
                  "this scenario has nothing under `expect` or `measure`");
    }
}

void fo_add_scenario_copy(fo_scenario *scenario) {
    fo_scenario *copy = FO_NEW(scenario->arena, fo_scenario, 1);
    *copy = (fo_scenario){
        .reader = scenario->reader,
        .arena = scenario->arena,
        .path = scenario->path,
        .own = scenario->own,
        .scopes = scenario->scopes,
        .scope_count = scenario->scope_count,
        .sweep = scenario->sweep,
        .original = scenario,
        .game = scenario->game,
        .save = scenario->save,
        .log = scenario->log,
        .first_seed = scenario->first_seed,
        .seed_count = scenario->seed_count,
        .start_tick = scenario->start_tick,
        .last_tick = scenario->last_tick,
    };
    *FO_ADD(scenario->arena, scenario->copies) = copy;
    read_expressions(copy);
}

static void free_own_parts(fo_scenario *scenario) {
    fo_free_expressions(scenario);
    FO_EACH (expectation, scenario->expectations) {
        fo_buffer_free(&expectation->parts);
    }
    fo_tracker_free(&scenario->tracker);
    fo_inputs_free(&scenario->due);
    fo_buffer_free(&scenario->text);
}

void fo_scenario_free(fo_scenario *scenario) {
    FO_EACH (copy, scenario->copies) {
        free_own_parts(*copy);
    }
    free_own_parts(scenario);
    fo_game_destroy(scenario->game);
    fo_buffer_free(&scenario->save);
    fo_inputs_free(&scenario->log);
    FO_FREE(scenario->measurements.runs);
    FO_FREE(scenario->measurements.values);
    fo_counts_free(&scenario->goals);
    fo_buffer_free(&scenario->message);
    fo_buffer_free(&scenario->recording);
    *scenario = (fo_scenario){0};
}
