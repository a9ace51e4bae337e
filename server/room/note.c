#include "server/room/note.h"

#include "server/store/folder.h"
#include "sim/base/text.h"

#include <sodium.h>
#include <string.h>

static void write_digest(fo_writer *writer, const char *key, const fo_secret *secret) {
    char digest[2 * FO_DIGEST_BYTES + 1];
    if (secret->is_set) {
        sodium_bin2hex(digest, sizeof digest, secret->digest, FO_DIGEST_BYTES);
        fo_write_text(fo_key(writer, key), digest);
    }
}

static void write_seat(fo_writer *writer, const fo_seat *seat) {
    fo_write_map(writer);
    fo_write_integer(fo_key(writer, "player"), seat->player);
    fo_write_text(fo_key(writer, "name"), seat->name);
    write_digest(writer, "resume_digest", &seat->resume);
    write_digest(writer, "used_resume_digest", &seat->used_resume);
    fo_write_bool(fo_key(writer, "ticket"), seat->has_ticket);
    if (seat->first_vars) {
        fo_write_text(fo_key(writer, "first_vars"), seat->first_vars);
    }
    fo_write_end(writer);
}

void fo_write_room_note(fo_buffer *out, const char *recording_path, fo_room_note note,
                        const fo_seats *seats) {
    fo_writer writer = fo_json_writer(out);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, FO_NOTE_RECORDING), fo_base_name(recording_path));
    fo_write_bool(fo_key(&writer, "paused"), note.is_paused);
    fo_write_bool(fo_key(&writer, "own_game"), note.has_own_game);
    fo_write_integer(fo_key(&writer, "last_player"), seats->last_player);
    fo_write_list(fo_key(&writer, "seats"));
    FO_EACH (seat, seats->list) {
        if ((*seat)->resume.is_set) {
            write_seat(&writer, *seat);
        }
    }
    fo_write_end(&writer);
    fo_write_end(&writer);
}

static int64_t player_at(const json_t *map, const char *key) {
    int64_t player = json_integer_value(json_object_get(map, key));
    return player > 0 && player < FO_INTEGER_MAX ? player : 0;
}

static fo_secret digest_at(const json_t *map, const char *key) {
    const char *text = json_string_value(json_object_get(map, key));
    fo_secret secret = {0};
    secret.is_set = text && sodium_hex2bin(secret.digest, FO_DIGEST_BYTES, text, strlen(text), NULL,
                                           NULL, NULL) == 0;
    return secret;
}

static void read_seat(const json_t *entry, fo_seats *seats) {
    const char *name = json_string_value(json_object_get(entry, "name"));
    int64_t player = player_at(entry, "player");
    fo_seat *seat = name && player ? fo_seats_add(seats, player, name) : NULL;
    if (seat) {
        seat->resume = digest_at(entry, "resume_digest");
        seat->used_resume = digest_at(entry, "used_resume_digest");
        seat->has_ticket = json_is_true(json_object_get(entry, "ticket"));
        const char *vars = json_string_value(json_object_get(entry, "first_vars"));
        seat->first_vars = vars ? strdup(vars) : NULL;
    }
}

fo_room_note fo_read_room_note(const json_t *note, fo_seats *seats) {
    seats->last_player = player_at(note, "last_player");
    const json_t *entries = json_object_get(note, "seats");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        read_seat(json_array_get(entries, i), seats);
    }
    return (fo_room_note){.is_paused = json_is_true(json_object_get(note, "paused")),
                          .has_own_game = json_is_true(json_object_get(note, "own_game"))};
}
