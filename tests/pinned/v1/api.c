// The C API of version 1. This must always compile, as C and as C++, against the present headers,
// and the library must export each function. Add a later release's names in a file of their own.
#include <foliot.h>

#include <assert.h>

// NOLINTBEGIN(readability-redundant-declaration): to differ from the header would be an error.
FO_BEGIN_API
const char *fo_version(void);

fo_number fo_number_near(double real);
fo_number fo_sqrt(fo_number a);
fo_number fo_sin(fo_number degrees);
fo_number fo_cos(fo_number degrees);
fo_number fo_atan2(fo_number y, fo_number x);

fo_game *fo_game_create(const fo_game_def *def, fo_error *error);
fo_game *fo_game_open(const char *path, fo_error *error);
fo_game *fo_game_builtin(const char *name, fo_error *error);
void fo_game_destroy(fo_game *game);
const char *fo_game_name(const fo_game *game);
unsigned fo_game_tick_rate(const fo_game *game);
unsigned fo_game_dimensions(const fo_game *game);
bool fo_game_check_input(const fo_game *game, const fo_input *input, fo_error *error);

fo_world *fo_world_create(const fo_world_def *def, fo_error *error);
void fo_world_destroy(fo_world *world);
bool fo_world_step(fo_world *world, const fo_input *inputs, size_t count, fo_error *error);
const fo_game *fo_world_game(const fo_world *world);
int64_t fo_world_tick(const fo_world *world);
uint64_t fo_world_hash(const fo_world *world);
size_t fo_world_entities(const fo_world *world, fo_id *ids, size_t capacity);
fo_id fo_world_player_entity(const fo_world *world, int64_t player);
const char *fo_world_kind(const fo_world *world, fo_id entity);
bool fo_world_get(const fo_world *world, fo_id entity, const char *path, fo_value *value);
const char *fo_world_get_name(const fo_world *world, fo_id entity, const char *path);
bool fo_world_diff(const fo_world *a, const fo_world *b, fo_hear_change *hear, void *context);
bool fo_world_save(const fo_world *world, fo_sink sink, fo_error *error);
bool fo_world_json(const fo_world *world, fo_sink sink, fo_error *error);
fo_world *fo_world_load(const fo_world_def *def, const fo_file *file, fo_error *error);
fo_world *fo_world_replay(const fo_world_def *def, const fo_file *file, fo_error *error);

fo_snapshot *fo_snapshot_take(const fo_world *world, fo_snapshot *old);
void fo_snapshot_destroy(fo_snapshot *snapshot);
bool fo_world_roll_back(fo_world *world, const fo_snapshot *snapshot, fo_error *error);

fo_timeline *fo_timeline_begin(const fo_world_def *def, const fo_file *file, size_t history_bytes,
                               fo_sink recording, fo_error *error);
void fo_timeline_destroy(fo_timeline *timeline);
fo_world *fo_timeline_world(const fo_timeline *timeline);
bool fo_timeline_step(fo_timeline *timeline, const fo_input *inputs, size_t count, fo_error *error);
bool fo_timeline_rewind(fo_timeline *timeline, int64_t tick, fo_error *error);

typedef bool fo_read_source(void *context, const char *path, fo_source *source, fo_error *error);
typedef fo_value fo_host_call(void *context, const fo_value *arguments);
typedef bool fo_hear_change(void *context, const fo_change *change);
typedef void fo_job(void *work, size_t worker);
typedef void fo_run_jobs(void *pool, fo_job *job, void *work, size_t count);
FO_END_API
// NOLINTEND(readability-redundant-declaration)

static_assert(FO_OK == 0 && FO_BAD_GAME == 1 && FO_BAD_INPUT == 2 && FO_BAD_FILE == 3 &&
                  FO_LOST == 4 && FO_LIMIT == 5 && FO_INVARIANT == 6 && FO_DIVERGED == 7 &&
                  FO_IO == 8 && FO_NO_MEMORY == 9 && FO_NO_FUNCTION == 10,
              "statuses");
static_assert(FO_NUMBER == 0 && FO_VEC == 1 && FO_BOOL == 2 && FO_ENTITY == 3 && FO_NAME == 4 &&
                  FO_INTEGER == 5 && FO_KEY == 6 && FO_TEXT == 7,
              "types");
