#include "sim/model/layout.h"

#include <string.h>

const fo_field *fo_schema_field(const fo_schema *schema, const char *path) {
    FO_EACH (field, schema->fields) {
        if (strcmp(field->path, path) == 0) {
            return field;
        }
    }
    return NULL;
}

fo_state fo_game_tables(const fo_game *game) {
    return (fo_state){.tables = game->layout->tables,
                      .table_count = FO_FIRST_KIND_TABLE + game->kinds.count};
}
