#include "tools/cli/cli.h"

#include <string.h>

static int run(const fo_args *args) {
    (void)args;
    size_t count;
    const fo_source *files = fo_builtin_sources(&count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(files[i].name, "schema.json") == 0) {
            (void)fwrite(files[i].text, 1, files[i].size, stdout);
        }
    }
    return FO_EXIT_FINE;
}

const fo_command fo_command_schema = {
    .name = "schema",
    .help = "Print the JSON Schema of games, for editors.",
    .details = "Save it beside a game, and begin the game with this line:\n"
               "  # yaml-language-server: $schema=schema.json",
    .run = run,
};
