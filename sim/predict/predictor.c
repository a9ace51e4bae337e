// Three worlds of the game's excerpt: the server's last word, and the two ticks that the picture is
// between. Each baseline plays the ticks after it again, with the inputs that are still on the way.
// Time and smoothing are in floating point, since they only decide what is drawn.
#include "foliot/predictor.h"

#include "foliot/number.h"
#include "sim/predict/baseline.h"
#include "sim/world/world.h"

#include <math.h>

enum { MOST_PENDING = 256 };

#define MOST_SECONDS_AHEAD 1.0 // Of the last baseline. There it waits.
#define SMOOTHING_SECONDS 0.04 // A correction shrinks by a factor of e in this time.
#define STEERING_SECONDS 0.5   // So does the distance from the tick that it should be at,
#define MOST_STEERING 0.25     // but it runs no more than this share too fast or slow,
#define JUMP_SECONDS 0.25      // and jumps if it is further off than this.

typedef struct pending_input {
    int64_t seq;
    fo_input input;
} pending_input;

// Where an entity is at one moment. Two are blended only if it has not jumped between them.
typedef struct pose {
    fo_id id;
    fo_cell zone, teleported_at;
    double at[3];
    double offset[3]; // What is left of its corrections, to add to `at`.
} pose;

// What is drawn ahead: the player's entity, and then the solids that it may be riding or pushing.
typedef struct picture {
    pose poses[1 + FO_BASELINE_SOLIDS];
    size_t count;
} picture;

struct fo_predictor {
    fo_game *game;
    fo_baseline baseline;
    fo_world *before, *after; // At the whole ticks round `tick`.
    bool is_predicting;       // If not, those two mean nothing.
    bool is_after_stale;      // An input has come since `after` was worked out.
    bool has_started;         // It has jumped to the tick that it should be at.
    double tick;
    picture shown;
    double correction;
    pending_input pending[MOST_PENDING];
    size_t pending_count;
};

fo_predictor *fo_predictor_create(const void *bytes, size_t size, fo_error *error) {
    fo_game *game = fo_game_from_excerpt(bytes, size, error);
    fo_predictor *predictor = game ? calloc(1, sizeof *predictor) : NULL;
    if (predictor) {
        predictor->game = game;
    } else if (game) {
        fo_game_destroy(game);
        fo_fail_memory(error);
    }
    return predictor;
}

void fo_predictor_destroy(fo_predictor *predictor) {
    if (predictor) {
        fo_world_destroy(predictor->baseline.world);
        fo_world_destroy(predictor->before);
        fo_world_destroy(predictor->after);
        fo_game_destroy(predictor->game);
        free(predictor);
    }
}

// Playing ahead -----------------------------------------------------------------------------------

// An input whose tick has passed came late, and is taken at once, as the server will take it.
static bool step_with_pending(const fo_predictor *p, fo_world *world) {
    int64_t first = fo_world_tick(p->baseline.world) + 1, tick = fo_world_tick(world) + 1;
    fo_input inputs[MOST_PENDING];
    size_t count = 0;
    for (size_t i = 0; i < p->pending_count; i++) {
        if (FO_MAX(p->pending[i].input.tick, first) == tick) {
            inputs[count++] = p->pending[i].input;
        }
    }
    return fo_world_step(world, inputs, count, NULL);
}

static pose pose_in(const fo_world *world, fo_id id) {
    fo_row row = fo_find(world, id);
    if (!row.store) {
        return (pose){0};
    }
    pose found = {id, fo_get(row, FO_ZONE), fo_get(row, FO_TELEPORTED)};
    for (unsigned axis = 0; axis < 3; axis++) {
        found.at[axis] = fo_number_to_double(fo_get(row, FO_POSITION + axis));
    }
    return found;
}

static bool is_continuous(const pose *a, const pose *b) {
    return a->id == b->id && a->zone == b->zone && a->teleported_at == b->teleported_at;
}

// The same entity in an earlier picture; NULL if it was not there, or has jumped since.
static const pose *find_earlier(const picture *earlier, const pose *now) {
    for (size_t i = 0; i < earlier->count; i++) {
        if (is_continuous(&earlier->poses[i], now)) {
            return &earlier->poses[i];
        }
    }
    return NULL;
}

static void add_pose(const fo_predictor *p, picture *next, fo_id id) {
    pose from = pose_in(p->before, id), to = pose_in(p->after, id);
    const pose *earlier = find_earlier(&p->shown, &from);
    double share = is_continuous(&from, &to) ? p->tick - floor(p->tick) : 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        from.at[axis] += (to.at[axis] - from.at[axis]) * share;
        from.offset[axis] = earlier ? earlier->offset[axis] : 0;
    }
    if (next->count < FO_COUNT(next->poses)) {
        next->poses[next->count++] = from;
    }
}

