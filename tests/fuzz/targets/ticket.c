// A token, as a ticket and as a key. A fuzzer cannot forge a signature, so each input is also
// signed as it stands, as a careless matchmaker might, to reach the code behind that check.
#include "server/admission/gate.h"
#include "tests/fuzz/fuzz.h"

#include <sodium.h>
#include <string.h>

static const fo_ticket_key private_key = {.is_private = true, .bytes = {7}};

static void add_signature(fo_buffer *claim) {
    fo_buffer message = {0};
    fo_buffer_format(&message, "foliot-ticket-1.%s", claim->bytes);
    uint8_t public_key[FO_KEY_BYTES], pair[crypto_sign_SECRETKEYBYTES], mark[crypto_sign_BYTES];
    crypto_sign_seed_keypair(public_key, pair, private_key.bytes);
    crypto_sign_detached(mark, NULL, (const uint8_t *)message.bytes, message.size, pair);
    char text[2 * sizeof mark];
    sodium_bin2base64(text, sizeof text, mark, sizeof mark,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    fo_buffer_format(claim, ".%s", text);
    fo_buffer_free(&message);
}

// A ticket that is read admits its player to its room until its time, and can be minted again.
static void check_ticket(const fo_gate *gate, const char *token) {
    fo_ticket ticket, copy;
    fo_hello hello = {.is_player = true, .token = token};
    fo_pass pass;
    fo_error error;
    if (!fo_ticket_read(token, &gate->key, &ticket, NULL)) {
        FO_ASSERT(!fo_gate_admit(gate, &hello, 0, &pass, &error));
        fuzz_check_error(&error);
        return;
    }
    FO_ASSERT(!fo_gate_admit(gate, &hello, ticket.expires, &pass, &error));
    FO_ASSERT(fo_gate_admit(gate, &hello, ticket.expires - 1, &pass, &error) && !pass.is_operator);
    FO_ASSERT(fo_is_room_name(pass.room) && strcmp(pass.room, ticket.room) == 0);
    FO_ASSERT(pass.name[0] && strcmp(pass.name, ticket.player) == 0);
    FO_ASSERT(fo_ticket_read(fo_ticket_sign(&ticket, &private_key).text, &gate->key, &copy, NULL));
    FO_ASSERT(copy.expires == ticket.expires && strcmp(copy.room, ticket.room) == 0 &&
              strcmp(copy.player, ticket.player) == 0);
    FO_ASSERT(copy.sees_hidden == pass.sees_hidden && strcmp(copy.vars, pass.vars) == 0);
}

static void check_key(const char *text, bool is_private) {
    fo_ticket_key key;
    fo_error error;
    if (fo_key_parse(text, is_private, &key, &error)) {
        FO_ASSERT(strcasecmp(fo_key_spell(&key).text, text) == 0);
    } else {
        fuzz_check_error(&error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_buffer token = {0};
    fo_buffer_text(&token, "");
    fo_buffer_add(&token, data, strnlen((const char *)data, size));
    check_key(token.bytes, true);
    check_key(token.bytes, false);

    fo_gate gate = {.has_key = true, .key = fo_key_public(&private_key)};
    FO_ASSERT(!fo_ticket_read(token.bytes, &gate.key, &(fo_ticket){0}, NULL));
    add_signature(&token);
    check_ticket(&gate, token.bytes);
    fo_buffer_free(&token);
    return 0;
}
