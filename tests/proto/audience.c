#include "tests/proto/audience.h"

#include "proto/wire/reply.h"
#include "sim/state/describe.h"
#include "tests/support/play.h"

#include <criterion/criterion.h>
#include <stdio.h>

show open_show(const char *text, uint64_t seed) {
    char fair[8192] = "";
    if (!text) {
        FILE *file = fopen("tests/proto/fair.yaml", "r");
        cr_assert(file, "run this from the project's top folder");
        cr_assert_lt(fread(fair, 1, sizeof fair, file), sizeof fair);
        (void)fclose(file);
    }
    show stage = {.game = play_game(text ? text : fair, false)};
    stage.world = play_world((fo_world_def){.game = stage.game, .seed = seed});
    stage.feeds = fo_feeds_create(stage.world);
    cr_assert(stage.feeds);
    return stage;
}

void close_show(show *stage) {
    fo_feeds_destroy(stage->feeds);
    fo_world_destroy(stage->world);
    fo_game_destroy(stage->game);
}

void step_show(show *stage, const fo_input *input) {
    fo_error error;
    cr_assert(fo_world_step(stage->world, input, input != NULL, &error), "%s", error.message);
    fo_feeds_publish(stage->feeds, stage->world, false);
}

viewer seat_viewer(const show *stage, fo_follower_def def) {
    fo_error error;
    viewer seat = {.follower = fo_follower_create(stage->feeds, &def, &error)};
    cr_assert(seat.follower, "%s", error.message);
    fo_write_welcome(&seat.frame, def.encoding, &(fo_welcome){.game = stage->game});
    if (def.encoding == FO_WIRE_PACKED) {
        seat.decoder = fo_decoder_create();
        cr_assert_eq(fo_decoder_read(seat.decoder, seat.frame.bytes, seat.frame.size),
                     FO_CLIENT_WELCOME);
    }
    return seat;
}

void unseat_viewer(viewer *seat) {
    fo_follower_destroy(seat->follower);
    fo_decoder_destroy(seat->decoder);
    fo_buffer_free(&seat->frame);
}

bool watch(viewer *seat) {
    fo_buffer_clear(&seat->frame);
    if (!fo_follower_write(seat->follower, -1, &seat->frame)) {
        return false;
    }
    cr_assert_not(seat->frame.failed);
    if (seat->decoder) {
        const uint8_t *bytes = (const uint8_t *)seat->frame.bytes;
        fo_datum full = fo_datum_get((fo_datum){bytes, bytes + seat->frame.size}, "full");
        seat->was_full = fo_datum_number(full, 0) == 1;
        cr_assert_eq(fo_decoder_read(seat->decoder, bytes, seat->frame.size), FO_CLIENT_FRAME);
    }
    return true;
}

static bool is_same_name(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool is_true_field(const fo_table *table, const fo_field *field, size_t row,
                          fo_client_value seen, fo_number step) {
    if (!(field->flags & FO_STREAMED) || seen.type == FO_CLIENT_ABSENT) {
        return !(field->flags & FO_STREAMED) && seen.type == FO_CLIENT_ABSENT;
    }
    fo_cell cell = fo_cell_at(table, field, 0, row);
    if (field->type == FO_NAME) {
        return is_same_name(seen.name, fo_name_at(table, field, row));
    }
    bool is_true = true;
    if (field->type == FO_TEXT) {
        for (size_t i = 0; i < FO_TEXT_MAX; i++) {
            uint64_t bytes = (uint64_t)fo_cell_at(table, field, i / 8, row);
            is_true &= seen.text[i] == (char)(bytes >> (i % 8 * 8));
        }
    } else if (field->type == FO_VEC) {
        bool moves = strcmp(field->path, "position") == 0 || strcmp(field->path, "velocity") == 0;
        for (size_t axis = 0; axis < field->width; axis++) {
            int64_t miss = (int64_t)(seen.vec[axis] * FO_ONE) - fo_cell_at(table, field, axis, row);
            is_true &= 2 * llabs(miss) <= (moves ? step : 0);
        }
    } else {
        is_true = seen.number * (field->type == FO_NUMBER ? FO_ONE : 1) == (double)cell;
    }
    return is_true;
}

// Returns how many of the fields from `length` on are the list, if the client has it right.
static size_t true_list_fields(const fo_table *table, const fo_field *length, size_t row,
                               fo_client_row seen) {
    char path[256];
    int stem = (int)(strlen(length->path) - strlen(".length"));
    (void)snprintf(path, sizeof path, "%.*s", stem, length->path);
    fo_cell count = fo_cell_at(table, length, 0, row);
    fo_client_value list = fo_client_get(seen, path);
    bool is_true = length->flags & FO_STREAMED
                       ? list.type == FO_CLIENT_LIST && list.number == (double)count
                       : list.type == FO_CLIENT_ABSENT;
    const fo_field *item = length + 1, *end = table->fields + table->field_count;
    for (; item < end && strncmp(item->path, length->path, (size_t)stem + 1) == 0; item++) {
        is_true &= item - length > count ||
                   is_true_field(table, item, row, fo_client_get(seen, item->path), 0);
    }
    return is_true ? (size_t)(item - length) : 0;
}

static void assert_row(const fo_state *state, size_t index, size_t row, fo_client_row seen,
                       fo_number step) {
    const fo_table *table = &state->tables[index];
    size_t matched = 0;
    for (const fo_field *field = table->fields; field < table->fields + table->field_count;
         field += matched) {
        matched = field->flags & FO_LIST_LENGTH
                      ? true_list_fields(table, field, row, seen)
                      : is_true_field(table, field, row, fo_client_get(seen, field->path), step);
        if (!matched) {
            cr_assert_fail("tick %d: %s of %s %zu", (int)state->tick, field->path, table->name,
                           row);
        }
    }
}

void assert_true_to(const show *stage, const viewer *seat, fo_number step) {
    const fo_client_world *seen = seen_by(seat);
    fo_state state = fo_world_state(stage->world);
    cr_assert_eq(seen->tick, (double)state.tick);
    assert_row(&state, FO_WORLD_TABLE, 0, seen->own, 0);
    cr_assert_eq(seen->player_count, state.tables[FO_PLAYER_TABLE].row_count);
    for (size_t row = 0; row < seen->player_count; row++) {
        assert_row(&state, FO_PLAYER_TABLE, row, fo_client_player(seen, row), 0);
    }
    for (size_t i = 0; i < seen->entity_count; i++) {
        size_t table, row;
        const fo_client_entity *entity = &seen->entities[i];
        if (!fo_world_find(stage->world, entity->id, &table, &row) ||
            strcmp(entity->kind, state.tables[table].name) != 0 ||
            fo_client_find(seen, entity->id) != entity) {
            cr_assert_fail("tick %d: there is no %s %d", (int)state.tick, entity->kind,
                           (int)entity->id);
        }
        assert_row(&state, table, row, entity->row, step);
    }
}

size_t count_entities(const fo_world *world) {
    fo_state state = fo_world_state(world);
    size_t count = 0;
    for (size_t i = FO_FIRST_KIND_TABLE; i < state.table_count; i++) {
        count += state.tables[i].row_count;
    }
    return count;
}
