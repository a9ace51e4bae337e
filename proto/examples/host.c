// Lends a game a C function, and records a second of it: foliot_host_example host.yaml OUT.replay
#include <foliot.h>

#include <stdio.h>

// A point on a flower of three petals. foliot's own arithmetic gives the same bits everywhere.
static fo_value rose(void *context, const fo_value *arguments) {
    (void)context;
    fo_number turn = arguments[0].cell, size = arguments[1].cell;
    fo_number radius = fo_multiply(size, fo_cos(fo_multiply(turn, fo_whole(3))));
    fo_value point = {FO_VEC};
    point.vec.x = fo_multiply(radius, fo_cos(turn));
    point.vec.y = fo_multiply(radius, fo_sin(turn));
    return point;
}

static bool write_to(void *file, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, file) == size;
}

static bool play(const fo_game *game, FILE *out, fo_error *error) {
    static const fo_host_function functions[] = {{"rose", 1, rose}};
    fo_world_def def = {.game = game, .functions = functions, .function_count = 1};
    fo_timeline *timeline = fo_timeline_begin(&def, NULL, 0, (fo_sink){write_to, out}, error);
    bool ok = timeline;
    for (unsigned tick = 0; ok && tick <= fo_game_tick_rate(game); tick++) {
        ok = fo_timeline_step(timeline, NULL, 0, error);
    }
    fo_value boss;
    if (ok && fo_world_get(fo_timeline_world(timeline), 1, "position", &boss)) {
        printf("the boss is at %.1f, %.1f\n", fo_number_to_double(boss.vec.x),
               fo_number_to_double(boss.vec.y));
    }
    fo_timeline_destroy(timeline);
    return ok;
}

int main(int argc, char **argv) {
    FILE *out = argc == 3 ? fopen(argv[2], "wbx") : NULL;
    if (!out) {
        (void)fprintf(stderr, "usage: %s GAME NEW_RECORDING\n", argv[0]);
        return 2;
    }
    fo_error error;
    fo_game *game = fo_game_open(argv[1], &error);
    bool ok = game && play(game, out, &error);
    if (!ok) {
        (void)fprintf(stderr, "%s:%u: %s\n", error.file, (unsigned)error.line, error.message);
    }
    fo_game_destroy(game);
    return fclose(out) != 0 || !ok;
}
