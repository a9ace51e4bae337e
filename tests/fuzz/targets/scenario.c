// A file of scenario tests. The linker keeps it from reading any other, and shortens its runs.
#include "tools/scenario/scenario.h"
#include "tests/fuzz/fuzz.h"
#include "tools/scenario/plot.h"

#include <string.h>

#define PATH "fuzzed.test.yaml"

enum { MOST_TICKS = 8, MOST_SEEDS = 2 };

static fo_bytes file;

bool __wrap_fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error);
bool __wrap_fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error) {
    (void)most;
    fo_buffer_clear(contents);
    fo_buffer_add(contents, file.data, file.size);
    return strcmp(path, PATH) == 0 || fo_fail(error, FO_IO, "there is no such file");
}

bool __real_fo_play_plot(fo_plot *plot, bool records);
bool __wrap_fo_play_plot(fo_plot *plot, bool records);
bool __wrap_fo_play_plot(fo_plot *plot, bool records) {
    plot->last_tick = FO_MIN(plot->last_tick, MOST_TICKS);
    plot->seed_count = FO_MIN(plot->seed_count, MOST_SEEDS);
    return __real_fo_play_plot(plot, records);
}

static void hear(void *context, const fo_scenario_result *result) {
    (void)context;
    FO_ASSERT(result->name && (result->verdict == FO_PASSED || result->message[0]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file = (fo_bytes){(const char *)data, size};
    fo_run_scenarios(&(fo_scenario_def){PATH, .hear = hear});
    return 0;
}