static picture take_picture(const fo_predictor *p) {
    picture next = {0};
    fo_id own = p->is_predicting ? fo_world_player_entity(p->before, p->baseline.player) : FO_NONE;
    if (own == FO_NONE) {
        return next;
    }
    add_pose(p, &next, own);
    FO_EACH_KIND_IN_USE (store, p->before) {
        FO_EACH_ROW (row, store) {
            if (store->kind->has_solid && fo_get(row, FO_ID) != own) {
                add_pose(p, &next, fo_get(row, FO_ID));
            }
        }
    }
    return next;
}

// Brings `before`, `after` and `shown` to the present tick.
static void catch_up(fo_predictor *p) {
    while (p->is_predicting && fo_world_tick(p->before) < (int64_t)p->tick) {
        p->is_predicting = step_with_pending(p, p->before);
        p->is_after_stale = true;
    }
    if (p->is_predicting && p->is_after_stale) {
        p->after = fo_world_copy(p->before, p->after);
        p->is_predicting = p->after && step_with_pending(p, p->after);
        p->is_after_stale = false;
    }
    p->shown = take_picture(p);
}

// Keeps each entity where it was drawn, by an offset that then fades.
static void smooth_corrections(fo_predictor *p, const picture *old) {
    for (size_t i = 0; i < p->shown.count; i++) {
        pose *now = &p->shown.poses[i];
        const pose *earlier = find_earlier(old, now);
        for (unsigned axis = 0; earlier && axis < 3; axis++) {
            double mistake = earlier->at[axis] - now->at[axis];
            now->offset[axis] += mistake;
            p->correction = hypot(p->correction, i == 0 ? mistake : 0);
        }
    }
}

static void keep_near_baseline(fo_predictor *p) {
    double known = (double)fo_world_tick(p->baseline.world);
    p->tick = fmin(fmax(p->tick, known), known + MOST_SECONDS_AHEAD * p->game->tick_rate);
}

// The server has applied the acknowledged ones, and has refused any that are long overdue.
static void forget_applied(fo_predictor *p) {
    int64_t overdue = fo_world_tick(p->baseline.world) - p->game->tick_rate;
    size_t kept = 0;
    for (size_t i = 0; i < p->pending_count; i++) {
        if (p->pending[i].seq > p->baseline.ack && p->pending[i].input.tick > overdue) {
            p->pending[kept++] = p->pending[i];
        }
    }
    p->pending_count = kept;
}

bool fo_predictor_confirm(fo_predictor *predictor, const void *bytes, size_t size,
                          fo_error *error) {
    fo_predictor *p = predictor;
    fo_baseline baseline;
    p->correction = 0;
    if (!fo_read_baseline(p->game, bytes, size, &baseline, error)) {
        p->is_predicting = false;
        catch_up(p);
        return false;
    }
    if (p->baseline.world && fo_world_tick(baseline.world) < fo_world_tick(p->baseline.world)) {
        p->tick = 0; // The world was rewound.
        p->pending_count = 0;
        p->is_predicting = p->has_started = false;
    }
    catch_up(p); // So that a new input is not taken for a mistake.
    picture old = p->shown;
    fo_world_destroy(p->baseline.world);
    p->baseline = baseline;
    forget_applied(p);
    double old_tick = p->tick;
    keep_near_baseline(p);
    p->before = fo_world_copy(baseline.world, p->before);
    p->is_predicting = p->is_after_stale = p->before;
    catch_up(p);
    if (p->tick == old_tick) {
        smooth_corrections(p, &old);
    }
    return p->before || fo_fail_memory(error);
}

bool fo_predictor_advance(fo_predictor *predictor, double seconds, double tick) {
    fo_predictor *p = predictor;
    if (!p->baseline.world) {
        return false;
    }
    seconds = fmax(seconds, 0);
    double rate = p->game->tick_rate, next = p->tick + seconds * rate;
    double behind = (tick - next) / rate, most = seconds * MOST_STEERING;
    next += behind > JUMP_SECONDS || !p->has_started
                ? behind * rate
                : fmin(fmax(behind * fmin(seconds / STEERING_SECONDS, 1), -most), most) * rate;
    p->tick = fmax(p->tick, behind < -JUMP_SECONDS ? p->tick : next);
    p->has_started = true;
    keep_near_baseline(p);
    for (size_t i = 0; i < p->shown.count; i++) {
        for (unsigned axis = 0; axis < 3; axis++) {
            p->shown.poses[i].offset[axis] *= exp(-seconds / SMOOTHING_SECONDS);
        }
    }
    catch_up(p);
    return p->shown.count > 0;
}

