#include "server/admission/ticket.h"

#include "proto/json.h"
#include "sim/base/fail.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONTEXT "foliot-ticket-1."
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING
#define EXTRAS_SIZE_RULE "a ticket's extras may be at most 1,024 bytes of JSON"

bool fo_is_room_name(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return size > 0 && size <= FO_ROOM_NAME_MAX && name[size] == '\0';
}

static bool is_player_name(const char *name) {
    size_t size = strlen(name);
    return size > 0 && size <= FO_TEXT_MAX && fo_utf8_prefix(name, size) == size &&
           !fo_has_control(name);
}

static const char *prefix_of(bool is_private) {
    return is_private ? "foliot-private-" : "foliot-public-";
}

fo_ticket_key fo_key_generate(void) {
    FO_ASSERT(sodium_init() >= 0);
    fo_ticket_key key = {.is_private = true};
    randombytes_buf(key.bytes, sizeof key.bytes);
    return key;
}

fo_ticket_key fo_key_public(const fo_ticket_key *key) {
    FO_ASSERT(key->is_private);
    fo_ticket_key public_key = {0};
    uint8_t pair[crypto_sign_SECRETKEYBYTES];
    crypto_sign_seed_keypair(public_key.bytes, pair, key->bytes);
    return public_key;
}

fo_word fo_key_spell(const fo_ticket_key *key) {
    fo_word word;
    size_t size = (size_t)snprintf(word.text, sizeof word.text, "%s", prefix_of(key->is_private));
    sodium_bin2hex(word.text + size, sizeof word.text - size, key->bytes, sizeof key->bytes);
    return word;
}

bool fo_key_parse(const char *text, bool is_private, fo_ticket_key *key, fo_error *error) {
    FO_ASSERT(sodium_init() >= 0);
    const char *prefix = prefix_of(is_private);
    size_t start = strlen(prefix), size = 0;
    *key = (fo_ticket_key){.is_private = is_private};
    if (strncmp(text, prefix, start) != 0 ||
        sodium_hex2bin(key->bytes, sizeof key->bytes, text + start, strlen(text + start), NULL,
                       &size, NULL) != 0 ||
        size != sizeof key->bytes) {
        return fo_fail(error, FO_BAD_INPUT, "this needs the %s key: \"%s\" and 64 hex digits",
                       is_private ? "private" : "public", prefix);
    }
    return true;
}

bool fo_ticket_fill(fo_ticket *ticket, const char *room, const char *player, int64_t expires,
                    fo_error *error) {
    if (!fo_is_room_name(room)) {
        return fo_fail(error, FO_BAD_INPUT, FO_ROOM_NAME_RULE);
    }
    if (!is_player_name(player)) {
        return fo_fail(error, FO_BAD_INPUT,
                       "a player's name is 1 to 64 bytes of UTF-8, with no control character");
    }
    if (expires < 0 || expires > FO_LATEST_EXPIRY) {
        return fo_fail(error, FO_BAD_INPUT, "a ticket cannot last that long");
    }
    *ticket = (fo_ticket){.expires = expires};
    memcpy(ticket->room, room, strlen(room) + 1);
    memcpy(ticket->player, player, strlen(player) + 1);
    return true;
}

static bool read_extras(fo_ticket *ticket, const json_t *extras, fo_error *error) {
    const json_t *vars = json_object_get(extras, "vars");
    const json_t *sees_hidden = json_object_get(extras, "sees_hidden");
    if (!json_is_object(extras) || (vars && !json_is_object(vars)) ||
        (sees_hidden && !json_is_boolean(sees_hidden))) {
        return fo_fail(error, FO_BAD_INPUT,
                       "a ticket's extras are a JSON object, in which `vars` is an object and "
                       "`sees_hidden` is true or false");
    }
    ticket->sees_hidden = json_is_true(sees_hidden);
    memset(ticket->vars, 0, sizeof ticket->vars);
    if (!vars) {
        return true;
    }
    size_t size = json_dumpb(vars, ticket->vars, FO_TICKET_EXTRAS_MAX, FO_TICKET_JSON);
    return size > FO_TICKET_EXTRAS_MAX ? fo_fail(error, FO_BAD_INPUT, EXTRAS_SIZE_RULE)
                                       : size > 0 || fo_fail_memory(error);
}

