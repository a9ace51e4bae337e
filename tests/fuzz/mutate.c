// A change to the bytes of msgpack or JSON nearly always breaks its form, and so tests only the
// outermost parser. Where an input is a row of such values, most mutations change one part of the
// tree instead. In other text they move a word or a call, and the rest are libFuzzer's own.
#include "sim/base/mix.h"
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>
#include <zstd.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed);

enum { ROOM = 1 << 16, SEARCHES = 30 };

typedef struct part {
    const msgpack_object *key, *value; // No key, in a list.
} part;

typedef struct document {
    bool is_json; // Then it has a value a line.
    FO_LIST(fo_unpacked) roots;
    FO_LIST(part) parts;
} document;

typedef enum change { DROP, INSERT, REPLACE, RENAME, TWEAK } change;

typedef struct mutation {
    uint64_t seed;
    change change;
    part victim, donor;
    fo_buffer out;
    fo_writer writer;
} mutation;

static size_t below(mutation *m, size_t limit) {
    FO_ASSERT(limit > 0);
    m->seed = fo_mix(m->seed, 1);
    return (size_t)(m->seed % limit);
}

// A word, with the brackets that follow it and all that they hold; or else one byte.
static fo_bytes choose_phrase(mutation *m, const char *text, size_t size) {
    size_t start = below(m, size), end = start;
    while (start > 0 && isalnum((unsigned char)text[start - 1]) &&
           isalnum((unsigned char)text[end])) {
        start--;
    }
    while (end < size && isalnum((unsigned char)text[end])) {
        end++;
    }
    for (int open = 0; end < size && (open > 0 || text[end] == '('); end++) {
        open += (text[end] == '(') - (text[end] == ')');
    }
    return (fo_bytes){text + start, FO_MAX(end - start, 1)};
}

// Puts one phrase in another's place, or drops one along with the comma before it.
static size_t mutate_text(mutation *m, uint8_t *data, size_t size, size_t max_size) {
    static char copy[ROOM];
    if (size == 0 || size > ROOM || below(m, 2)) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    memcpy(copy, data, size);
    fo_bytes old = choose_phrase(m, copy, size), new = choose_phrase(m, copy, size);
    size_t start = (size_t)(old.data - copy), end = start + old.size;
    if (size - old.size + new.size > max_size || below(m, 3) == 0) {
        new.size = 0;
        start -= start >= 2 && copy[start - 2] == ',' ? 2 : 0;
    }
    memcpy(data + start, new.data, new.size);
    memcpy(data + start + new.size, copy + end, size - end);
    return start + new.size + size - end;
}

static size_t child_count(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_MAP     ? value->via.map.size
           : value->type == MSGPACK_OBJECT_ARRAY ? value->via.array.size
                                                 : 0;
}

static part child_at(const msgpack_object *value, size_t i) {
    return value->type == MSGPACK_OBJECT_MAP
               ? (part){&value->via.map.ptr[i].key, &value->via.map.ptr[i].val}
               : (part){NULL, &value->via.array.ptr[i]};
}

// False if a key is not text, which the writers cannot give back.
static bool list_parts(document *d, part whole) {
    bool ok = (!whole.key || whole.key->type == MSGPACK_OBJECT_STR) && FO_PUSH(d->parts, whole);
    for (size_t i = 0; ok && i < child_count(whole.value); i++) {
        ok = list_parts(d, child_at(whole.value, i));
    }
    return ok;
}

static bool read_document(document *d, fo_bytes rest) {
    d->is_json = rest.size > 0 && rest.data[0] == '{';
    bool ok = true;
    fo_bytes value;
    while (ok && (d->is_json ? fuzz_next_line : fuzz_next_value)(&rest, &value)) {
        fo_unpacked root = {0};
        ok = (d->is_json ? fo_unpack_json : fo_unpack)(&root, value, NULL);
        FO_ASSERT(FO_PUSH(d->roots, root));
    }
    FO_EACH (root, d->roots) {
        ok = ok && list_parts(d, (part){NULL, &root->root});
    }
    return ok && d->parts.count > 0;
}

static void free_document(document *d) {
    FO_EACH (root, d->roots) {
        fo_unpacked_free(root);
    }
    FO_FREE(d->roots);
    FO_FREE(d->parts);
}

static void tweak_number(mutation *m, int64_t old) {
    uint64_t power = UINT64_C(1) << below(m, 64), near = below(m, 3) - 1;
    const uint64_t choices[] = {below(m, 9) - 1, (uint64_t)old + near, power + near, near - power};
    int64_t chosen = (int64_t)choices[below(m, FO_COUNT(choices))];
    if (below(m, 8) == 0) {
        fo_write_real(&m->writer, (double)chosen / FO_ONE);
    } else {
        fo_write_integer(&m->writer, chosen);
    }
}

static void tweak_text(mutation *m, msgpack_object_str old) {
    static uint8_t text[ROOM];
    size_t size = FO_MIN(old.size, ROOM / 2);
    memcpy(text, old.ptr, size);
    size = mutate_text(m, text, size, size + 64);
    fo_write_sized_text(&m->writer, (const char *)text, size);
}

// A column keeps its size, and what was compressed is changed inside.
static void tweak_bytes(mutation *m, msgpack_object_bin old) {
    static uint8_t plain[ROOM], squeezed[ROOM];
    size_t size = ZSTD_decompress(plain, ROOM / 2, old.ptr, old.size);
    bool is_squeezed = !ZSTD_isError(size) && below(m, 8) > 0;
    if (!is_squeezed) {
        size = FO_MIN(old.size, ROOM);
        memcpy(plain, old.ptr, size);
    }
    if (size > 0) {
        LLVMFuzzerMutate(plain, size, size);
    }
    size = is_squeezed ? ZSTD_compress(squeezed, ROOM, plain, size, 1) : size;
    fo_write_bytes(&m->writer, is_squeezed ? squeezed : plain, size);
}

