// Three lines: a game, the LDtk project that it imports, and a level in a file of its own.
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool read_line(void *context, const char *path, fo_source *source, fo_error *error) {
    const fo_bytes *lines = context, *line = &lines[strstr(path, ".ldtkl") ? 2 : 1];
    source->text = line->data;
    source->size = line->size;
    return line->size > 0 || fo_fail(error, FO_IO, "there is no such file");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_bytes rest = {(const char *)data, size}, lines[3];
    for (size_t i = 0; i < FO_COUNT(lines); i++) {
        fuzz_next_line(&rest, &lines[i]);
    }
    fo_source game = {"game.yaml", lines[0].data, lines[0].size};
    fuzz_game((fo_game_def){&game, 1, read_line, lines});
    return 0;
}
