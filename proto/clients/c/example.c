// Walks to the right for 30 units: foliot_client_example HOST PORT
#include "foliot_client.h"

#include <stdio.h>

// Waits for a frame that has the player in it. False if the connection ends first.
static bool next_x(fo_client *client, double *x) {
    while (fo_client_state(client) != FO_CLIENT_CLOSED) {
        fo_client_wait(client, 1);
        if (fo_client_poll(client) == FO_CLIENT_FRAME) {
            const fo_client_world *world = fo_client_newest(client);
            const fo_client_entity *you = fo_client_find(world, world->you);
            if (you) {
                *x = you->position[0];
                return true;
            }
        }
    }
    (void)fprintf(stderr, "%s\n", fo_client_last_error(client)->message);
    return false;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        (void)fprintf(stderr, "usage: %s HOST PORT\n", argv[0]);
        return 2;
    }
    fo_client_def def = {.host = argv[1], .port = argv[2], .name = "walker"};
    fo_client *client = fo_client_open(&def);
    double start = 0;
    bool is_playing = client && next_x(client, &start);
    double x = start;
    while (is_playing && x < start + 30) {
        fo_client_set_vec(client, "move", (double[3]){1, 0});
        is_playing = next_x(client, &x);
    }
    if (is_playing) {
        printf("walked from %g to %g\n", start, x);
    }
    fo_client_close(client);
    return !is_playing;
}
