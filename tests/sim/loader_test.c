#include "sim/base/mix.h"
#include "sim/ldtk/project.h"
#include "sim/model/describe.h"
#include "sim/model/game.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>

static fo_source source_of(const char *name, const char *text) {
    return (fo_source){name, text, strlen(text)};
}

static fo_game *load_def(fo_game_def def) {
    fo_error error;
    fo_game *game = fo_game_create(&def, &error);
    cr_assert(game, "%s:%u:%u: %s", error.file, error.line, error.column, error.message);
    return game;
}

static fo_game *load_text(const char *text) {
    fo_source source = source_of("game.yaml", text);
    return load_def((fo_game_def){&source, 1});
}

static bool read_neighbour(void *context, const char *path, fo_source *source, fo_error *error) {
    (void)context;
    if (strcmp(path, "/home/ann/parts/a.yaml") != 0) {
        return fo_fail(error, FO_IO, "no such file");
    }
    *source = source_of(path, "\xef\xbb\xbfkinds:\r\n  a: {}\r\n");
    return true;
}

Test(loader, sources_name_no_folder_and_make_the_same_game) {
    fo_source own = source_of("/home/ann/main.yaml", "include: [./parts//x/../a.yaml]");
    fo_game *game = load_def((fo_game_def){&own, 1, read_neighbour});
    for (unsigned pass = 0; pass < 2; pass++) {
        size_t count;
        const fo_source *sources = fo_game_sources(game, &count);
        cr_assert_eq(count, 2);
        cr_assert_str_eq(sources[0].name, "main.yaml");
        cr_assert_str_eq(sources[1].name, "parts/a.yaml");
        cr_assert_str_eq(sources[1].text, "kinds:\n  a: {}\n");
        fo_game *again = load_def((fo_game_def){sources, count});
        fo_game_destroy(game);
        game = again;
        cr_assert_str_eq(fo_game_name(game), "main");
        cr_assert_eq(game->kinds.count, 1);
    }
    fo_game_destroy(game);
}

Test(loader, values_take_the_type_that_they_are_written_in) {
    fo_game *game = load_text("tick_rate: rate\n"
                              "constants: {a: 010, b: 0.075s, c: [a, -.5], d: 'true', e: none,\n"
                              "            f: no, g: {name: hi there}, h: b, rate: 100}\n"
                              "kinds: {no: {}}");
    const fo_setting *c = game->constants.items;
    cr_assert(c[0].value.type == FO_NUMBER && c[0].value.cell == 10 * FO_ONE && c[0].is_bare);
    cr_assert(c[1].value.cell == 15 * FO_ONE / 2 && !c[1].is_bare);
    cr_assert(c[2].value.vec.x == 10 * FO_ONE && c[2].value.vec.y == -FO_ONE / 2);
    cr_assert(c[3].value.type == FO_BOOL && c[3].value.cell);
    cr_assert(c[4].value.type == FO_ENTITY && !c[4].value.cell);
    cr_assert(c[5].value.type == FO_NAME && c[5].value.cell == game->kinds.items[0].symbol);
    cr_assert_str_eq(fo_game_spell(game, c[6].value.cell), "hi there");
    cr_assert(c[7].value.cell == c[1].value.cell && !c[7].is_bare);
    fo_game_destroy(game);
}

Test(loader, a_part_is_deeper_than_all_that_hold_it) {
    fo_game *game =
        load_text("kinds:\n"
                  "  a: {}\n"
                  "  b: {bones: {x: {}}, parts: [{kind: a, bone: x}]}\n"
                  "  c: {bones: {x: {}}, parts: [{kind: a, bone: x}, {kind: b, bone: x}]}");
    for (uint32_t i = 0; i < 3; i++) {
        cr_assert_eq(game->kinds.items[i].part_depth, 2 - i);
    }
    fo_game_destroy(game);
}

