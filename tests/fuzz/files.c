// Getting mutations past the checks that guard a file's contents.
#include "proto/file/records.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

// The linker sends the file code here. Every world claims the hash 0, as a forger could arrange, so
// a changed state or input is played and not refused. The checks in play.c use fo_state_hash.
uint64_t __wrap_fo_world_hash(const fo_world *world);
uint64_t __wrap_fo_world_hash(const fo_world *world) {
    (void)world;
    return 0;
}

static void take(fo_bytes *rest, size_t size, fo_bytes *taken) {
    *taken = (fo_bytes){rest->data, size};
    *rest = (fo_bytes){rest->data + size, rest->size - size};
}

bool fuzz_next_value(fo_bytes *rest, fo_bytes *value) {
    take(rest, fo_measure(*rest), value);
    return value->size > 0;
}

bool fuzz_next_line(fo_bytes *rest, fo_bytes *line) {
    const char *end = memchr(rest->data, '\n', rest->size);
    take(rest, end ? (size_t)(end + 1 - rest->data) : rest->size, line);
    return line->size > 0;
}

char *fuzz_copy(fo_bytes bytes) {
    char *copy = malloc(bytes.size);
    FO_ASSERT(copy);
    return bytes.size ? memcpy(copy, bytes.data, bytes.size) : copy;
}

void fuzz_unseal(fo_bytes file, fo_buffer *out) {
    fo_cursor cursor = {.file = file};
    fo_bytes value;
    while (fo_next_record(&cursor, &value) == FO_RECORD_READ) {
        fo_buffer_add(out, value.data, value.size);
    }
}

fo_bytes fuzz_seal(fo_bytes values) {
    fo_buffer out = {0};
    uint32_t chain = 0;
    fo_bytes value;
    while (fuzz_next_value(&values, &value)) {
        size_t start = out.size;
        if (value.data[0] == 0) { // A tick's hash, which the mutator wrote in its shortest form.
            fo_write_hash(&out, 0, &chain);
        } else {
            fo_buffer_add(&out, value.data, value.size);
            fo_seal_record(&out, start, &chain);
        }
    }
    fo_buffer_add(&out, values.data, values.size);
    fo_bytes file = {fuzz_copy((fo_bytes){out.bytes, out.size}), out.size};
    fo_buffer_free(&out);
    return file;
}
