// A bot knows nothing of a game but its inputs. Each episode has its own habits, and leaves some
// inputs out altogether: one that pressed everything would keep interrupting itself.
#include "tools/explore/bots.h"

#include "foliot/number.h"
#include "sim/model/fields.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"

enum { STEERING_PERIOD = 6, LEAVING_ODDS = 2000, JOINING_ODDS = 100 };

typedef struct turn {
    fo_bot *bot;
    const fo_world *world;
    const fo_game *game;
    fo_random *random;
    fo_moves *moves;
    fo_vec way; // Where the bot means to go; zero if nowhere.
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
    const fo_field *field = fo_find_field(table, "position");
    return (fo_vec){{fo_cell_at(table, field, 0, row), fo_cell_at(table, field, 1, row),
                     fo_cell_at(table, field, 2, row)}};
}

static const char *zone_of(const fo_table *table, size_t row) {
    const fo_field *field = fo_find_field(table, "zone");
    return field ? fo_name_at(table, field, row) : NULL;
}

static const fo_portal *choose_portal(const turn *now, const char *zone) {
    fo_symbol symbol = zone ? fo_find_symbol(now->game, zone) : 0;
    FO_EACH (each, now->game->zones) {
        if (each->symbol == symbol && each->portals.count) {
            return &each->portals.items[now->bot->target_seed / 4 % each->portals.count];
        }
    }
    return NULL;
}

// The way to a portal, or to the oldest or newest entity of a kind; the bot picks the same one
// while it lasts.
static fo_vec find_way(const turn *now, size_t own_table, size_t own_row) {
    fo_state state = fo_world_state(now->world);
    fo_vec here = position_of(&state.tables[own_table], own_row), there = here;
    const fo_portal *portal = choose_portal(now, zone_of(&state.tables[own_table], own_row));
    uint64_t best = 0;
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        const fo_table *table = &state.tables[i];
        uint64_t liking = fo_mix(now->bot->target_seed, i);
        if (i != own_table && table->row_count && liking > best) {
            best = liking;
            there = position_of(table, now->bot->target_seed % 2 ? 0 : table->row_count - 1);
        }
    }
    fo_vec way = {{0}};
    for (size_t axis = 0; axis < 3; axis++) {
        if (portal && (!best || now->bot->target_seed % 4 == 0)) {
            there.axis[axis] = (portal->box.min.axis[axis] + portal->box.max.axis[axis]) / 2;
        }
        way.axis[axis] = fo_subtract(there.axis[axis], here.axis[axis]) * now->bot->intent;
    }
    return way;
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
    const fo_table *players = &fo_world_state(world).tables[FO_PLAYER_TABLE];
    for (size_t row = 0; row < players->row_count; row++) {
        if (players->columns[FO_PLAYER_NUMBER][row] == player) {
            return true;
        }
    }
    return false;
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
    size_t table, row;
    bool has_body = fo_world_find(world, fo_world_player_entity(world, bot->player), &table, &row);
    if (fo_random_below(random, has_body || now.game->respawns ? LEAVING_ODDS : JOINING_ODDS) ==
        0) {
        return add(&now, (fo_input){.type = FO_LEAVE});
    }
    if (has_body && bot->intent) {
        now.way = find_way(&now, table, row);
    }
    return !has_body || play(&now);
}
