#include "tools/cli/cli.h"

#include <string.h>

static int run(const fo_args *args) {
    (void)args;
    const fo_source *schema = fo_builtin_file("schema.json");
    (void)fwrite(schema->text, 1, schema->size, stdout);
    return FO_EXIT_FINE;
}

const fo_command fo_command_schema = {
    .name = "schema",
    .help = "Print the JSON Schema of games, for editors.",
    .details = "Save it beside a game, and begin the game with this line:\n"
               "  # yaml-language-server: $schema=schema.json",
    .run = run,
};
