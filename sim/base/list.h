// Growable arrays of any type. A zeroed list is empty and ready.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define FO_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define FO_MIN(a, b) ((a) < (b) ? (a) : (b))
#define FO_MAX(a, b) ((a) > (b) ? (a) : (b))

#define FO_LIST(type)           \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

typedef FO_LIST(uint32_t) fo_indices;

// FO_EACH (zone, game->zones) { ... } visits a pointer to each item.
#define FO_EACH(item, list)                              \
    for (__typeof__(&*(list).items) item = (list).items; \
         item && item < (list).items + (list).count; item++)

// Makes room for `wanted` items in all. False, with the list as it was, if memory runs out.
#define FO_RESERVE(list, wanted)    \
    ((wanted) <= (list).capacity || \
     fo_grow(&(list).items, &(list).capacity, (wanted), sizeof *(list).items))

// Appends an item. False, with the list as it was, if memory runs out.
#define FO_PUSH(list, ...)                 \
    (FO_RESERVE(list, (list).count + 1) && \
     ((list).items[(list).count] = (__VA_ARGS__), ++(list).count))

#define FO_FREE(list) \
    (free((void *)(list).items), (list).items = NULL, (list).count = (list).capacity = 0)

// `items` is the address of the list's pointer.
bool fo_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);
