// Predicts a player's own movement: foliot_predict_example HOST PORT GAME
//
// A world of the server's game runs a few ticks ahead of its frames, so a turn shows at once. Each
// input is stamped with the tick on which this world took it. When one reaches the server too late
// for that, this world rolls back and takes it when the server did. What it could not foresee,
// such as a blow from an enemy, it takes from the frame.
#include <foliot.h>
#include <foliot_client.h>

#include <inttypes.h>
#include <stdio.h>

enum {
    PLAYER = 1,
    LEAD = 3,   // Ticks ahead of the newest frame. It should cover the round trip.
    KEPT = 256, // Ticks and inputs that are remembered.
    TURN = 10,  // The made-up player changes course this often, in ticks,
    TURNS = 8,  // and so many times.
};
#define TOLERANCE (FO_ONE / 16) // Frames are rounded to this.

// One predicted tick: what went into it, and what came of it.
typedef struct moment {
    int64_t seq; // Of the input in force; 0 before any.
    bool is_corrected;
    fo_vec true_position, true_velocity; // As the tick before really ended.
    fo_vec position;
    fo_snapshot *world;
} moment;

// Its ticks are the server's.
typedef struct predictor {
    fo_world *world;
    int64_t confirmed, now; // The newest frame, and the newest prediction.
    int64_t seq;
    fo_vec moves[KEPT];   // By seq.
    moment moments[KEPT]; // By tick.
    unsigned late_ticks, corrections;
    fo_error error;
} predictor;

static bool keep(predictor *p, moment *m) {
    fo_value position = {FO_VEC};
    fo_world_get(p->world, fo_world_player_entity(p->world, PLAYER), "position", &position);
    m->position = position.vec;
    m->world = fo_snapshot_take(p->world, m->world);
    return m->world;
}

static bool simulate(predictor *p, int64_t tick) {
    moment *m = &p->moments[tick % KEPT];
    fo_id you = fo_world_player_entity(p->world, PLAYER);
    fo_input inputs[] = {
        {FO_SET, .player = PLAYER, .name = "move",
         .value = {FO_VEC, .vec = p->moves[m->seq % KEPT]}},
        {FO_EDIT, .entity = you, .name = "position", .value = {FO_VEC, .vec = m->true_position}},
        {FO_EDIT, .entity = you, .name = "velocity", .value = {FO_VEC, .vec = m->true_velocity}},
    };
    return fo_world_step(p->world, inputs, m->is_corrected && you ? 3 : 1, &p->error) && keep(p, m);
}

static bool simulate_again_from(predictor *p, int64_t first) {
    bool ok = fo_world_roll_back(p->world, p->moments[(first - 1) % KEPT].world, &p->error);
    for (int64_t tick = first; ok && tick <= p->now; tick++) {
        ok = simulate(p, tick);
    }
    return ok;
}

// The server had only reached `ack` by `tick`, so any later input that was predicted there is late.
static bool take_back_late_inputs(predictor *p, int64_t tick, int64_t ack) {
    int64_t first = tick + 1;
    while (first - 1 > p->confirmed && p->moments[(first - 1) % KEPT].seq > ack) {
        p->moments[--first % KEPT].seq = ack;
        p->late_ticks++;
    }
    return first > tick || simulate_again_from(p, first);
}

static fo_vec vec_near(const double axes[3]) {
    return (fo_vec){{fo_number_near(axes[0]), fo_number_near(axes[1]), fo_number_near(axes[2])}};
}

static bool correct(predictor *p, int64_t tick, const fo_client_entity *you) {
    fo_vec truth = vec_near(you->position), guess = p->moments[tick % KEPT].position;
    bool is_right = true;
    for (size_t axis = 0; axis < 3; axis++) {
        is_right &= fo_abs(truth.axis[axis] - guess.axis[axis]) <= TOLERANCE;
    }
    if (is_right) {
        return true;
    }
    moment *next = &p->moments[(tick + 1) % KEPT];
    next->is_corrected = true;
    next->true_position = truth;
    next->true_velocity = vec_near(you->velocity);
    p->corrections++;
    return simulate_again_from(p, tick + 1);
}

// A real program reads its controls here.
static void steer(predictor *p, fo_client *client) {
    static const int ways[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    if (p->now % TURN == 0 && p->seq < TURNS) {
        const int *way = ways[++p->seq % 4];
        char json[160];
        p->moves[p->seq % KEPT] = (fo_vec){{fo_whole(way[0]), fo_whole(way[1])}};
        (void)snprintf(json, sizeof json,
                       "{\"type\": \"input\", \"seq\": %" PRId64 ", \"tick\": %" PRId64
                       ", \"set\": {\"move\": [%d, %d]}}",
                       p->seq, p->now, way[0], way[1]);
        fo_client_send(client, json);
    }
}

static bool run_ahead(predictor *p, fo_client *client, int64_t tick) {
    bool ok = true;
    while (ok && p->now < tick) {
        moment *m = &p->moments[++p->now % KEPT];
        steer(p, client);
        *m = (moment){.seq = p->seq, .world = m->world};
        ok = simulate(p, p->now);
    }
    return ok;
}

static bool join(predictor *p, int64_t tick) {
    p->confirmed = p->now = tick;
    fo_input joining = {FO_JOIN, .player = PLAYER};
    return fo_world_step(p->world, &joining, 1, &p->error) && keep(p, &p->moments[tick % KEPT]);
}

// Afterwards, a real program draws its player from p->world, and all else from the client.
static bool take_frame(predictor *p, fo_client *client, const fo_client_world *frame) {
    const fo_client_entity *you = fo_client_find(frame, frame->you);
    int64_t tick = (int64_t)frame->tick, ack = frame->ack < 0 ? 0 : frame->ack;
    if (!you || tick <= p->confirmed) {
        return true;
    }
    bool is_lost = !p->now || tick + LEAD - p->confirmed >= KEPT;
    bool ok = (!is_lost || join(p, tick)) && run_ahead(p, client, tick + LEAD) &&
              take_back_late_inputs(p, tick, ack) && correct(p, tick, you);
    p->confirmed = tick;
    return ok;
}

static bool play(predictor *p, fo_client *client) {
    const fo_client_world *frame = fo_client_newest(client);
    while (frame->ack < TURNS) {
        fo_client_wait(client, 1);
        fo_client_news news = fo_client_poll(client);
        frame = fo_client_newest(client);
        if (news == FO_CLIENT_ENDED || news == FO_CLIENT_REFUSAL) {
            (void)fprintf(stderr, "%s\n", fo_client_last_error(client)->message);
            return false;
        }
        if (news == FO_CLIENT_FRAME && !take_frame(p, client, frame)) {
            return false;
        }
    }
    printf("%u ticks rolled back for late input, %u corrections\n", p->late_ticks, p->corrections);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        (void)fprintf(stderr, "usage: %s HOST PORT GAME\n", argv[0]);
        return 2;
    }
    static predictor p;
    fo_game *game = fo_game_open(argv[3], &p.error);
    p.world = game ? fo_world_create(&(fo_world_def){.game = game}, &p.error) : NULL;
    fo_client *client = p.world ? fo_client_open(&(fo_client_def){argv[1], argv[2]}) : NULL;
    bool ok = client && play(&p, client);
    if (p.error.code != FO_OK) {
        (void)fprintf(stderr, "%s\n", p.error.message);
    }
    fo_client_close(client);
    for (size_t i = 0; i < KEPT; i++) {
        fo_snapshot_destroy(p.moments[i].world);
    }
    fo_world_destroy(p.world);
    fo_game_destroy(game);
    return !ok;
}
