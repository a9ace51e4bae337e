#include "sim/base/list.h"

#include <string.h>

bool fo_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t larger = FO_MAX(wanted, *capacity + *capacity / 2 + 8);
    if (larger > SIZE_MAX / 2 / item_size) {
        return false;
    }
    void *old;
    memcpy(&old, items, sizeof old);
    void *grown = realloc(old, larger * item_size);
    if (!grown) {
        return false;
    }
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}
