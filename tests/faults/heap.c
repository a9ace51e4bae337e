#include "tests/faults/heap.h"

#include <errno.h>
#include <stddef.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#ifdef __SANITIZE_ADDRESS__
#define REAL(name) __interceptor_##name
#define REAL_ALIGNED __interceptor_memalign
enum { COUNTED = 0 };
#else
#define REAL(name) __libc_##name
#define REAL_ALIGNED __libc_memalign
enum { COUNTED = 1 };
#endif

// The loader allocates before a sanitizer is ready.
#define EARLY __attribute__((no_sanitize("address", "undefined")))

void *REAL(malloc)(size_t size), *malloc(size_t size);
void *REAL(calloc)(size_t count, size_t size), *calloc(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size), *realloc(void *block, size_t size);
void *REAL_ALIGNED(size_t alignment, size_t size), *aligned_alloc(size_t alignment, size_t size);
void REAL(free)(void *block), free(void *block);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

bool (*_Atomic heap_refuses)(void);
static _Atomic long blocks;

EARLY static bool is_refused(void) {
    bool (*refuses)(void) = heap_refuses;
    if (refuses && refuses()) {
        errno = ENOMEM;
        return true;
    }
    return false;
}

EARLY static void *counted(void *block) {
    blocks += block != NULL;
    return block;
}

EARLY void *malloc(size_t size) {
    return is_refused() ? NULL : counted(REAL(malloc)(size));
}

EARLY void *calloc(size_t count, size_t size) {
    return is_refused() ? NULL : counted(REAL(calloc)(count, size));
}

EARLY void *aligned_alloc(size_t alignment, size_t size) {
    return is_refused() ? NULL : counted(REAL_ALIGNED(alignment, size));
}

EARLY void *realloc(void *block, size_t size) {
    if (!block) {
        return malloc(size);
    }
    return is_refused() ? NULL : REAL(realloc)(block, size);
}

EARLY void free(void *block) {
    blocks -= block != NULL;
    REAL(free)(block);
}

long heap_blocks(void) {
    return COUNTED ? blocks : 0;
}