bool fo_ticket_add_extras(fo_ticket *ticket, const char *extras, fo_error *error) {
    size_t size = strlen(extras);
    if (size > FO_TICKET_EXTRAS_MAX) {
        return fo_fail(error, FO_BAD_INPUT, EXTRAS_SIZE_RULE);
    }
    memcpy(ticket->extras, extras, size + 1);
    json_t *tree = fo_parse_json((fo_bytes){extras, size}, JSON_REJECT_DUPLICATES, NULL);
    bool is_read = read_extras(ticket, tree, error);
    json_decref(tree);
    return is_read;
}

// Adds a dot and a part in base64.
static void add_part(fo_ticket_text *ticket, const void *bytes, size_t size) {
    size_t used = strlen(ticket->text);
    ticket->text[used++] = '.';
    sodium_bin2base64(ticket->text + used, sizeof ticket->text - used, bytes, size, BASE64);
}

fo_ticket_text fo_ticket_sign(const fo_ticket *ticket, const fo_ticket_key *private_key) {
    fo_ticket_text out;
    (void)snprintf(out.text, sizeof out.text, "%" PRId64 ".%s", ticket->expires, ticket->room);
    add_part(&out, ticket->player, strlen(ticket->player));
    if (ticket->extras[0]) {
        add_part(&out, ticket->extras, strlen(ticket->extras));
    }
    char claim[sizeof CONTEXT + FO_MAX_TOKEN];
    size_t size = (size_t)snprintf(claim, sizeof claim, CONTEXT "%s", out.text);
    uint8_t public_key[FO_KEY_BYTES], pair[crypto_sign_SECRETKEYBYTES];
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_seed_keypair(public_key, pair, private_key->bytes);
    crypto_sign_detached(signature, NULL, (const uint8_t *)claim, size, pair);
    add_part(&out, signature, sizeof signature);
    return out;
}

// Ends `part` at its first dot, and returns the next part. NULL if either is absent.
static char *cut_at_dot(char *part) {
    char *dot = part ? strchr(part, '.') : NULL;
    if (dot) {
        *dot++ = '\0';
    }
    return dot;
}

static bool decode_text(const char *part, fo_ticket_text *decoded) {
    *decoded = (fo_ticket_text){0};
    size_t size = 0;
    return sodium_base642bin((uint8_t *)decoded->text, FO_MAX_TOKEN, part, strlen(part), NULL,
                             &size, NULL, BASE64) == 0 &&
           size == strlen(decoded->text);
}

// Reads all before the signature, and cuts it up as it does so.
static bool read_claim(char *claim, fo_ticket *ticket, fo_error *error) {
    char *room = cut_at_dot(claim), *player = cut_at_dot(room), *extras = cut_at_dot(player), *end;
    int64_t expires = strtoll(claim, &end, 10);
    fo_ticket_text name, json;
    if (!player || *end || !decode_text(player, &name) || (extras && !decode_text(extras, &json))) {
        return fo_fail(error, FO_BAD_INPUT,
                       "the ticket is signed, but is not EXPIRES.ROOM.PLAYER with the player, and "
                       "any extras, in base64url without padding");
    }
    return fo_ticket_fill(ticket, room, name.text, expires, error) &&
           (!extras || fo_ticket_add_extras(ticket, json.text, error));
}

bool fo_ticket_read(const char *text, const fo_ticket_key *public_key, fo_ticket *ticket,
                    fo_error *error) {
    const char *dot = strrchr(text, '.');
    uint8_t signature[crypto_sign_BYTES];
    size_t signature_size = 0;
    if (!dot || strlen(text) > FO_MAX_TOKEN ||
        sodium_base642bin(signature, sizeof signature, dot + 1, strlen(dot + 1), NULL,
                          &signature_size, NULL, BASE64) != 0 ||
        signature_size != sizeof signature) {
        return fo_fail(error, FO_BAD_INPUT, FO_BAD_TOKEN);
    }
    char claim[sizeof CONTEXT + FO_MAX_TOKEN];
    size_t size = (size_t)snprintf(claim, sizeof claim, CONTEXT "%.*s", (int)(dot - text), text);
    if (crypto_sign_verify_detached(signature, (uint8_t *)claim, size, public_key->bytes) != 0) {
        return fo_fail(error, FO_BAD_INPUT, FO_BAD_TOKEN);
    }
    return read_claim(claim + strlen(CONTEXT), ticket, error);
}
