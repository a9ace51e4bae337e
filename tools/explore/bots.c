// A bot knows nothing of a game but its inputs. Each episode has its own habits, and leaves some
// inputs out altogether: one that pressed everything would keep interrupting itself.
#include "tools/explore/bots.h"

#include "foliot/number.h"
#include "sim/model/fields.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"

#include <string.h>

enum { STEERING_PERIOD = 6, LEAVING_ODDS = 2000, JOINING_ODDS = 100 };

// How far from an entity a bot may point, where there are no bounds to point within.
#define POINTING_REACH (512 * FO_ONE)

typedef struct turn {
    fo_bot *bot;
    const fo_world *world;
    const fo_game *game;
    fo_random *random;
    fo_moves *moves;
    size_t table, row; // Of the bot's entity.
    fo_vec way;        // Where the bot means to go; zero if nowhere.
} turn;

fo_bot fo_make_bot(fo_random *random, int64_t player) {
    static const int intents[] = {1, 1, 1, 0, 0, -1};
    fo_bot bot = {.player = player};
    bot.unused = fo_random_below(random, 2) ? fo_random_below(random, UINT64_MAX) : 0;
    bot.tempo = UINT64_C(2) << fo_random_below(random, 6);
    bot.intent = intents[fo_random_below(random, FO_COUNT(intents))];
    bot.target_seed = fo_random_below(random, UINT64_MAX);
    return bot;
}

static fo_vec position_of(const fo_table *table, size_t row) {
    return fo_vec_at(table, fo_find_field(table, "position"), row);
}

// Places -----------------------------------------------------------------------------------------

static fo_vec own_position(const turn *now) {
    return position_of(&fo_world_state(now->world).tables[now->table], now->row);
}

// NULL if the bot's entity is in none.
static const fo_zone *own_zone(const turn *now) {
    const char *name =
        fo_world_get_name(now->world, fo_world_player_entity(now->world, now->bot->player), "zone");
    return fo_zone_named(now->game, name ? fo_find_symbol(now->game, name) : 0);
}

static const fo_space *space_of(const turn *now, const fo_zone *zone) {
    return &now->game->spaces.items[zone ? zone->space : 0];
}

// One of the portals, or a box of one of the regions, where the bot is. NULL if there is none.
static const fo_box *choose_landmark(const turn *now, uint64_t seed) {
    const fo_zone *zone = own_zone(now);
    const fo_space *space = space_of(now, zone);
    size_t portals = zone ? zone->portals.count : 0, count = portals + space->regions.count;
    if (!count) {
        return NULL;
    }
    size_t chosen = (size_t)(seed % count);
    if (chosen < portals) {
        return &zone->portals.items[chosen].box;
    }
    const fo_region *region = &space->regions.items[chosen - portals];
    return region->boxes.count ? &region->boxes.items[seed / count % region->boxes.count] : NULL;
}

// The way to a landmark, or to the oldest or newest entity of a kind. The bot picks the same one
// for as long as it lasts.
static fo_vec find_way(const turn *now) {
    fo_state state = fo_world_state(now->world);
    uint64_t seed = now->bot->target_seed, best = 0;
    fo_vec here = own_position(now), there = here;
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        const fo_table *table = &state.tables[i];
        uint64_t liking = fo_mix(seed, i);
        if (i != now->table && table->row_count && liking > best) {
            best = liking;
            there = position_of(table, seed % 2 ? 0 : table->row_count - 1);
        }
    }
    const fo_box *landmark = !best || seed % 4 == 0 ? choose_landmark(now, seed / 4) : NULL;
    fo_vec way = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        if (landmark) {
            there.axis[axis] = (landmark->min.axis[axis] + landmark->max.axis[axis]) / 2;
        }
        way.axis[axis] = fo_subtract(there.axis[axis], here.axis[axis]) * now->bot->intent;
    }
    return way;
}

// Each kind is as likely as any other, so that one tower among many creeps is still clicked on.
static fo_vec choose_entity_position(const turn *now) {
    fo_state state = fo_world_state(now->world);
    const fo_table *chosen = &state.tables[now->table];
    for (size_t i = FO_FIRST_KIND_TABLE, seen = 0; i < state.table_count; i++) {
        if (state.tables[i].row_count && fo_random_below(now->random, ++seen) == 0) {
            chosen = &state.tables[i];
        }
    }
    return position_of(chosen, (size_t)fo_random_below(now->random, chosen->row_count));
}

// Where a player might click: on an entity, near one, on a landmark, or anywhere.
static fo_vec choose_point(const turn *now) {
    enum { ON_ENTITY, NEAR_ENTITY, ON_LANDMARK, ANYWHERE, CHOICES };
    uint64_t choice = fo_random_below(now->random, CHOICES);
    fo_vec point = choose_entity_position(now);
    if (choice == ON_ENTITY) {
        return point;
    }
    fo_number reach = POINTING_REACH >> fo_random_below(now->random, 8);
    fo_box box = {fo_vec_subtract(point, (fo_vec){{reach, reach, reach}}),
                  fo_vec_add(point, (fo_vec){{reach, reach, reach}})};
    const fo_space *space = space_of(now, own_zone(now));
    const fo_box *landmark = choice == ON_LANDMARK
                                 ? choose_landmark(now, fo_random_below(now->random, UINT64_MAX))
                                 : NULL;
    box = landmark ? *landmark : choice != NEAR_ENTITY && space->has_bounds ? space->bounds : box;
    // In three dimensions, a pointer points at the floor.
    const size_t axes[] = {0, now->game->dimensions - 1};
    point = own_position(now);
    for (size_t i = 0; i < FO_COUNT(axes); i++) {
        fo_number least = box.min.axis[axes[i]], span = box.max.axis[axes[i]] - least;
        point.axis[axes[i]] = least + (fo_number)fo_random_below(now->random, (uint64_t)span + 1);
    }
    return point;
}

