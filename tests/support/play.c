#include "tests/support/play.h"

#include "sim/number/decimal.h"

#include <criterion/criterion.h>
#include <string.h>

fo_game *play_game(const char *text, bool explain) {
    fo_source source = {"game.yaml", text, strlen(text)};
    fo_game_def def = {.sources = &source, .source_count = 1};
    fo_error error = {0};
    fo_game *game = fo_game_compile(&def, explain, &error);
    cr_assert(game, "%u:%u: %s\n%s", error.line, error.column, error.message, text);
    return game;
}

fo_world *play_world(fo_world_def def) {
    fo_error error = {0};
    fo_world *world = fo_world_create(&def, &error);
    cr_assert(world, "%s", error.message);
    return world;
}

void play_ticks(fo_world *world, unsigned count) {
    fo_error error = {0};
    for (unsigned i = 0; i < count; i++) {
        if (!fo_world_step(world, NULL, 0, &error)) {
            cr_assert_fail("%s", error.message);
        }
    }
}

fo_vec play_field(const fo_world *world, fo_id id, const char *path) {
    fo_vec value = {{0}};
    size_t index, row;
    const fo_table *table = NULL;
    if (fo_world_find(world, id, &index, &row)) {
        table = &fo_world_state(world).tables[index];
    }
    for (size_t i = 0; table && i < table->field_count; i++) {
        const fo_field *field = &table->fields[i];
        if (strcmp(field->path, path) == 0) {
            for (uint32_t axis = 0; axis < field->width; axis++) {
                value.axis[axis] = table->columns[field->column + axis][row];
            }
            return value;
        }
    }
    cr_assert_fail("entity %d has no %s", (int)id, path);
    return value;
}

void play_write_vec(fo_buffer *text, fo_vec v, unsigned dimensions) {
    for (unsigned axis = 0; axis < dimensions; axis++) {
        fo_buffer_format(text, "%s%s", axis ? ", " : "[", fo_spell(v.axis[axis]).text);
    }
    fo_buffer_text(text, "]");
}