Test(loader, a_description_has_what_clients_draw_and_nothing_private) {
    fo_game *game = load_text(
        "name: \"\\ud83d\\ude00\"\n"
        "look: {n: +.5, text: '1', on: true, list: [~]}\n"
        "shared: {score: 0, secret: 1}\n"
        "public: [score]\n"
        "machines: {m: {vars: {aim: 0, secret_turn: 0}, public: [aim],\n"
        "               states: {s: {transitions: [{when: aim > shared.secret, to: s}]}}}}\n"
        "kinds: {k: {machines: [m], tags: [t], size: [2, 3],\n"
        "            bones: {a: {parent: b, angle: aim}, b: {at: [1, 0], angle: secret_turn}}}}");
    json_t *expected =
        json_loads("{\"name\":\"\xf0\x9f\x98\x80\",\"tick_rate\":60,\"dimensions\":2,"
                   "\"look\":{\"n\":0.5,\"text\":\"1\",\"on\":true,\"list\":[null]},"
                   "\"public\":{\"score\":\"number\"},\"inputs\":{},\"animations\":{},\"zones\":{},"
                   "\"world\":{\"gravity\":[0,0],\"solids\":[]},"
                   "\"kinds\":{\"k\":{\"size\":[2,3],\"tags\":[\"t\"],\"machines\":[\"m\"],"
                   "\"public\":{\"aim\":\"number\"},\"parts\":[],"
                   "\"bones\":[{\"name\":\"b\",\"at\":[1,0],\"angle\":null},"
                   "{\"name\":\"a\",\"parent\":\"b\",\"at\":[0,0],\"angle\":\"aim\"}]}}}",
                   0, NULL);
    fo_buffer text = {0};
    cr_assert(fo_game_describe(game, false, &text));
    json_t *found = json_loads(text.bytes, 0, NULL);
    cr_assert(json_equal(found, expected), "%s", text.bytes);

    fo_buffer_clear(&text);
    cr_assert(fo_game_describe(game, true, &text));
    cr_assert(strstr(text.bytes, "\"when\":\"aim > shared.secret\""), "%s", text.bytes);
    json_decref(found);
    json_decref(expected);
    fo_buffer_free(&text);
    fo_game_destroy(game);
}

Test(loader, a_game_cut_or_changed_at_any_byte_loads_or_says_where_it_is_wrong) {
    static const char whole[] =
        "constants: {c: 2, v: [c, 1]}\n"
        "functions: {'f(a)': a}\n"
        "animations: {w: {frames: c, frame_time: 1t, events: [{frame: 1, signal: s}]}}\n"
        "machines:\n"
        "  m: {params: {p: }, vars: {x: 0}, initial: a, states: {b: &e {}, a: {tick: \"x = p\",\n"
        "      transitions: [{signal: s, to: {a: 1, b: c}, repeat: false}]}}}\n"
        "kinds:\n"
        "  j: *e\n"
        "  k: {machines: [m], params: {p: 1}, size: v, touch: {group: j},\n"
        "      bones: {n: {angle: x}, o: {parent: n}}, parts: [{kind: j, bone: o}]}\n"
        "zones: {z: {bounds: {min: [0, 0], max: v}, on_entry: s, waves: [{entities: [{kind: "
        "k}]}]}}\n"
        "player: {kind: k, zone: z, vars: {x: 1}}\n";
    static const char changes[] = {'\0', ' ', 'k', '1', '[', '#', '"'}; // The zero cuts it short.
    fo_game_destroy(load_text(whole));
    for (size_t place = 0; place < sizeof whole - 1; place++) {
        for (size_t i = 0; i < sizeof changes; i++) {
            char text[sizeof whole];
            memcpy(text, whole, sizeof whole);
            text[place] = changes[i];
            fo_source source = source_of("game.yaml", text);
            fo_error error = {0};
            fo_game *game = fo_game_create(&(fo_game_def){&source, 1}, &error);
            cr_assert(game || (error.code == FO_BAD_GAME && error.line), "%s\n%s", text,
                      error.message);
            fo_game_destroy(game);
        }
    }
}

enum { COLUMNS = 9, ROWS = 7, CELLS = COLUMNS * ROWS };

typedef struct cover {
    unsigned boxes, times_covered[CELLS];
} cover;

static void paint(void *context, fo_box box) {
    cover *found = context;
    found->boxes++;
    for (fo_number y = box.min.y; y < box.max.y; y += FO_ONE) {
        for (fo_number x = box.min.x; x < box.max.x; x += FO_ONE) {
            found->times_covered[y / FO_ONE * COLUMNS + x / FO_ONE]++;
        }
    }
}

static unsigned count_boxes(const bool *cells) {
    bool marks[CELLS];
    memcpy(marks, cells, sizeof marks);
    cover found = {0};
    fo_cover_cells(&(fo_ldtk_layer){"", COLUMNS, ROWS, FO_ONE}, marks, paint, &found);
    for (size_t i = 0; i < CELLS; i++) {
        cr_assert_eq(found.times_covered[i], cells[i], "cell %zu", i);
    }
    return found.boxes;
}

Test(levels, boxes_cover_each_solid_cell_once_and_no_other) {
    for (uint64_t seed = 0; seed < 100; seed++) {
        bool cells[CELLS];
        for (size_t i = 0; i < CELLS; i++) {
            cells[i] = fo_mix(seed, i) % 100 < seed;
        }
        count_boxes(cells);
    }
}

Test(levels, the_walls_of_a_room_are_four_boxes) {
    bool cells[CELLS];
    for (size_t i = 0; i < CELLS; i++) {
        cells[i] = i % COLUMNS % (COLUMNS - 1) == 0 || i / COLUMNS % (ROWS - 1) == 0;
    }
    cr_assert_eq(count_boxes(cells), 4);
}
