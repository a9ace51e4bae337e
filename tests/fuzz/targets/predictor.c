// What a server sends a predicting client: an excerpt of the game, and then baselines. The parts
// are separated by two bytes of 0xff.
#include "foliot/predictor.h"
#include "tests/fuzz/fuzz.h"

fo_game *__real_fo_game_from_excerpt(const void *bytes, size_t size, fo_error *error);
fo_game *__wrap_fo_game_from_excerpt(const void *bytes, size_t size, fo_error *error);

fo_game *__wrap_fo_game_from_excerpt(const void *bytes, size_t size, fo_error *error) {
    fo_game *game = __real_fo_game_from_excerpt(bytes, size, error);
    fuzz_lower_limits(game);
    return game;
}

static fo_bytes next_part(fo_bytes *rest) {
    const char *bytes = rest->data;
    size_t size = 0;
    while (size < rest->size &&
           !(size + 1 < rest->size && bytes[size] == '\xff' && bytes[size + 1] == '\xff')) {
        size++;
    }
    size_t taken = FO_MIN(size + 2, rest->size);
    *rest = (fo_bytes){bytes + taken, rest->size - taken};
    return (fo_bytes){bytes, size};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_error error;
    fo_bytes rest = {(const char *)data, size}, excerpt = next_part(&rest);
    fo_predictor *predictor = fo_predictor_create(excerpt.data, excerpt.size, &error);
    if (!predictor) {
        fuzz_check_error(&error);
    }
    for (int64_t seq = 1; predictor && rest.size && seq <= 4; seq++) {
        fo_bytes part = next_part(&rest);
        char *baseline = fuzz_copy(part);
        if (!fo_predictor_confirm(predictor, baseline, part.size, &error)) {
            fuzz_check_error(&error);
        }
        free(baseline);
        fo_predictor_set(predictor, seq, "move", 1, 0, 0);
        fo_predictor_signal(predictor, seq, "punch", NULL, 1, 0, 0, 0);
        bool has_entity = fo_predictor_advance(predictor, 0.002, fo_predictor_tick(predictor) + 1);
        FO_ASSERT(has_entity == (fo_predictor_number(predictor, "id", 0) != 0));
    }
    fo_predictor_destroy(predictor);
    return 0;
}
