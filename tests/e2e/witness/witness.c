// witness PORT: plays, and prints a line of JSON for the world of each frame, with paths as keys.
#include "foliot_client.h"

#include <stdio.h>

static void print_row(const char *table, long long key, fo_client_row row) {
    const char *path;
    for (size_t n = 0; (path = fo_client_path(row, n)); n++) {
        fo_client_value value = fo_client_get(row, path);
        if (table) {
            printf("\"%s.%lld.%s\": ", table, key, path);
        } else {
            printf("\"%s\": ", path);
        }
        if (value.type == FO_CLIENT_VEC) {
            printf("[%.17g, %.17g], ", value.vec[0], value.vec[1]);
        } else if (value.type == FO_CLIENT_TEXT || value.name) {
            printf("\"%s\", ", value.name ? value.name : value.text);
        } else {
            printf("%.17g, ", value.number);
        }
    }
}

static void print_world(const fo_client_world *world) {
    printf("{");
    print_row(NULL, 0, world->own);
    for (size_t i = 0; i < world->entity_count; i++) {
        const fo_client_entity *entity = &world->entities[i];
        printf("\"entities.%lld.kind\": \"%s\", ", (long long)entity->id, entity->kind);
        print_row("entities", entity->id, entity->row);
    }
    for (size_t i = 0; i < world->player_count; i++) {
        print_row("players", (long long)i, fo_client_player(world, i));
    }
    for (size_t i = 0; i < world->event_count; i++) {
        print_row("events", (long long)i, fo_client_event(world, i));
    }
    printf("\"epoch\": %lld, \"tick\": %.0f, \"you\": %lld, \"ack\": %lld}\n",
           (long long)world->epoch, world->tick, (long long)world->you, (long long)world->ack);
    (void)fflush(stdout);
}

int main(int argc, char **argv) {
    fo_client_def def = {
        .host = "127.0.0.1", .port = argv[argc - 1], .name = "Zoë", .sees_all = true};
    fo_client *client = fo_client_open(&def);
    fo_client_set_vec(client, "move", (double[3]){0, 1});
    while (fo_client_state(client) != FO_CLIENT_CLOSED) {
        fo_client_wait(client, 1);
        if (fo_client_poll(client) == FO_CLIENT_FRAME) {
            print_world(fo_client_newest(client));
        }
    }
    fo_client_close(client);
}
