#include "server/admission/ticket.h"

#include "sim/base/fail.h"
#include "sim/base/text.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CONTEXT "foliot-ticket-1."
#define BASE64 sodium_base64_VARIANT_URLSAFE_NO_PADDING

bool fo_is_room_name(const char *name) {
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    return size > 0 && size <= FO_ROOM_NAME_MAX && name[size] == '\0';
}

static bool is_player_name(const char *name) {
    size_t size = strlen(name);
    for (const unsigned char *byte = (const unsigned char *)name; *byte; byte++) {
        if (*byte < ' ' || *byte == 0x7f || (byte[0] == 0xc2 && byte[1] < 0xa0)) {
            return false;
        }
    }
    return size > 0 && size <= FO_TEXT_MAX && fo_utf8_prefix(name, size) == size;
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

fo_word fo_ticket_sign(const fo_ticket *ticket, const fo_ticket_key *private_key) {
    char player[sodium_base64_ENCODED_LEN(FO_TEXT_MAX, BASE64)];
    sodium_bin2base64(player, sizeof player, (const uint8_t *)ticket->player,
                      strlen(ticket->player), BASE64);
    char claim[sizeof CONTEXT + FO_MAX_WORD];
    size_t size = (size_t)snprintf(claim, sizeof claim, CONTEXT "%" PRId64 ".%s.%s",
                                   ticket->expires, ticket->room, player);
    uint8_t public_key[FO_KEY_BYTES], pair[crypto_sign_SECRETKEYBYTES], mark[crypto_sign_BYTES];
    crypto_sign_seed_keypair(public_key, pair, private_key->bytes);
    crypto_sign_detached(mark, NULL, (const uint8_t *)claim, size, pair);

    fo_word word;
    size -= strlen(CONTEXT);
    memcpy(word.text, claim + strlen(CONTEXT), size);
    word.text[size++] = '.';
    sodium_bin2base64(word.text + size, sizeof word.text - size, mark, sizeof mark, BASE64);
    return word;
}

// Reads "EXPIRES.ROOM.PLAYER", and cuts it up as it does so.
static bool read_claim(char *claim, fo_ticket *ticket) {
    char *room;
    int64_t expires = strtoll(claim, &room, 10);
    char *encoded = *room == '.' ? strchr(++room, '.') : NULL;
    if (!encoded) {
        return false;
    }
    *encoded++ = '\0';
    char player[FO_TEXT_MAX + 1] = "";
    size_t size = 0;
    return sodium_base642bin((uint8_t *)player, FO_TEXT_MAX, encoded, strlen(encoded), NULL, &size,
                             NULL, BASE64) == 0 &&
           size == strlen(player) && fo_ticket_fill(ticket, room, player, expires, NULL);
}

bool fo_ticket_read(const char *text, const fo_ticket_key *public_key, fo_ticket *ticket) {
    const char *dot = strrchr(text, '.');
    uint8_t mark[crypto_sign_BYTES];
    size_t mark_size = 0;
    if (!dot || strlen(text) > FO_MAX_WORD ||
        sodium_base642bin(mark, sizeof mark, dot + 1, strlen(dot + 1), NULL, &mark_size, NULL,
                          BASE64) != 0 ||
        mark_size != sizeof mark) {
        return false;
    }
    char claim[sizeof CONTEXT + FO_MAX_WORD];
    size_t size = (size_t)snprintf(claim, sizeof claim, CONTEXT "%.*s", (int)(dot - text), text);
    return crypto_sign_verify_detached(mark, (uint8_t *)claim, size, public_key->bytes) == 0 &&
           read_claim(claim + strlen(CONTEXT), ticket);
}
