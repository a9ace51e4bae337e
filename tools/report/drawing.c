// The report's pictures.
#include "tools/cli/quantity.h"
#include "tools/report/html.h"
#include "tools/report/page.h"

#include <inttypes.h>

// Heat maps --------------------------------------------------------------------------------------

enum {
    SHADES = 7,        // The style has a colour for each.
    CELL = 16,         // A cell's width in the picture's own units.
    FEWEST_CELLS = 48, // Along each axis of a picture, so that one spot does not fill it.
};

// The columns and rows of a map that are in use.
typedef struct cell_range {
    int64_t first[2], last[2];
} cell_range;

static cell_range cells_of(const fo_heat_map *map) {
    cell_range cells;
    for (size_t axis = 0; axis < 2; axis++) {
        cells.first[axis] = fo_heat_index(map, map->extent.min[axis]);
        cells.last[axis] = fo_heat_index(map, map->extent.max[axis]);
    }
    return cells;
}

static int64_t to_picture(const fo_heat_map *map, size_t axis, fo_number coordinate) {
    coordinate = FO_MIN(FO_MAX(coordinate, map->extent.min[axis]), map->extent.max[axis]);
    return fo_heat_index(map, coordinate * CELL) - cells_of(map).first[axis] * CELL;
}

static void draw_box(fo_buffer *out, const fo_heat_map *map, const fo_flat_box *box) {
    int64_t left = to_picture(map, 0, box->min[0]), top = to_picture(map, 1, box->min[1]);
    fo_buffer_format(out, "M%" PRId64 " %" PRId64 "H%" PRId64 "V%" PRId64 "H%" PRId64 "z", left,
                     top, to_picture(map, 0, box->max[0]), to_picture(map, 1, box->max[1]), left);
}

static unsigned bits_in(uint64_t count) {
    return 64 - (unsigned)__builtin_clzll(count);
}

// The scale is logarithmic, or one place where people stand still would leave all others pale.
static unsigned shade_of(uint64_t count, uint64_t most) {
    return count == most ? SHADES - 1 : (bits_in(count) - 1) * (SHADES - 1) / bits_in(most);
}

// Presence fills its cells. Deaths are few, so each cell that has any gets a dot wider than itself.
static void draw_shade(fo_buffer *out, const fo_heat_map *map, fo_heat_layer layer, unsigned shade,
                       uint64_t most) {
    cell_range cells = cells_of(map);
    bool is_dots = layer != FO_HEAT_PRESENCE, is_empty = true;
    for (int64_t row = cells.first[1]; row <= cells.last[1]; row++) {
        for (int64_t column = cells.first[0]; column <= cells.last[0]; column++) {
            uint64_t count = fo_heat_cell_at(map, column, row)->counts[layer];
            if (!count || shade_of(count, most) != shade) {
                continue;
            }
            if (is_empty) {
                fo_buffer_format(out, "<path class='%s shade%u' d='", is_dots ? "dots" : "cells",
                                 shade);
            }
            is_empty = false;
            fo_buffer_format(out, "M%" PRId64 " %" PRId64 "h0",
                             (column - cells.first[0]) * CELL + CELL / 2,
                             (row - cells.first[1]) * CELL + CELL / 2);
        }
    }
    fo_buffer_text(out, is_empty ? "" : "'/>");
}

static void open_picture(fo_buffer *out, const fo_heat_map *map, const char *title) {
    cell_range cells = cells_of(map);
    int64_t size[2], margin[2];
    for (size_t axis = 0; axis < 2; axis++) {
        int64_t used = cells.last[axis] - cells.first[axis] + 1;
        margin[axis] = FO_MAX((FEWEST_CELLS - used) / 2, 2) * CELL;
        size[axis] = used * CELL + 2 * margin[axis];
    }
    FO_HTML(out, "<svg class='map' role='img' aria-label='$'", title);
    fo_buffer_format(out, " viewBox='%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "'>", -margin[0],
                     -margin[1], size[0], size[1]);
    fo_buffer_text(out, "<path class='ground' d='");
    draw_box(out, map, &map->extent);
    fo_buffer_text(out, "'/><path class='solids' d='");
    FO_EACH (solid, map->solids) {
        draw_box(out, map, solid);
    }
    fo_buffer_text(out, "'/>");
}

