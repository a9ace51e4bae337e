#include "tools/bench/bench.h"

#include <inttypes.h>
#include <math.h>

static const char moths[] =
    "name: moths\n"
    "machines:\n"
    "  swing:\n"
    "    states:\n"
    "      swinging:\n"
    "        tick: if ticks % 4s < 2s { velocity.y = 90 } else { velocity.y = -90 }\n"
    "  moth:\n"
    "    initial: circling\n"
    "    states:\n"
    "      circling:\n"
    "        tick: |\n"
    "          let way = toward(nearest(lamp))\n"
    "          accelerate(way * 260 + perp(way) * 70)\n"
    "        transitions:\n"
    "          - {when: distance(nearest(lamp)) < 120, to: dazzled}\n"
    "      dazzled:\n"
    "        transitions: [{after: 0.5s, to: fleeing}]\n"
    "      fleeing:\n"
    "        tick: accelerate(toward(nearest(lamp)) * -400)\n"
    "        transitions:\n"
    "          - {when: distance(nearest(lamp)) > 500, to: resting}\n"
    "          - {after: 3s, to: resting}\n"
    "      resting:\n"
    "        transitions: [{after: 0.75s, to: circling}]\n"
    "kinds:\n"
    "  lamp: {machines: [swing]}\n"
    "  moth: {machines: [moth], drag: 1.5}\n"
    "entities:\n"
    "  - {kind: lamp, at: [800, 700]}\n"
    "  - {kind: lamp, at: [2200, 900]}\n"
    "  - {kind: lamp, at: [1400, 2100]}\n";

static const char skirmish[] =
    "name: skirmish\n"
    "machines:\n"
    "  archer:\n"
    "    params: {foe: null, arrow: null}\n"
    "    vars: {mark: none}\n"
    "    initial: advancing\n"
    "    states:\n"
    "      advancing:\n"
    "        tick: mark = nearest(foe); accelerate(toward(mark) * 240)\n"
    "        transitions:\n"
    "          - {when: distance(mark) < 100, to: loosing}\n"
    "      loosing:\n"
    "        tick: if every(20t) { spawn(arrow, position, toward(mark) * 360) }\n"
    "        transitions:\n"
    "          - {signal: hurt, when: health % 4 == 0, to: shoving}\n"
    "          - {signal: hurt, to: dodging}\n"
    "          - {after: 70t, to: advancing}\n"
    "      dodging:\n"
    "        tick: accelerate(perp(toward(mark)) * 500)\n"
    "        transitions: [{after: 25t, to: advancing}]\n"
    "      shoving:\n"
    "        enter: strike(foe, position, 30, 2)\n"
    "        transitions: [{after: 15t, to: advancing}]\n"
    "  arrow:\n"
    "    states:\n"
    "      flying:\n"
    "        tick: if at(35t) { despawn() }\n"
    "        transitions: [{signal: bump, do: despawn()}]\n"
    "kinds:\n"
    "  north: {machines: [archer], params: {foe: south, arrow: north_arrow},\n"
    "          health: 500, size: [14, 14], drag: 3}\n"
    "  south: {machines: [archer], params: {foe: north, arrow: south_arrow},\n"
    "          health: 500, size: [14, 14], drag: 3}\n"
    "  north_arrow: {machines: [arrow], size: [3, 3], touch: {group: south, damage: 1, once: "
    "true}}\n"
    "  south_arrow: {machines: [arrow], size: [3, 3], touch: {group: north, damage: 1, once: "
    "true}}\n"
    "entities:\n";

static size_t side_of(size_t size) {
    return (size_t)sqrt((double)size - 0.5) + 1;
}

// A stride that is a large prime visits every cell once, unless it divides the size.
void fo_scatter(size_t index, size_t size, int64_t width, int64_t *x, int64_t *y) {
    uint64_t cell = (uint64_t)index * 1000003 % size, side = side_of(size);
    *x = (int64_t)(cell % side) * width / (int64_t)side + (int64_t)(index % 7);
    *y = (int64_t)(cell / side) * width / (int64_t)side + (int64_t)(index % 11);
}

static void place(fo_buffer *text, const char *kind, int64_t x, int64_t y) {
    fo_buffer_format(text, "  - {kind: %s, at: [%" PRId64 ", %" PRId64 "]}\n", kind, x, y);
}

void fo_moths(fo_buffer *text, size_t size) {
    fo_buffer_text(text, moths);
    for (size_t i = 0; i < size; i++) {
        int64_t x, y;
        fo_scatter(i, size, FO_MOTH_FIELD, &x, &y);
        place(text, "moth", x, y);
    }
}

enum { SPACING = 110 };

// The field grows with the armies, so that each archer has as much to do at any size.
int64_t fo_skirmish_width(size_t size) {
    return (int64_t)side_of(size) * SPACING;
}

bool fo_is_northern(int64_t x, int64_t y) {
    return (x / SPACING + y / SPACING) % 2;
}

void fo_skirmish(fo_buffer *text, size_t size) {
    int64_t width = fo_skirmish_width(size), x, y;
    fo_buffer_text(text, skirmish);
    for (size_t i = 0; i < size; i++) {
        fo_scatter(i, size, width, &x, &y);
        place(text, fo_is_northern(x, y) ? "north" : "south", x, y);
    }
    fo_buffer_text(text, "world:\n  solids:\n");
    for (size_t i = 0; i < size; i += 8) {
        fo_scatter(i, size, width, &x, &y);
        fo_buffer_format(
            text, "    - {min: [%" PRId64 ", %" PRId64 "], max: [%" PRId64 ", %" PRId64 "]}\n",
            x + 35, y + 35, x + 65, y + 65);
    }
}
