#include "sim/base/arena.h"

#include <stdio.h>
#include <string.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_SANITIZER
#endif
#endif

// AddressSanitizer sees only whole blocks, and would miss an overrun from one piece into the next.
#if defined(HAS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

enum { BLOCK_SIZE = 32 * 1024 };

struct fo_arena_block {
    struct fo_arena_block *older;
    _Alignas(8) char bytes[];
};

bool fo_arena_try(fo_arena *arena, void (*work)(void *context), void *context) {
    jmp_buf escape;
    jmp_buf *outer = arena->escape;
    arena->escape = &escape;
    if (setjmp(escape)) {
        arena->escape = outer;
        return false;
    }
    work(context);
    arena->escape = outer;
    return true;
}

void fo_arena_give_up(fo_arena *arena) {
    FO_ASSERT(arena->escape);
    longjmp(*arena->escape, 1);
}

void fo_arena_free(fo_arena *arena) {
    while (arena->blocks) {
        struct fo_arena_block *block = arena->blocks;
        arena->blocks = block->older;
        free(block);
    }
    arena->next = NULL;
    arena->left = 0;
}

static char *add_block(fo_arena *arena, size_t size) {
    struct fo_arena_block *block = calloc(1, sizeof *block + size);
    if (!block) {
        fo_arena_give_up(arena);
    }
    block->older = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *fo_arena_alloc(fo_arena *arena, size_t count, size_t size) {
    if (size && count > SIZE_MAX / 2 / size) {
        fo_arena_give_up(arena);
    }
    size_t total = (count * size + GAP + 7) & ~(size_t)7;
    if (total > BLOCK_SIZE / 4) {
        return add_block(arena, count * size);
    }
    if (total > arena->left || !arena->next) {
        arena->next = add_block(arena, BLOCK_SIZE);
        arena->left = BLOCK_SIZE;
        ASAN_POISON_MEMORY_REGION(arena->next, BLOCK_SIZE);
    }
    char *bytes = arena->next;
    ASAN_UNPOISON_MEMORY_REGION(bytes, count * size);
    arena->next += total;
    arena->left -= total;
    return bytes;
}

void *fo_arena_copy(fo_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = fo_arena_alloc(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *fo_arena_text(fo_arena *arena, const char *text, size_t size) {
    char *copy = fo_arena_alloc(arena, size + 1, 1);
    return size ? memcpy(copy, text, size) : copy;
}

char *fo_arena_format(fo_arena *arena, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int size = vsnprintf(NULL, 0, format, values);
    va_end(values);
    FO_ASSERT(size >= 0);
    char *text = fo_arena_alloc(arena, (size_t)size + 1, 1);
    va_start(values, format);
    (void)vsnprintf(text, (size_t)size + 1, format, values);
    va_end(values);
    return text;
}

void fo_arena_grow(fo_arena *arena, void *items, size_t *capacity, size_t item_size) {
    size_t larger = *capacity * 2 + 4;
    void *old, *grown = fo_arena_alloc(arena, larger, item_size);
    memcpy(&old, items, sizeof old);
    if (old) {
        memcpy(grown, old, *capacity * item_size);
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
}
