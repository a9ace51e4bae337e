#include "proto/file/columns.h"
#include "sim/state/describe.h"
#include "sim/state/diff.h"
#include "tests/proto/story.h"
#include "tests/support/dice.h"
#include "tests/support/random_game.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool count_change(void *context, const fo_change *change) {
    (void)change;
    ++*(size_t *)context;
    return true;
}

static size_t changes_between(const fo_world *a, const fo_world *b, const char *ignored) {
    size_t count = 0;
    fo_state left = fo_world_state(a), right = fo_world_state(b);
    cr_assert(fo_state_diff(&left, &right, &(fo_diff_def){count_change, &count, 0, &ignored, 1}));
    return count;
}

static fo_loaded save_and_load(const fo_world *world, fo_buffer *save) {
    fo_buffer_clear(save);
    fo_loaded loaded = {0};
    fo_error error;
    cr_assert(fo_save_write(world, save, &error) &&
                  fo_load(&(fo_load_def){.file = bytes_of(save)}, &loaded, &error),
              "tick %" PRId64 ": %s", fo_world_tick(world), error.message);
    return loaded;
}

Test(save, a_world_loaded_on_every_tick_keeps_up_with_the_straight_run) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        fo_buffer text = {0}, save = {0};
        write_random_game(seed, 20, &text);
        fo_game *game = play_game(text.bytes, false);
        fo_world *straight = play_world((fo_world_def){game, seed});
        fo_loaded hopper = save_and_load(straight, &save);
        for (int64_t tick = 1; tick <= 60; tick++) {
            fo_input inputs[RANDOM_INPUTS_MAX];
            size_t count = random_inputs(seed, tick, inputs);
            cr_assert(fo_world_step(straight, inputs, count, NULL));
            cr_assert(fo_world_step(hopper.world, inputs, count, NULL));
            fo_loaded next = save_and_load(hopper.world, &save);
            fo_loaded_free(&hopper);
            hopper = next;
            cr_assert_eq(fo_world_hash(hopper.world), fo_world_hash(straight),
                         "seed %" PRIu64 ", tick %" PRId64, seed, tick);
            cr_assert_eq(changes_between(hopper.world, straight, "nothing"), 0);
        }
        fo_loaded_free(&hopper);
        fo_world_destroy(straight);
        fo_game_destroy(game);
        fo_buffer_free(&text);
        fo_buffer_free(&save);
    }
}

static fo_world *busy_world(fo_game **game) {
    fo_buffer text = {0};
    write_random_game(3, 200, &text);
    *game = play_game(text.bytes, false);
    fo_buffer_free(&text);
    fo_world *world = play_world((fo_world_def){*game, UINT64_MAX});
    for (int64_t tick = 1; tick <= 20; tick++) {
        fo_input inputs[RANDOM_INPUTS_MAX];
        size_t count = random_inputs(3, tick, inputs);
        cr_assert(fo_world_step(world, inputs, count, NULL));
    }
    return world;
}

Test(save, loading_runs_no_game_logic) {
    fo_game *game;
    fo_world *world = busy_world(&game);
    fo_buffer first = {0}, again = {0};
    fo_loaded loaded = save_and_load(world, &first);
    for (int round = 0; round < 10; round++) {
        fo_loaded next = save_and_load(loaded.world, &again);
        fo_loaded_free(&loaded);
        loaded = next;
        cr_assert_eq(again.size, first.size);
        cr_assert_arr_eq(again.bytes, first.bytes, first.size);
    }
    fo_loaded_free(&loaded);
    fo_buffer_free(&first);
    fo_buffer_free(&again);
    fo_world_destroy(world);
    fo_game_destroy(game);
}

// Whether the field is an item of a list var that the first row's list does not reach.
static bool is_spare_item(const fo_table *table, const fo_field *field) {
    const char *dot = strrchr(field->path, '.');
    if (!dot || !isdigit((unsigned char)dot[1])) {
        return false;
    }
    long place = strtol(dot + 1, NULL, 10);
    const fo_field *length = field - place - 1;
    return length->flags & FO_LIST_LENGTH && place >= fo_cell_at(table, length, 0, 0);
}

