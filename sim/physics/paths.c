#include "sim/physics/paths.h"

#include "sim/number/vec.h"
#include "sim/physics/colliders.h"
#include "sim/physics/physics.h"
#include "sim/world/observe.h"

#include <inttypes.h>

static fo_path_worker *paths_of(fo_worker *worker) {
    const fo_world *world = worker->world;
    if (!worker->paths && (worker->paths = calloc(1, sizeof *worker->paths))) {
        *worker->paths = (fo_path_worker){fo_pathfinder_create(world->game->spaces.count), -1};
    }
    fo_path_worker *paths = worker->paths;
    if (!paths || !paths->finder) {
        worker->is_out_of_memory = true;
        return NULL;
    }
    if (paths->tick != world->tick) {
        paths->tick = world->tick;
        fo_pathfinder_begin(paths->finder, world->game->limits.paths);
    }
    return paths;
}

fo_path_answer fo_ask_for_path(fo_worker *worker, fo_row asker, fo_vec from, fo_vec goal,
                               const fo_site *site) {
    const fo_world *world = worker->world;
    fo_path_worker *paths = paths_of(worker);
    if (!paths) {
        return (fo_path_answer){0};
    }
    uint32_t space = fo_space_of(world, asker);
    fo_path_query query = {&world->colliders[space], space, from, fo_half_size(asker), goal};
    if (!fo_is_watched(world, FO_NOTE_PATH, fo_get(asker, FO_ID))) {
        return fo_find_path(paths->finder, &query, NULL);
    }
    fo_path_answer answer = fo_find_path(paths->finder, &query, &paths->waypoints);
    fo_note note = {FO_NOTE_PATH, .points = paths->waypoints.items,
                    .point_count = paths->waypoints.count};
    fo_notify(world, note, asker, site);
    return answer;
}

// Limits -----------------------------------------------------------------------------------------

// The kind with the most entities, of those that ask for paths.
static const fo_kind *likeliest_cause(const fo_world *world) {
    const fo_store *most = NULL;
    FO_EACH_KIND (store, world) {
        if (fo_asks_for_paths(store) && (!most || store->count > most->count)) {
            most = store;
        }
    }
    FO_ASSERT(most);
    return most->kind;
}

void fo_count_paths(fo_world *world) {
    fo_pathfinder *finders[FO_MAX_WORKERS];
    size_t count = 0;
    for (size_t i = 0; i < world->worker_count; i++) {
        const fo_path_worker *paths = world->workers[i].paths;
        if (paths && paths->tick == world->tick) {
            finders[count++] = paths->finder;
        }
    }
    fo_path_trouble trouble = count ? fo_pathfinders_verdict(finders, count) : FO_PATHS_FINE;
    if (trouble == FO_PATHS_TOO_COSTLY) {
        const fo_kind *kind = likeliest_cause(world);
        fo_fail_at(&world->failure, FO_LIMIT, kind->where,
                   "tick %" PRId64 " would pass the limit of %" PRId64
                   " on path-finding (limits.paths); let kind %s share fewer goals and sizes",
                   world->tick, world->game->limits.paths, kind->name);
    } else if (trouble == FO_PATHS_TOO_INTRICATE) {
        fo_fail_at(&world->failure, FO_LIMIT, likeliest_cause(world)->where,
                   "tick %" PRId64 " asks for a path among too many corners that see each other; "
                   "merge small solids, or split the level into zones",
                   world->tick);
    }
    fo_check_memory(world, trouble != FO_PATHS_OUT_OF_MEMORY);
}

// Narrow gaps ------------------------------------------------------------------------------------

// FO_PATH_WALL holds two directions: of the leg, and of the wall beside it.
enum { DIRECTION_BITS = 3 };

static fo_cell pack_direction(fo_direction way) {
    return 2 + 2 * way.axis + (way.sign > 0);
}

static fo_direction unpack_direction(fo_cell cell) {
    return (fo_direction){(unsigned)(cell % (1 << DIRECTION_BITS)) / 2 - 1, cell % 2 ? 1 : -1};
}

void fo_keep_path_corner(fo_row asker, fo_vec from, const fo_path_answer *answer) {
    fo_cell wall = 0;
    if (answer->wall.sign && asker.store->kind->has_size) {
        unsigned axis = answer->leg.x ? 0 : answer->leg.y ? 1 : 2;
        fo_direction along = {axis, answer->leg.axis[axis] < 0 ? -1 : 1};
        wall = pack_direction(along) << DIRECTION_BITS | pack_direction(answer->wall);
        fo_put_vec(asker, FO_PATH_CORNER, fo_vec_add(from, answer->leg));
    }
    fo_put(asker, FO_PATH_WALL, wall);
}

void fo_stop_at_narrow_gap(const fo_collider *solids, fo_row body, fo_vec from) {
    fo_direction wall = unpack_direction(fo_get(body, FO_PATH_WALL));
    fo_direction along = unpack_direction(fo_get(body, FO_PATH_WALL) >> DIRECTION_BITS);
    fo_vec corner = fo_get_vec(body, FO_PATH_CORNER), to = fo_get_vec(body, FO_POSITION);
    fo_number line = corner.axis[wall.axis], turn = corner.axis[along.axis];
    if (from.axis[wall.axis] == line && to.axis[wall.axis] == line &&
        (turn - from.axis[along.axis]) * along.sign > 0 &&
        (to.axis[along.axis] - turn) * along.sign > 0 &&
        fo_collider_sweep(solids, fo_box_of(body), wall, 0, false).gap == 0) {
        fo_put(body, FO_POSITION + along.axis, turn);
        fo_put(body, FO_VELOCITY + along.axis, 0);
    }
}
