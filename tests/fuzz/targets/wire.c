// One message from a client. Whatever the server would answer must itself be well formed.
#include "proto/wire/reply.h"
#include "proto/wire/request.h"
#include "tests/fuzz/fuzz.h"

static void check_answer(fo_buffer *answer, fo_encoding encoding) {
    if (encoding == FO_WIRE_JSON) {
        size_t flags = JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL;
        json_error_t error;
        json_t *tree = json_loadb(answer->bytes, answer->size, flags, &error);
        FO_ASSERT(tree || json_error_code(&error) == json_error_null_byte_in_key);
        json_decref(tree);
    } else {
        FO_ASSERT(fo_measure((fo_bytes){answer->bytes, answer->size}) == answer->size);
    }
    fo_buffer_free(answer);
}

static void refuse(const fo_error *error, const msgpack_object *id) {
    fuzz_check_error(error);
    for (fo_encoding encoding = FO_WIRE_PLAIN; encoding <= FO_WIRE_JSON; encoding++) {
        fo_buffer answer = {0};
        fo_write_error(&answer, encoding, "bad_message", error->message, id);
        check_answer(&answer, encoding);
    }
}

static fo_world *join(const char *name) {
    fo_world *world = fo_world_create(&(fo_world_def){fuzz_stage()}, NULL);
    FO_ASSERT(fo_world_step(world, &(fo_input){FO_JOIN, .player = 1, .name = name}, 1, NULL));
    return world;
}

static bool greet(const fo_request *request, fo_error *error) {
    fo_hello hello;
    if (!fo_read_hello(request, &hello, error)) {
        return false;
    }
    fo_world *world = join(hello.name ? hello.name : "");
    fo_feeds *feeds = fo_feeds_create(world);
    fo_follower_def def = {hello.encoding, hello.rate, hello.view, hello.is_player};
    fo_follower *follower = fo_follower_create(feeds, &def, error);
    bool is_greeted = follower;
    if (is_greeted) {
        fo_buffer frame = {0};
        FO_ASSERT(fo_follower_write(follower, -1, &frame));
        check_answer(&frame, hello.encoding);
    }
    fo_follower_destroy(follower);
    fo_feeds_destroy(feeds);
    fo_world_destroy(world);
    return is_greeted;
}

static bool take_inputs(const fo_request *request, fo_error *error) {
    static fo_play play;
    if (!fo_read_play(request, fuzz_stage(), 1, &play, error)) {
        return false;
    }
    for (size_t i = 0; i < play.count; i++) {
        const fo_input *input = &play.inputs[i];
        FO_ASSERT(input->player == 1 && (input->type == FO_SET || input->type == FO_SIGNAL));
    }
    fo_world *world = join("ann");
    FO_ASSERT(fo_world_step(world, play.inputs, play.count, NULL));
    fuzz_check_world(world);
    fo_world_destroy(world);
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_request request;
    fo_error error;
    if (!fo_request_read(&request, data, size, &error)) {
        refuse(&error, NULL);
        return 0;
    }
    bool is_taken = request.type == FO_REQUEST_HELLO   ? greet(&request, &error)
                    : request.type == FO_REQUEST_INPUT ? take_inputs(&request, &error)
                                                       : fo_fail(&error, FO_BAD_INPUT, "no");
    if (!is_taken) {
        refuse(&error, fo_request_get(&request, "id"));
    }
    fo_request_free(&request);
    return 0;
}
