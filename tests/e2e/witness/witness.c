// The C library's witness. tests/e2e/witnesses.py says what one does. Its worlds have paths as
// keys.
#include "foliot_client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_row(const char *table, long long key, fo_client_row row) {
    const char *path;
    for (size_t n = 0; (path = fo_client_path(row, n)); n++) {
        bool is_length = strncmp(path, "lengths.", 8) == 0;
        fo_client_value value = fo_client_get(row, is_length ? path + 8 : path);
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

// The tests' personal vars are numbers.
static void print_personal(const fo_client_world *world) {
    for (size_t i = 0; i < fo_datum_count(world->personal); i++) {
        char name[64];
        fo_datum_text(fo_datum_key(world->personal, i), name, sizeof name);
        printf("\"entities.%lld.vars.%s\": %.17g, ", (long long)world->you, name,
               fo_datum_number(fo_datum_at(world->personal, i), 0));
    }
}

static void print_world(const fo_client_world *world, fo_client_timing clock) {
    printf("{\"clock\": [%g, %g, %lld, %.17g], \"world\": {", clock.round_trip, clock.delay,
           (long long)clock.lead, clock.server_tick);
    if (world->you) {
        print_personal(world);
    }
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
    printf("\"epoch\": %lld, \"tick\": %.0f, \"you\": %lld, \"ack\": %lld}}\n",
           (long long)world->epoch, world->tick, (long long)world->you, (long long)world->ack);
}

static void draw(fo_client *client) {
    static const char *const names[] = {"appeared", "died", "left", "effect"};
    const fo_client_world *picture = fo_client_sample(client, 0.01);
    const fo_client_entity *first = fo_client_find(picture, 1);
    printf("{\"picture\": [%.17g, %.17g], \"changes\": [", picture->tick,
           first ? first->position[0] : 0);
    const char *comma = "";
    for (fo_client_change change; fo_client_next_change(client, &change); comma = ", ") {
        double id = change.type == FO_CLIENT_EFFECT     ? fo_client_get(change.row, "number").number
                    : change.type == FO_CLIENT_APPEARED ? fo_client_get(change.row, "id").number
                                                        : (double)change.id;
        printf("%s[\"%s\", %.0f]", comma, names[change.type], id);
    }
    printf("]}\n");
}

int main(int argc, char **argv) {
    if (argc != 6) {
        return 2;
    }
    fo_client_def def = {.host = "127.0.0.1",
                         .port = strrchr(argv[1], ':') + 1,
                         .name = "Zoë",
                         .rate = (unsigned)strtod(argv[3], NULL),
                         .silence = strtod(argv[4], NULL),
                         .view_radius = strtod(argv[5], NULL)};
    def.sees_all = def.view_radius == 0;
    fo_client *client = fo_client_open(&def);
    fo_client_set_vec(client, "move", (double[3]){0, 1});
    while (fo_client_state(client) != FO_CLIENT_CLOSED) {
        fo_client_wait(client, def.sees_all ? 1 : 0.01);
        if (fo_client_poll(client) == FO_CLIENT_FRAME) {
            print_world(fo_client_newest(client), fo_client_time(client));
        }
        if (!def.sees_all) {
            draw(client);
        }
        (void)fflush(stdout);
    }
    printf("{\"ended\": \"%s\"}\n", fo_client_last_error(client)->code);
    fo_client_close(client);
}
