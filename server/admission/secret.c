#include "server/admission/secret.h"

#include "sim/base/fail.h"

#include <sodium.h>
#include <string.h>

fo_token fo_random_token(void) {
    FO_ASSERT(sodium_init() >= 0);
    uint8_t bits[16];
    randombytes_buf(bits, sizeof bits);
    fo_token token;
    sodium_bin2hex(token.text, sizeof token.text, bits, sizeof bits);
    return token;
}

fo_secret fo_secret_of(const char *token) {
    fo_secret secret = {.is_set = token != NULL};
    if (token) {
        crypto_generichash(secret.digest, sizeof secret.digest, (const uint8_t *)token,
                           strlen(token), NULL, 0);
    }
    return secret;
}

bool fo_secrets_match(const fo_secret *a, const fo_secret *b) {
    return a->is_set && b->is_set && sodium_memcmp(a->digest, b->digest, sizeof a->digest) == 0;
}
