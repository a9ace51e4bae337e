// A response from the Agones sidecar. It is either an object or a problem that can be logged.
#include "server/agones/sidecar.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fo_buffer response = {0};
    fo_buffer_add(&response, data, size);
    fo_sidecar_reply reply = fo_sidecar_parse(response.bytes);
    FO_ASSERT(reply.problem[0] ? !reply.body : reply.status == 200 && json_is_object(reply.body));
    json_decref(reply.body);
    fo_buffer_free(&response);
    return 0;
}
