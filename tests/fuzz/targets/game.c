// A game's file, which may include the standard ones.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_game((fo_game_def){&(fo_source){"game.yaml", (const char *)data, size}, 1});
    return 0;
}
