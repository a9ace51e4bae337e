// Memory that is freed all at once. Loaders and compilers allocate in hundreds of places, so an
// arena does not return failure: it jumps out of the nearest fo_arena_try.
#pragma once

#include "sim/base/fail.h"
#include "sim/base/list.h"

#include <setjmp.h>

// A zeroed arena is empty and ready.
typedef struct fo_arena {
    struct fo_arena_block *blocks;
    char *next;
    size_t left;
    jmp_buf *escape; // Set by fo_arena_try. A helper arena copies it from the one being tried.
} fo_arena;

// Runs `work`, and returns false if the arena ran out of memory part way. Whatever else `work` owns
// must be reachable from `context`, so that the caller can free it either way.
bool fo_arena_try(fo_arena *arena, void (*work)(void *context), void *context);
_Noreturn void fo_arena_give_up(fo_arena *arena);
void fo_arena_free(fo_arena *arena); // It stays usable.

void *fo_arena_alloc(fo_arena *arena, size_t count, size_t size); // Zeroed, and aligned to 8.
void *fo_arena_copy(fo_arena *arena, const void *items, size_t count, size_t size);
char *fo_arena_text(fo_arena *arena, const char *text, size_t size); // Adds the final zero.
char *fo_arena_format(fo_arena *arena, const char *format, ...) FO_PRINTF(2, 3);
void fo_arena_grow(fo_arena *arena, void *items, size_t *capacity, size_t item_size);

#define FO_NEW(arena, type, count) ((type *)fo_arena_alloc(arena, count, sizeof(type)))

// Appends a zeroed item to an FO_LIST that lives in the arena, and gives its address.
#define FO_ADD(arena, list)                                                             \
    ((list).count < (list).capacity                                                     \
         ? (void)0                                                                      \
         : fo_arena_grow(arena, &(list).items, &(list).capacity, sizeof *(list).items), \
     &(list).items[(list).count++])