static void tweak(mutation *m, const msgpack_object *value) {
    static const msgpack_object others[] = {
        {MSGPACK_OBJECT_NIL},
        {MSGPACK_OBJECT_BOOLEAN, {.boolean = true}},
        {MSGPACK_OBJECT_NEGATIVE_INTEGER, {.i64 = -7}},
        {MSGPACK_OBJECT_STR, {.str = {0, ""}}},
        {MSGPACK_OBJECT_ARRAY},
        {MSGPACK_OBJECT_MAP},
    };
    if (below(m, 4) == 0) {
        fo_write_object(&m->writer, &others[below(m, FO_COUNT(others))]);
    } else if (value->type == MSGPACK_OBJECT_STR) {
        tweak_text(m, value->via.str);
    } else if (value->type == MSGPACK_OBJECT_BIN) {
        tweak_bytes(m, value->via.bin);
    } else if (value->type == MSGPACK_OBJECT_BOOLEAN) {
        fo_write_bool(&m->writer, !value->via.boolean);
    } else {
        int64_t old = 0;
        fo_as_integer(value, INT64_MIN, INT64_MAX, &old);
        tweak_number(m, old);
    }
}

static void write_key(mutation *m, const msgpack_object *key) {
    if (key) {
        fo_write_object(&m->writer, key);
    }
}

static void end_value(mutation *m, bool is_json) {
    if (m->writer.depth == 0 && is_json) {
        fo_buffer_text(&m->out, "\n");
        m->writer = fo_json_writer(&m->out);
    }
}

static void write_part(mutation *m, part p, bool is_json) {
    FO_ASSERT(p.value);
    bool is_victim = p.value == m->victim.value;
    const msgpack_object *other_key = p.key && m->donor.key ? m->donor.key : p.key;
    if (is_victim && m->change == DROP) {
        return;
    }
    if (is_victim && m->change == INSERT) {
        write_key(m, other_key);
        fo_write_object(&m->writer, m->donor.value);
        end_value(m, is_json);
    }
    write_key(m, is_victim && m->change == RENAME ? other_key : p.key);
    if (is_victim && m->change == TWEAK) {
        tweak(m, p.value);
    } else if (is_victim && m->change == REPLACE) {
        fo_write_object(&m->writer, m->donor.value);
    } else if (child_count(p.value) == 0) {
        fo_write_object(&m->writer, p.value);
    } else {
        (p.value->type == MSGPACK_OBJECT_MAP ? fo_write_map : fo_write_list)(&m->writer);
        for (size_t i = 0; i < child_count(p.value); i++) {
            write_part(m, child_at(p.value, i), is_json);
        }
        fo_write_end(&m->writer);
    }
    end_value(m, is_json);
}

// Most parts are leaves, so half the time it walks down from the top, and soon stops.
static part choose_part(mutation *m, const document *d) {
    if (below(m, 2)) {
        return d->parts.items[below(m, d->parts.count)];
    }
    part p = {NULL, &d->roots.items[below(m, d->roots.count)].root};
    while (child_count(p.value) > 0 && below(m, 4) > 0) {
        p = child_at(p.value, below(m, child_count(p.value)));
    }
    return p;
}

// The best of a few: under the same key, or else of the same type.
static part find_donor(mutation *m, const document *from) {
    part best = choose_part(m, from);
    for (size_t left = below(m, SEARCHES); left > 0; left--) {
        part p = choose_part(m, from);
        if (p.key && m->victim.key && msgpack_object_equal(*p.key, *m->victim.key)) {
            return p;
        }
        best = p.value->type == m->victim.value->type ? p : best;
    }
    return best;
}

// Writes `d` with one change, and returns the size; 0 if it does not fit.
static size_t mutate(mutation *m, const document *d, const document *donors, uint8_t *out,
                     size_t max_size) {
    m->victim = choose_part(m, d);
    m->donor = find_donor(m, donors);
    m->writer = (d->is_json ? fo_json_writer : fo_msgpack_writer)(&m->out);
    FO_EACH (root, d->roots) {
        write_part(m, (part){NULL, &root->root}, d->is_json);
    }
    size_t size = m->out.size <= max_size ? m->out.size : 0;
    memcpy(out, size ? m->out.bytes : "", size);
    fo_buffer_free(&m->out);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    mutation m = {seed};
    document d = {0};
    size_t new_size = 0;
    if (below(&m, 8) > 0 && read_document(&d, (fo_bytes){(const char *)data, size})) {
        m.change = below(&m, 2) ? TWEAK : (change)below(&m, TWEAK);
        new_size = mutate(&m, &d, &d, data, max_size);
    }
    free_document(&d);
    return new_size ? new_size : mutate_text(&m, data, size, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t max_size, unsigned seed) {
    mutation m = {seed};
    document d = {0}, donors = {0};
    size_t new_size;
    if (read_document(&d, (fo_bytes){(const char *)data, size}) &&
        read_document(&donors, (fo_bytes){(const char *)other, other_size})) {
        m.change = below(&m, 2) ? INSERT : REPLACE;
        new_size = mutate(&m, &d, &donors, out, max_size);
    } else { // The start of one, and the end of the other.
        size_t head = below(&m, FO_MIN(size, max_size) + 1);
        size_t tail = below(&m, FO_MIN(other_size, max_size - head) + 1);
        memcpy(out, data, head);
        memcpy(out + head, other + other_size - tail, tail);
        new_size = head + tail;
    }
    free_document(&donors);
    free_document(&d);
    return new_size;
}
