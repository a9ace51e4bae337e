// A file of scenario tests. The linker keeps it from reading any other, and shortens its runs.
#include "tests/fuzz/fuzz.h"
#include "tools/scenario/measure_table.h"
#include "tools/scenario/runner.h"

#include <string.h>

#define PATH "fuzzed.test.yaml"

enum { MOST_TICKS = 8, MOST_SEEDS = 2, MOST_SWEPT = 2 };

static fo_bytes file;

bool __wrap_fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error);
bool __wrap_fo_read_file(const char *path, size_t most, fo_buffer *contents, fo_error *error) {
    (void)most;
    fo_buffer_clear(contents);
    fo_buffer_add(contents, file.data, file.size);
    return strcmp(path, PATH) == 0 || fo_fail(error, FO_IO, "there is no such file");
}

bool __real_fo_play_scenario(fo_scenario *scenario, fo_play_options options);
bool __wrap_fo_play_scenario(fo_scenario *scenario, fo_play_options options);
bool __wrap_fo_play_scenario(fo_scenario *scenario, fo_play_options options) {
    scenario->last_tick = FO_MIN(scenario->last_tick, MOST_TICKS);
    scenario->seed_count = FO_MIN(scenario->seed_count, MOST_SEEDS);
    for (size_t i = MOST_SWEPT; i < scenario->sweep.count; i++) {
        scenario->sweep.items[i].value_count = 1;
    }
    return __real_fo_play_scenario(scenario, options);
}

static void hear(void *context, const fo_scenario_result *result) {
    FO_ASSERT(result->name && (result->verdict == FO_PASSED || result->message[0]));
    fo_add_measured_runs(context, result->scenario, result->name);
    fo_buffer text = {0};
    fo_describe_measures(&text, result->scenario);
    fo_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    file = (fo_bytes){(const char *)data, size};
    fo_job_pool *pool = fo_job_pool_create(1);
    FO_ASSERT(pool);
    fo_coverage coverage = {0};
    fo_measure_table table = {0};
    fo_run_scenarios(&(fo_scenario_def){PATH, .pool = pool, .coverage = &coverage, .hear = hear,
                                        .context = &table});
    fo_buffer text = {0};
    fo_write_measure_table(&text, &table);
    fo_buffer_free(&text);
    fo_measure_table_free(&table);
    fo_coverage_free(&coverage);
    fo_job_pool_destroy(pool);
    return 0;
}
