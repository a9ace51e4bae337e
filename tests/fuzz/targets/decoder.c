// What a server sends to the C client, one msgpack value after another. Each world is read through.
#include "proto/clients/c/foliot_client.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { MOST_ROWS = 8 };

static void read_row(fo_client_row row) {
    const char *path;
    for (size_t n = 0; (path = fo_client_path(row, n)); n++) {
        fo_client_value value = fo_client_get(row, path);
        FO_ASSERT(value.type != FO_CLIENT_ABSENT && strlen(value.text) < sizeof value.text);
    }
}

static void read_world(const fo_client_world *world) {
    read_row(world->own);
    read_row(fo_client_player(world, world->player_count - 1));
    read_row(fo_client_event(world, world->event_count - 1));
    for (size_t i = 0; i < world->entity_count; i += 1 + world->entity_count / MOST_ROWS) {
        const fo_client_entity *entity = &world->entities[i];
        const fo_client_entity *found = fo_client_find(world, entity->id);
        FO_ASSERT(entity->kind && (!found || found->id == entity->id));
        read_row(entity->row);
    }
}

static void deliver(fo_decoder *decoder, fo_bytes message) {
    char *copy = fuzz_copy(message);
    fo_client_world before = *fo_decoder_world(decoder);
    fo_client_news news = fo_decoder_read(decoder, copy, message.size);
    free(copy);
    FO_ASSERT(news != FO_CLIENT_ENDED || fo_decoder_world(decoder)->entities == before.entities);
    read_world(fo_decoder_sample(decoder, 0.7, 2));
    for (fo_client_change change; fo_decoder_next_change(decoder, &change);) {
        read_row(change.row);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_decoder *decoder = fo_decoder_create();
    fo_bytes rest = {(const char *)data, size}, message;
    while (fuzz_next_value(&rest, &message)) {
        deliver(decoder, message);
    }
    deliver(decoder, rest);
    read_world(fo_decoder_world(decoder));
    fo_decoder_destroy(decoder);
    return 0;
}
