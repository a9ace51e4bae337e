// Predicts a player's own movement: foliot_predict_example HOST PORT
//
// It joins a game that has `player.predict` and a vec input named `move`, walks to the right, and
// says where it draws the player beside where the server last had it.
#include <foliot.h>
#include <foliot_client.h>

#include <math.h>
#include <stdio.h>

#define FRAME_SECONDS (1.0 / 60)

int main(int count, char **arguments) {
    if (count != 3) {
        (void)fprintf(stderr, "usage: foliot_predict_example HOST PORT\n");
        return 2;
    }
    fo_client_def def = {arguments[1], arguments[2], .predictor = FO_CLIENT_PREDICTOR};
    fo_client *client = fo_client_open(&def);
    bool has_arrived = false;
    double goal = INFINITY;
    while (client && !has_arrived && fo_client_state(client) != FO_CLIENT_CLOSED) {
        fo_client_wait(client, FRAME_SECONDS);
        while (fo_client_poll(client)) {
        }
        const fo_client_world *picture = fo_client_sample(client, FRAME_SECONDS);
        const fo_client_entity *drawn = fo_client_find(picture, picture->you);
        const fo_client_entity *known = fo_client_find(fo_client_newest(client), picture->you);
        if (drawn && known) {
            fo_client_set_vec(client, "move", (double[3]){1, 0});
            printf("%g %g\n", drawn->position[0], known->position[0]);
            goal = isinf(goal) ? known->position[0] + 20 : goal;
            has_arrived = known->position[0] >= goal;
        }
    }
    if (client && !has_arrived) {
        (void)fprintf(stderr, "%s\n", fo_client_last_error(client)->message);
    }
    fo_client_close(client);
    return !has_arrived;
}
