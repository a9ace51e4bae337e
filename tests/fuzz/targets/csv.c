// A CSV file, as a table that a script reads and as a zone's waves.
#include "tests/fuzz/fuzz.h"

static const char game[] =
    "format: 2\n"
    "tables: {waves: waves.csv}\n"
    "machines: {rat: {vars: {rest: 1s, power: 0}, states: {idle: {tick: power = len(waves)}}}}\n"
    "kinds: {rat: {machines: [rat], size: [4, 4]}}\n"
    "zones: {cellar: {waves: waves}}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_source files[] = {{"game.yaml", game, sizeof game - 1},
                         {"waves.csv", (const char *)data, size}};
    fuzz_game((fo_game_def){files, FO_COUNT(files)});
    return 0;
}
