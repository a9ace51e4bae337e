// A save, without its checksums. One that loads must play on, and survive a migration.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_load_def def = {fuzz_seal((fo_bytes){(const char *)data, size})};
    fo_loaded loaded;
    fo_error error;
    if (fo_load(&def, &loaded, &error)) {
        fo_world *moved =
            fo_world_migrate(&(fo_world_def){fuzz_stage()}, loaded.world, fuzz_listener(), &error);
        if (moved) {
            fuzz_check_world(moved);
        }
        fo_world_destroy(moved);
        fuzz_play(loaded.world, NULL);
    } else {
        fuzz_check_error(&error);
    }
    fo_loaded_free(&loaded);
    free((void *)def.file.data);
    return 0;
}
