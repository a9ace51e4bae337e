// A scenario's share of `test --coverage`.

#include "tools/cli/games.h"
#include "tools/scenario/scenario.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Scenarios in different folders must agree on a file's name, or its goals would count twice.
static const char *name_from_here(fo_arena *arena, const char *path) {
    char here[PATH_MAX], whole[PATH_MAX];
    if (!realpath(".", here) || !realpath(path, whole)) {
        return path;
    }
    size_t size = strlen(here);
    bool is_inside = strncmp(whole, here, size) == 0 && whole[size] == '/';
    return fo_arena_format(arena, "%s", is_inside ? whole + size + 1 : whole);
}

// The user's name for a file that the scenario's game calls `file`.
static const char *name_file(fo_scenario *scenario, const char *file) {
    const fo_node *game = fo_scenario_key(scenario, "game");
    if (!game) { // The file is inside the save, and one on the disk may have other lines by now.
        const char *save = fo_scenario_path(scenario, fo_scenario_key(scenario, "load")->text);
        return fo_arena_format(scenario->arena, "%s/%s", name_from_here(scenario->arena, save),
                               file);
    }
    size_t size = strlen(scenario->path);
    if (strncmp(file, scenario->path, size) == 0 && file[size] == '.') { // It is a layer.
        return name_from_here(scenario->arena, scenario->path);
    }
    const char *built_in = strstr(file, FO_BUILT_IN_FOLDER);
    if (built_in) {
        return built_in;
    }
    return fo_builtin_file(file) && !fo_file_exists(file)
               ? fo_arena_format(scenario->arena, FO_BUILT_IN_FOLDER "%s", file)
               : name_from_here(scenario->arena, file);
}

typedef struct goal_namer {
    fo_scenario *scenario;
    fo_coverage *coverage;
    const char *file, *name; // The last file that was named. Most goals share it with the next.
} goal_namer;

static void add_goal(void *context, const fo_goal *goal) {
    goal_namer *namer = context;
    if (!namer->file || strcmp(namer->file, goal->where.file) != 0) {
        namer->file = goal->where.file;
        namer->name = name_file(namer->scenario, namer->file);
    }
    fo_goal named = *goal;
    named.where.file = namer->name;
    fo_coverage_add(namer->coverage, &named);
}

void fo_add_scenario_coverage(fo_scenario *scenario, fo_coverage *coverage) {
    coverage->failed |= scenario->goals.failed;
    fo_list_goals(scenario->game, &scenario->goals, add_goal, &(goal_namer){scenario, coverage});
}
