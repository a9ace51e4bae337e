// When Jansson cannot grow a token it drops a byte and reads on, so "1000" may become "100", or a
// string lose the quote that ends it. Its allocator is the only place where that can be seen.
#include "proto/json.h"

#include "sim/base/text.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local bool is_parsing, has_run_out;

// After one failure the rest of the parse gets nothing, which keeps it from using a broken token.
static void *allocate(size_t size) {
    void *block = has_run_out ? NULL : malloc(size);
    has_run_out = is_parsing && !block;
    return block;
}

void fo_watch_json_memory(void) {
    json_set_alloc_funcs(allocate, free);
}

json_t *fo_parse_json(fo_bytes text, size_t flags, fo_error *error) {
    json_error_t problem;
    is_parsing = true;
    json_t *json = json_loadb(text.size ? text.data : "", text.size, flags, &problem);
    bool is_sound = !has_run_out;
    is_parsing = has_run_out = false;
    if (!is_sound) {
        json_decref(json);
        fo_fail_memory(error);
        return NULL;
    }
    if (!json) {
        problem.text[fo_utf8_prefix(problem.text, strlen(problem.text))] = '\0';
        fo_fail(error, FO_BAD_INPUT, "this is not valid JSON: %s", problem.text);
    }
    return json;
}