static_assert(FO_JOIN == 0 && FO_LEAVE == 1 && FO_SET == 2 && FO_SIGNAL == 3 && FO_SPAWN == 4 &&
                  FO_SEND == 5 && FO_EDIT == 6,
              "inputs");
static_assert(FO_ONE == 65536 && FO_NUMBER_MAX / FO_ONE == 2147483647 && FO_NONE == 0 &&
                  FO_MAX_HOST_ARGUMENTS >= 8 && FO_TEXT_MAX >= 64 && FO_TICK_MAX >= 2147483647 &&
                  FO_INTEGER_MAX >> 52,
              "constants");

// Where each member lies, on a 64-bit machine.
#define AT(type, member, offset) (sizeof(void *) != 8 || offsetof(type, member) == (offset))
#define SIZE(type, size) (sizeof(void *) != 8 || sizeof(type) == (size))
static_assert(AT(fo_vec, y, 8) && AT(fo_vec, z, 16) && AT(fo_vec, axis, 0) && SIZE(fo_vec, 24), "");
static_assert(AT(fo_value, vec, 8) && AT(fo_value, cell, 8) && SIZE(fo_value, 32), "");
static_assert(AT(fo_error, code, 0) && AT(fo_error, line, 4) && AT(fo_error, column, 8) &&
                  AT(fo_error, file, 12) && AT(fo_error, message, 268) && SIZE(fo_error, 780),
              "");
static_assert(AT(fo_listener, hear, 0) && AT(fo_listener, context, 8) && SIZE(fo_listener, 16), "");
static_assert(AT(fo_sink, write, 0) && AT(fo_sink, context, 8) && SIZE(fo_sink, 16), "");
static_assert(AT(fo_source, name, 0) && AT(fo_source, text, 8) && AT(fo_source, size, 16) &&
                  SIZE(fo_source, 24),
              "");
static_assert(AT(fo_file, bytes, 0) && AT(fo_file, size, 8) && AT(fo_file, listener, 16) &&
                  SIZE(fo_file, 32),
              "");
static_assert(AT(fo_game_def, sources, 0) && AT(fo_game_def, source_count, 8) &&
                  AT(fo_game_def, read, 16) && AT(fo_game_def, read_context, 24) &&
                  AT(fo_game_def, listener, 32) && SIZE(fo_game_def, 112),
              "");
static_assert(AT(fo_world_def, game, 0) && AT(fo_world_def, seed, 8) &&
                  AT(fo_world_def, run_jobs, 16) && AT(fo_world_def, pool, 24) &&
                  AT(fo_world_def, threads, 32) && AT(fo_world_def, portable, 40) &&
                  AT(fo_world_def, functions, 48) && AT(fo_world_def, function_count, 56) &&
                  SIZE(fo_world_def, 128),
              "");
static_assert(AT(fo_host_function, name, 0) && AT(fo_host_function, version, 8) &&
                  AT(fo_host_function, call, 16) && AT(fo_host_function, context, 24) &&
                  SIZE(fo_host_function, 32),
              "");
static_assert(AT(fo_input, type, 0) && AT(fo_input, tick, 8) && AT(fo_input, player, 16) &&
                  AT(fo_input, entity, 24) && AT(fo_input, name, 32) && AT(fo_input, text, 40) &&
                  AT(fo_input, value, 48) && AT(fo_input, vector, 80) && SIZE(fo_input, 104),
              "");
static_assert(AT(fo_change, path, 0) && AT(fo_change, a, 8) && AT(fo_change, b, 16) &&
                  AT(fo_change, entity, 24) && AT(fo_change, kind, 32),
              "");

// It uses each inline function, and one from the library: sqrt(16) is 4.
int main(void) {
    fo_number two = fo_add(fo_sign(fo_whole(9)), fo_abs(fo_subtract(0, fo_saturate(FO_ONE))));
    fo_number eight = fo_floor(fo_divide(fo_whole(17), two));
    fo_number sixteen = fo_remainder(fo_multiply(eight, two), fo_whole(100));
    return fo_number_to_double(fo_sqrt(sixteen)) != 4;
}
