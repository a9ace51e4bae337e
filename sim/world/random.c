#include "sim/world/random.h"

#include "foliot/number.h"
#include "sim/number/wide.h"

fo_number fo_random_between(const fo_world *world, uint64_t key, uint64_t draw, fo_number low,
                            fo_number high) {
    uint64_t bits = fo_mix(fo_mix(fo_mix(world->def.seed, (uint64_t)world->tick), key), draw);
    fo_number step = (fo_number)fo_wide_product(bits, (uint64_t)fo_abs(high - low)).high;
    return high < low ? low - step : low + step;
}

fo_number fo_draw_random(const fo_world *world, fo_row entity, fo_number low, fo_number high) {
    fo_cell draws = entity.store->columns[FO_DRAWS][entity.index]++;
    return fo_random_between(world, (uint64_t)fo_get(entity, FO_RANDOM_KEY), (uint64_t)draws, low,
                             high);
}

uint64_t fo_key_in_list(const fo_game *game, uint64_t list, uint32_t kind, uint64_t ordinal) {
    uint64_t name = game->layout->symbols.digests[game->kinds.items[kind].symbol];
    return fo_mix(fo_mix(list, name), ordinal);
}