static void draw_layer(fo_buffer *out, const fo_heat_map *map, fo_heat_layer layer,
                       const char *title) {
    uint64_t most = 0, total = 0;
    for (size_t i = 0; i < (size_t)FO_HEAT_CELLS * FO_HEAT_CELLS; i++) {
        most = FO_MAX(most, map->cells[i].counts[layer]);
        total += map->cells[i].counts[layer];
    }
    if (!total) {
        return;
    }
    FO_HTML(out, "<figure><figcaption>$</figcaption>", title);
    open_picture(out, map, title);
    for (unsigned shade = 0; shade < SHADES; shade++) {
        draw_shade(out, map, layer, shade, most);
    }
    FO_HTML(out,
            "</svg><p class='legend'>$ $$ in all; in one cell, 1 <span class='ramp'></span> "
            "$</p></figure>\n",
            fo_count_text(total).text, layer == FO_HEAT_PRESENCE ? "tick" : "death",
            fo_plural(total), fo_count_text(most).text);
}

void fo_draw_heat_map(fo_buffer *out, const fo_heat_map *map, bool has_players) {
    const fo_flat_box *extent = &map->extent;
    FO_HTML(out,
            "<h4>$</h4><p class='note'>x goes from $ to $, and $ from $ at the top to $. A cell is "
            "$ wide.",
            *map->zone ? map->zone : "The world", fo_spell_briefly(extent->min[0]).text,
            fo_spell_briefly(extent->max[0]).text, map->dimensions == 3 ? "z" : "y",
            fo_spell_briefly(extent->min[1]).text, fo_spell_briefly(extent->max[1]).text,
            fo_spell(INT64_C(1) << map->shift).text);
    if (map->solid_count > map->solids.count) {
        FO_HTML(out, " Only $ of its $ solids are drawn.", fo_count_text(map->solids.count).text,
                fo_count_text(map->solid_count).text);
    }
    fo_buffer_text(out, "</p><div class='maps'>");
    draw_layer(out, map, FO_HEAT_PRESENCE,
               has_players ? "Where players were" : "Where entities were");
    draw_layer(out, map, FO_HEAT_PLAYER_DEATHS, "Where players died");
    draw_layer(out, map, FO_HEAT_OTHER_DEATHS,
               has_players ? "Where others died" : "Where they died");
    fo_buffer_text(out, "</div>\n");
}

// Histograms -------------------------------------------------------------------------------------

enum { BARS = 24 };

void fo_draw_histogram(fo_buffer *out, const fo_sample *milliseconds) {
    int64_t least = fo_percentile(milliseconds, 0), span = fo_percentile(milliseconds, 100) - least;
    if (!span) {
        return;
    }
    uint64_t counts[BARS] = {0}, most = 0;
    FO_EACH (time, *milliseconds) {
        uint64_t count = ++counts[FO_MIN((*time - least) * BARS / span, BARS - 1)];
        most = FO_MAX(most, count);
    }
    fo_buffer_text(
        out,
        "<figure class='histogram'><figcaption>Wins, by the time that they took</figcaption><div>");
    for (int64_t i = 0; i < BARS; i++) {
        FO_HTML(out, "<i style='height:$' title='$ from $ to $'></i>",
                fo_width_text(counts[i], most).text, fo_count_text(counts[i]).text,
                fo_time_text(least + span * i / BARS).text,
                fo_time_text(least + span * (i + 1) / BARS).text);
    }
    FO_HTML(out,
            "</div><p class='axis'><span>$</span><span>The tallest bar is "
            "$.</span><span>$</span></p></figure>\n",
            fo_time_text(least).text, fo_count_text(most).text, fo_time_text(least + span).text);
}
