// Tokens. The server keeps only their digests, so every comparison takes the same time whatever
// the token's length, and nothing that it stores would let anyone in.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FO_DIGEST_BYTES = 32 };

// A zeroed secret matches nothing.
typedef struct fo_secret {
    bool is_set;
    uint8_t digest[FO_DIGEST_BYTES];
} fo_secret;

typedef struct fo_token {
    char text[33];
} fo_token;

fo_token fo_random_token(void);            // 128 bits from the system, in hex.
fo_secret fo_secret_of(const char *token); // Accepts NULL.
bool fo_secrets_match(const fo_secret *a, const fo_secret *b);
