#include "proto/wire/view.h"

#include "foliot/number.h"
#include "sim/base/text.h"
#include "sim/number/vec.h"
#include "sim/state/describe.h"

static const fo_zone *find_zone(const fo_game *game, const char *name) {
    return fo_zone_named(game, name ? fo_find_symbol(game, name) : 0);
}

static const fo_zone *zone_at(const fo_game *game, const fo_table *table, const fo_field *field,
                              size_t row) {
    return field ? find_zone(game, fo_name_at(table, field, row)) : NULL;
}

bool fo_locate_player(const fo_world *world, int64_t player, uint32_t *space, fo_vec *position) {
    size_t index, row;
    fo_id id = fo_world_player_entity(world, player);
    if (id == FO_NONE || !fo_world_find(world, id, &index, &row)) {
        return false;
    }
    const fo_table *table = &fo_world_state(world).tables[index];
    const fo_zone *zone = zone_at(fo_world_game(world), table, fo_find_field(table, "zone"), row);
    *space = zone ? zone->space : 0;
    *position = fo_vec_at(table, fo_find_field(table, "position"), row);
    return true;
}

bool fo_check_view(const fo_game *game, const fo_view *view, fo_error *error) {
    if (view->scope != FO_SEE_ZONE || find_zone(game, view->zone)) {
        return true;
    }
    fo_guess guess = {.wrong = view->zone};
    FO_EACH (zone, game->zones) {
        fo_guess_consider(&guess, zone->name);
    }
    return fo_fail(error, FO_BAD_INPUT, "the game has no zone \"%s\"%s", view->zone,
                   fo_guess_hint(&guess));
}

static bool stays_in_players_space(const fo_view *view, int64_t player) {
    return player && view->scope == FO_SEE_DEFAULT;
}

fo_view_filter fo_first_view_filter(const fo_game *game, const fo_view *view, int64_t player) {
    fo_view_filter filter = {.space = FO_NO_INDEX, .radius = view->radius, .center = view->center};
    if (player && view->radius && !view->has_center) {
        filter.player = player;
        filter.center = game->player.at;
    }
    if (view->scope == FO_SEE_ZONE) {
        // After a reload that took the zone away, it sees a space that nothing is in.
        const fo_zone *zone = find_zone(game, view->zone);
        filter.space = zone ? zone->space : (uint32_t)game->spaces.count;
        filter.zone = filter.space == 0 ? zone : NULL;
    } else if (stays_in_players_space(view, player) && game->has_player && game->spaces.count > 1) {
        const fo_zone *start = fo_zone_named(game, game->player.extras->zone);
        filter.space = start ? start->space : 0;
    }
    return filter;
}

void fo_follow_player(fo_view_filter *filter, const fo_world *world, const fo_view *view,
                      int64_t player) {
    bool changes_space = stays_in_players_space(view, player) && filter->space != FO_NO_INDEX;
    uint32_t space;
    fo_vec position;
    if ((changes_space || filter->player) && fo_locate_player(world, player, &space, &position)) {
        filter->space = changes_space ? space : filter->space;
        filter->center = filter->player ? position : filter->center;
    }
}

static bool is_near(const fo_view_filter *filter, fo_vec position) {
    fo_vec way;
    for (size_t axis = 0; axis < 3; axis++) {
        way.axis[axis] = position.axis[axis] - filter->center.axis[axis];
        if (fo_abs(way.axis[axis]) > filter->radius) {
            return false;
        }
    }
    return fo_length(way) <= filter->radius;
}

bool fo_pick_rows(const fo_view_filter *filter, const fo_game *game, bool are_events,
                  const fo_table *source, size_t first, fo_indices *picked) {
    picked->count = 0;
    if (!FO_RESERVE(*picked, source->row_count - first)) {
        return false;
    }
    const fo_field *zones = fo_find_field(source, "zone");
    const fo_field *positions = fo_find_field(source, "position");
    // An entity's first field is its id, and an event's is its number.
    const fo_cell *keys = source->columns[source->fields->column];
    const fo_ids *hidden = are_events ? &filter->hidden->events : &filter->hidden->entities;
    fo_cell known = -1; // Neighbouring rows mostly share a zone, which saves looking it up.
    bool is_inside = false;
    for (size_t row = first; row < source->row_count; row++) {
        fo_cell name = zones ? fo_cell_at(source, zones, 0, row) : 0;
        if (name != known) {
            const fo_zone *zone = zone_at(game, source, zones, row);
            is_inside =
                (filter->space == FO_NO_INDEX || filter->space == (zone ? zone->space : 0)) &&
                (!filter->zone || filter->zone == zone);
            known = name;
        }
        if (is_inside && !fo_ids_contain(hidden, keys[row]) &&
            (!filter->radius || is_near(filter, fo_vec_at(source, positions, row)))) {
            picked->items[picked->count++] = (uint32_t)row;
        }
    }
    return true;
}
