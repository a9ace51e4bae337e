// A heap that can refuse. Linking heap.c replaces malloc for the whole process, so the allocations
// of libyaml, Jansson, msgpack and zstd fail too.
#pragma once

#include <stdbool.h>

// Asked before each allocation while it is set.
extern bool (*_Atomic heap_refuses)(void);

// Blocks allocated and not yet freed. Always 0 under AddressSanitizer, which finds leaks itself.
long heap_blocks(void);
