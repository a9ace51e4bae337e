#include "tools/report/heat_map.h"

#include "sim/base/mix.h"

#include <criterion/criterion.h>
#include <string.h>

enum { POINTS = 400 };

// Each is up to twice as far out as the one ten before, on any side, so the map keeps having to
// grow.
static fo_vec point_number(uint64_t n) {
    uint64_t reach = UINT64_C(64) << (n / 10);
    return (fo_vec){{(fo_number)(fo_mix(n, 0) % (2 * reach)) - (fo_number)reach,
                     (fo_number)(fo_mix(n, 1) % (2 * reach)) - (fo_number)reach}};
}

Test(heat_map, growing_and_merging_leave_each_point_in_its_own_cell) {
    static const char text[] = "kinds: {rock: {}}";
    fo_game *game =
        fo_game_create(&(fo_game_def){&(fo_source){"a.yaml", text, strlen(text)}, 1}, NULL);
    fo_heat_map near, far;
    cr_assert(game && fo_heat_map_init(&near, game, 0, point_number(0)) &&
              fo_heat_map_init(&far, game, 0, point_number(POINTS / 2)));
    for (uint64_t n = 0; n < POINTS; n++) {
        cr_assert(
            fo_heat_map_add(n < POINTS / 2 ? &near : &far, FO_HEAT_PRESENCE, point_number(n)));
    }
    cr_assert(fo_heat_map_merge(&near, &far));
    for (uint64_t n = 0; n < POINTS; n++) {
        fo_vec point = point_number(n);
        fo_heat_cell *cell =
            fo_heat_cell_at(&near, fo_heat_index(&near, point.x), fo_heat_index(&near, point.y));
        cr_assert_gt(cell->counts[FO_HEAT_PRESENCE]--, 0);
    }
    for (size_t i = 0; i < (size_t)FO_HEAT_CELLS * FO_HEAT_CELLS; i++) {
        cr_assert_eq(near.cells[i].counts[FO_HEAT_PRESENCE], 0);
    }
    fo_heat_map_free(&near);
    fo_heat_map_free(&far);
    fo_game_destroy(game);
}