// Inputs ------------------------------------------------------------------------------------------

static const fo_input_def *find_input(const fo_game *game, const char *name) {
    uint32_t index = fo_index_named(game, name, FO_AS_INPUT);
    return index == FO_NO_INDEX ? NULL : &game->inputs.items[index];
}

static fo_vec vec_near(const fo_game *game, double x, double y, double z) {
    return (fo_vec){
        {fo_number_near(x), fo_number_near(y), game->dimensions == 3 ? fo_number_near(z) : 0}};
}

// The server clears a bool a tick late if it was set on the same tick, so that no press is lost.
static bool must_wait(const fo_predictor *p, const fo_input *input) {
    for (size_t i = 0; input->value.type == FO_BOOL && i < p->pending_count; i++) {
        const fo_input *earlier = &p->pending[i].input;
        if (earlier->name == input->name &&
            (earlier->tick > input->tick ||
             (earlier->tick == input->tick && earlier->value.cell && !input->value.cell))) {
            return true;
        }
    }
    return false;
}

static int64_t add_pending(fo_predictor *p, int64_t seq, fo_input input) {
    if (!p->baseline.world) {
        return 0;
    }
    int64_t stamp = (int64_t)p->tick + 1;
    input.player = p->baseline.player;
    input.tick = stamp;
    input.tick += must_wait(p, &input);
    if (input.name && p->pending_count < MOST_PENDING &&
        fo_game_check_input(p->game, &input, NULL)) {
        p->pending[p->pending_count++] = (pending_input){seq, input};
        p->is_after_stale = true;
    }
    return stamp;
}

int64_t fo_predictor_set(fo_predictor *predictor, int64_t seq, const char *name, double x, double y,
                         double z) {
    const fo_input_def *def = find_input(predictor->game, name);
    fo_input input = {FO_SET, .name = def ? def->name : NULL};
    input.value = def && def->type == FO_VEC
                      ? (fo_value){FO_VEC, .vec = vec_near(predictor->game, x, y, z)}
                  : def && def->type == FO_BOOL ? (fo_value){FO_BOOL, .cell = x != 0}
                                                : (fo_value){FO_NUMBER, .cell = fo_number_near(x)};
    return add_pending(predictor, seq, input);
}

int64_t fo_predictor_signal(fo_predictor *predictor, int64_t seq, const char *name,
                            const char *label, double value, double x, double y, double z) {
    const fo_game *game = predictor->game;
    const fo_input_def *def = find_input(game, name);
    fo_symbol option = label ? fo_find_symbol(game, label) : 0;
    fo_input input = {
        FO_SIGNAL, .name = def ? def->name : NULL, .text = fo_game_spell(game, option),
        .value = {FO_NUMBER, .cell = fo_number_near(value)}, .vector = vec_near(game, x, y, z)};
    return add_pending(predictor, seq, input);
}

// Reading -----------------------------------------------------------------------------------------

int64_t fo_predictor_entity(const fo_predictor *predictor, unsigned n) {
    return n < predictor->shown.count ? predictor->shown.poses[n].id : FO_NONE;
}

double fo_predictor_position(const fo_predictor *predictor, unsigned n, unsigned axis) {
    const pose *poses = predictor->shown.poses;
    return n < predictor->shown.count && axis < 3 ? poses[n].at[axis] + poses[n].offset[axis] : 0;
}

double fo_predictor_number(const fo_predictor *predictor, const char *path, unsigned axis) {
    fo_id own = fo_predictor_entity(predictor, 0);
    fo_value value;
    if (!own || axis > 2 || !fo_world_get(predictor->before, own, path, &value)) {
        return 0;
    }
    return value.type == FO_VEC      ? fo_number_to_double(value.vec.axis[axis])
           : value.type == FO_NUMBER ? fo_number_to_double(value.cell)
                                     : (double)value.cell;
}

const char *fo_predictor_name(const fo_predictor *predictor, const char *path) {
    fo_id own = fo_predictor_entity(predictor, 0);
    return own ? fo_world_get_name(predictor->before, own, path) : NULL;
}

double fo_predictor_tick(const fo_predictor *predictor) {
    return predictor->tick;
}

double fo_predictor_correction(const fo_predictor *predictor) {
    return predictor->correction;
}
