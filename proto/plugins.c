#include "proto/plugins.h"

static const fo_host_function *lent;
static size_t lent_count;

void fo_lend_to_all(const fo_host_function *functions, size_t count) {
    lent = functions;
    lent_count = count;
}

fo_world_def fo_with_plugins(fo_world_def def) {
    if (def.function_count == 0) {
        def.functions = lent;
        def.function_count = lent_count;
    }
    return def;
}

fo_world *fo_create_world_with_plugins(const fo_world_def *def, fo_error *error) {
    fo_world_def whole = fo_with_plugins(*def);
    return fo_world_create(&whole, error);
}