// Inputs -----------------------------------------------------------------------------------------

// A look is kept as JSON without spaces, in which quotes within a text are escaped.
static bool aims_at_a_point(const fo_input_def *input) {
    return input->look && strstr(input->look, "\"aim\":\"point\"");
}

static fo_number choose_size(const turn *now, const fo_input_def *input) {
    static const int64_t sizes[] = {1, 1, 1, 2, 3, 10, 100, 1000};
    if (!input->has_max) {
        return fo_whole(sizes[fo_random_below(now->random, FO_COUNT(sizes))]);
    }
    return fo_random_below(now->random, 4)
               ? input->max
               : input->max / 8 * (fo_number)fo_random_below(now->random, 8);
}

static fo_vec choose_vec(const turn *now, const fo_input_def *input) {
    if (aims_at_a_point(input)) {
        return choose_point(now);
    }
    fo_vec way = now->way;
    for (size_t axis = 0; !now->bot->intent && axis < now->game->dimensions; axis++) {
        way.axis[axis] = fo_whole((int64_t)fo_random_below(now->random, 3) - 1);
    }
    return fo_vec_multiply(fo_unit(way), choose_size(now, input));
}

static fo_number choose_number(const turn *now, const fo_input_def *input) {
    fo_number sign = now->bot->intent && !input->is_signal
                         ? fo_sign(now->way.x)
                         : fo_whole((int64_t)fo_random_below(now->random, 3) - 1);
    return fo_multiply(sign, choose_size(now, input));
}

static fo_input make_move(const turn *now, const fo_input_def *input, bool is_idle) {
    fo_input move = {.type = input->is_signal ? FO_SIGNAL : FO_SET, .name = input->name};
    move.value = (fo_value){.type = input->is_signal ? FO_NUMBER : input->type, .vec = {{0}}};
    if (is_idle) {
        return move;
    }
    if (move.value.type == FO_NUMBER) {
        move.value.cell = choose_number(now, input);
    } else if (move.value.type == FO_VEC) {
        move.value.vec = choose_vec(now, input);
    } else {
        move.value.cell = (fo_cell)fo_random_below(now->random, 2);
    }
    if (input->is_signal) {
        move.vector = choose_vec(now, input);
    }
    if (input->options.count) {
        size_t option = (size_t)fo_random_below(now->random, input->options.count);
        move.text = fo_game_spell(now->game, input->options.items[option]);
    }
    return move;
}

static bool add(const turn *now, fo_input move) {
    move.tick = fo_world_tick(now->world) + 1;
    move.player = now->bot->player;
    return FO_PUSH(*now->moves, move);
}

static bool play(const turn *now) {
    fo_bot *bot = now->bot;
    bool steers = bot->intent && fo_world_tick(now->world) % STEERING_PERIOD == 0;
    for (size_t i = 0; i < now->game->inputs.count; i++) {
        const fo_input_def *input = &now->game->inputs.items[i];
        bool is_unused = bot->unused >> (i % 64) & 1;
        bool acts = fo_random_below(now->random, bot->tempo * now->game->inputs.count) < 2;
        if (is_unused) {
            acts = !input->is_signal && !bot->has_played; // Lets go of what the last episode held.
        } else if (bot->intent && !input->is_signal && input->type != FO_BOOL) {
            acts = steers;
        }
        if (acts && !add(now, make_move(now, input, is_unused))) {
            return false;
        }
    }
    bot->has_played = true;
    return true;
}

static bool has_joined(const fo_world *world, int64_t player) {
    size_t row;
    return fo_find_player_row(&fo_world_state(world).tables[FO_PLAYER_TABLE], player, &row);
}

bool fo_move_bot(fo_bot *bot, const fo_world *world, fo_random *random, fo_moves *moves) {
    turn now = {bot, world, fo_world_game(world), random, moves};
    if (!now.game->has_player) {
        return true;
    }
    if (!has_joined(world, bot->player)) {
        bool joins = bot->player == 1 || fo_random_below(random, JOINING_ODDS) == 0;
        return !joins || add(&now, (fo_input){.type = FO_JOIN, .name = "bot"});
    }
    bool has_body =
        fo_world_find(world, fo_world_player_entity(world, bot->player), &now.table, &now.row);
    if (fo_random_below(random, has_body || now.game->respawns ? LEAVING_ODDS : JOINING_ODDS) ==
        0) {
        return add(&now, (fo_input){.type = FO_LEAVE});
    }
    if (has_body && bot->intent) {
        now.way = find_way(&now);
    }
    return !has_body || play(&now);
}