// Pokes the state directly, so that no field can be missed for want of an input that reaches it.
Test(diff, a_change_to_any_one_field_is_shown) {
    fo_game *game;
    fo_world *world = busy_world(&game);
    fo_buffer save = {0};
    fo_loaded copy = save_and_load(world, &save);
    fo_state state = fo_world_state(copy.world);
    size_t tried = 0;
    for (const fo_table *table = state.tables; table < state.tables + state.table_count; table++) {
        size_t first = table == &state.tables[FO_WORLD_TABLE] ? 0 : 1; // Rows keep their numbers.
        for (size_t i = first; table->row_count > 0 && i < table->field_count; i++) {
            const fo_field *field = &table->fields[i];
            if (is_spare_item(table, field)) {
                continue;
            }
            fo_cell *cell = table->columns[field->column], old = *cell;
            *cell = field->type == FO_NAME ? (old + 1) % (fo_cell)field->names->count : old ^ 1;
            cr_assert_eq(changes_between(world, copy.world, "nothing"), *cell != old, "%s of %s",
                         field->path, table->name);
            *cell = old;
            tried++;
        }
    }
    cr_assert_gt(tried, 30);
    fo_loaded_free(&copy);
    fo_buffer_free(&save);
    fo_world_destroy(world);
    fo_game_destroy(game);
}

// Its hash and checksums are right, so only the checks of meaning stand before the tick.
Test(damage, a_state_with_any_one_cell_forged_is_refused_or_plays_on) {
    static const fo_cell forged[] = {0, 1, 3, -1, FO_NUMBER_MAX, FO_INTEGER_MAX, INT64_MIN};
    fo_game *game;
    fo_world *world = busy_world(&game);
    fo_state state = fo_world_state(world);
    size_t refused = 0, played = 0;
    for (const fo_table *table = state.tables; table < state.tables + state.table_count; table++) {
        for (size_t i = 0; table->row_count > 0 && i < table->field_count * FO_COUNT(forged); i++) {
            const fo_field *field = &table->fields[i / FO_COUNT(forged)];
            fo_cell *cell = &table->columns[field->column][table->row_count / 2], old = *cell;
            fo_cell value = forged[i % FO_COUNT(forged)];
            *cell =
                field->type == FO_NAME ? (fo_cell)((uint64_t)value % field->names->count) : value;
            fo_error error;
            fo_world *copy = fo_world_restore(&(fo_world_def){.game = game}, &state, &error);
            *cell = old;
            REQUIRE(copy || error.code == FO_BAD_FILE, (dice){0}, i);
            for (int tick = 0; copy && tick < 2 && fo_world_step(copy, NULL, 0, NULL); tick++) {
            }
            ++*(copy ? &played : &refused);
            fo_world_destroy(copy);
        }
    }
    cr_assert(refused > 100 && played > 100, "%zu refused, %zu played", refused, played);
    fo_world_destroy(world);
    fo_game_destroy(game);
}

Test(save, a_state_that_compresses_past_the_limit_is_padded_to_within_it) {
    enum { ROWS = 70000, FIELDS = 1000 };
    static fo_cell zeros[ROWS];
    static fo_field fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++) {
        fields[i] = (fo_field){.path = "v", .type = FO_NUMBER, .width = 1};
    }
    fo_table tables[FO_FIRST_KIND_TABLE] = {{"world", fields, FIELDS, (fo_cell *[]){zeros}, ROWS}};
    fo_buffer out = {0};
    fo_writer writer = fo_msgpack_writer(&out);
    fo_write_columns(&writer, &(fo_state){.tables = tables, .table_count = FO_COUNT(tables)});
    cr_assert_geq(FO_FREE_CELLS + FO_CELLS_PER_BYTE * out.size, (uint64_t)ROWS * FIELDS);
    fo_buffer_free(&out);
}

// Damage -----------------------------------------------------------------------------------------

// In a block of its own, so that a read past its end is caught.
static fo_bytes damaged_copy(const fo_buffer *file, size_t at, unsigned flipped) {
    size_t size = flipped ? file->size : at;
    unsigned char *copy = malloc(size ? size : 1);
    cr_assert(copy);
    memcpy(copy, file->bytes, size);
    if (flipped) {
        copy[at] ^= (unsigned char)flipped;
    }
    return (fo_bytes){(char *)copy, size};
}

static const unsigned flips[] = {0, 0x01, 0x80, 0xff}; // 0 stands for a cut.

Test(damage, a_save_cut_or_changed_at_any_byte_is_refused) {
    story s = {0};
    story_begin(&s, story_game, 0);
    story_play(&s, 5);
    fo_buffer save = {0};
    cr_assert(fo_save_write(fo_timeline_world(s.timeline), &save, NULL));
    for (size_t i = 0; i < save.size * FO_COUNT(flips); i++) {
        fo_bytes file = damaged_copy(&save, i / FO_COUNT(flips), flips[i % FO_COUNT(flips)]);
        fo_loaded loaded;
        fo_error error;
        bool is_refused = !fo_load(&(fo_load_def){.file = file}, &loaded, &error);
        REQUIRE(is_refused && error.code == FO_BAD_FILE, (dice){0}, i);
        free((void *)file.data);
    }
    fo_buffer_free(&save);
    story_free(&s);
}
