// What version 2 added to the C API. This must always compile, as C and as C++, against the present
// headers, and the library must export each function.
#include <foliot.h>
#include <foliot/plugin.h>

#include <assert.h>

// NOLINTBEGIN(readability-redundant-declaration): to differ from the header would be an error.
FO_BEGIN_API
fo_predictor *fo_predictor_create(const void *bytes, size_t size, fo_error *error);
void fo_predictor_destroy(fo_predictor *predictor);
bool fo_predictor_confirm(fo_predictor *predictor, const void *bytes, size_t size, fo_error *error);
int64_t fo_predictor_set(fo_predictor *predictor, int64_t seq, const char *name, double x, double y,
                         double z);
int64_t fo_predictor_signal(fo_predictor *predictor, int64_t seq, const char *name,
                            const char *label, double value, double x, double y, double z);
bool fo_predictor_advance(fo_predictor *predictor, double seconds, double tick);
int64_t fo_predictor_entity(const fo_predictor *predictor, unsigned n);
double fo_predictor_position(const fo_predictor *predictor, unsigned n, unsigned axis);
double fo_predictor_number(const fo_predictor *predictor, const char *path, unsigned axis);
const char *fo_predictor_name(const fo_predictor *predictor, const char *path);
double fo_predictor_tick(const fo_predictor *predictor);
double fo_predictor_correction(const fo_predictor *predictor);
FO_END_API
// NOLINTEND(readability-redundant-declaration)

static_assert(FO_INTERRUPTED == 11 && FO_PLUGIN_VERSION >= 1 && FO_MAX_JOIN_VARS >= 8192, "");

// Where each member lies, on a 64-bit machine.
#define AT(type, member, offset) (sizeof(void *) != 8 || offsetof(type, member) == (offset))
static_assert(AT(fo_game_def, constants, 48) && AT(fo_game_def, constant_count, 56), "");
static_assert(AT(fo_constant_value, name, 0) && AT(fo_constant_value, value, 8), "");
static_assert(AT(fo_world_def, should_stop, 64) && AT(fo_world_def, stop_context, 72), "");
static_assert(AT(fo_plugin, version, 0) && AT(fo_plugin, functions, 8) &&
                  AT(fo_plugin, function_count, 16),
              "");

int main(void) {
    fo_error error;
    return fo_predictor_create("?", 1, &error) || error.code != FO_BAD_GAME;
}
