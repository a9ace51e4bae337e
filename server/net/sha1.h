// SHA-1, which the WebSocket handshake names and libsodium leaves out. Nothing secret rests on it.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FO_SHA1_SIZE = 20 };

void fo_sha1(const void *bytes, size_t size, uint8_t digest[FO_SHA1_SIZE]);
