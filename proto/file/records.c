#include "proto/file/records.h"

#include "sim/base/list.h"

#include <inttypes.h>
#include <string.h>

// Most records are a hash, and checking nine bytes costs less than a call into the library.
#define XXH_INLINE_ALL
#include <xxhash.h>

// First bytes in msgpack. Hashes and checksums keep their full width, so they are quick to pass.
enum { SHORT_MAP = 0x80, SHORT_LIST = 0x90, SHORT_TEXT = 0xa0, LIST16 = 0xdc, LIST32 = 0xdd };
enum { UINT32 = 0xce, UINT64 = 0xcf };
enum { HEADER_MAX = 4096 };

static const char *const type_names[] = {[FO_SAVE_FILE] = "save", [FO_RECORDING_FILE] = "replay"};

static void put_integer(fo_buffer *out, unsigned char tag, uint64_t value, size_t size) {
    unsigned char bytes[FO_HASH_SIZE] = {tag};
    for (size_t i = size - 1; i > 0; i--, value >>= 8) {
        bytes[i] = (unsigned char)value;
    }
    fo_buffer_add(out, bytes, size);
}

static uint32_t get_four(const char *data) {
    const unsigned char *bytes = (const unsigned char *)data;
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static unsigned first_byte(fo_bytes bytes) {
    return bytes.size ? (unsigned char)bytes.data[0] : 0;
}

static fo_bytes after(fo_bytes bytes, size_t count) {
    return (fo_bytes){bytes.data + count, bytes.size - count};
}

static inline uint32_t checksum(fo_bytes value, uint32_t chain) {
    if (value.size ==
        FO_HASH_SIZE) { // The same, but a constant size lets it shrink to a few steps.
        return (uint32_t)XXH3_64bits_withSeed(value.data, FO_HASH_SIZE, chain);
    }
    return (uint32_t)XXH3_64bits_withSeed(value.data, value.size, chain);
}

void fo_seal_record(fo_buffer *out, size_t start, uint32_t *chain) {
    if (!out->failed) {
        *chain = checksum((fo_bytes){out->bytes + start, out->size - start}, *chain);
        put_integer(out, UINT32, *chain, FO_CHECKSUM_SIZE);
    }
}

void fo_write_header(fo_buffer *out, fo_file_type type, uint32_t *chain) {
    size_t start = out->size;
    fo_writer writer = fo_msgpack_writer(out);
    fo_write_map(&writer);
    fo_write_text(fo_key(&writer, "foliot"), type_names[type]);
    fo_write_integer(fo_key(&writer, "version"), FO_FILE_VERSION);
    fo_write_integer(fo_key(&writer, "rules"), FO_RULES);
    fo_write_end(&writer);
    fo_seal_record(out, start, chain);
}

void fo_write_hash(fo_buffer *out, uint64_t hash, uint32_t *chain) {
    size_t start = out->size;
    put_integer(out, UINT64, hash, FO_HASH_SIZE);
    fo_seal_record(out, start, chain);
}

void fo_write_ending(fo_buffer *out, uint32_t *chain) {
    size_t start = out->size;
    fo_writer writer = fo_msgpack_writer(out);
    fo_write_map(&writer);
    fo_write_bool(fo_key(&writer, "end"), true);
    fo_write_end(&writer);
    fo_seal_record(out, start, chain);
}

fo_reading fo_next_record(fo_cursor *cursor, fo_bytes *value) {
    fo_bytes rest = after(cursor->file, cursor->at);
    size_t size = first_byte(rest) == UINT64 ? FO_HASH_SIZE : fo_measure(rest);
    if (size == 0 || rest.size < size + FO_CHECKSUM_SIZE) {
        return FO_RECORD_CUT;
    }
    *value = (fo_bytes){rest.data, size};
    uint32_t stored = get_four(rest.data + size + 1);
    if (first_byte(after(rest, size)) != UINT32 || stored != checksum(*value, cursor->chain)) {
        return FO_RECORD_DAMAGED;
    }
    cursor->chain = stored;
    cursor->at += size + FO_CHECKSUM_SIZE;
    return FO_RECORD_READ;
}

bool fo_read_hash(fo_bytes record, uint64_t *hash) {
    if (first_byte(record) != UINT64 || record.size != FO_HASH_SIZE) {
        return false;
    }
    *hash = (uint64_t)get_four(record.data + 1) << 32 | get_four(record.data + 5);
    return true;
}

bool fo_holds_inputs(fo_bytes record) {
    unsigned first = first_byte(record);
    return (first & 0xf0) == SHORT_LIST || first == LIST16 || first == LIST32;
}

fo_bytes fo_inputs_within(fo_bytes record) {
    unsigned first = first_byte(record);
    return record.size ? after(record, first == LIST32 ? 5 : first == LIST16 ? 3 : 1) : record;
}

static bool begins_with_text(fo_bytes bytes, const char *text) {
    size_t size = strlen(text);
    return bytes.size > size && first_byte(bytes) == SHORT_TEXT + size &&
           memcmp(bytes.data + 1, text, size) == 0;
}

static size_t pair_count(fo_bytes record) {
    return (first_byte(record) & 0xf0) == SHORT_MAP ? first_byte(record) & 15 : 0;
}

bool fo_record_is(fo_bytes record, const char *first_key) {
    return pair_count(record) > 0 && begins_with_text(after(record, 1), first_key);
}

fo_bytes fo_record_part(fo_bytes record, const char *key) {
    size_t at = 1;
    for (size_t left = pair_count(record); left > 0; left--) {
        bool is_wanted = begins_with_text(after(record, at), key);
        at += fo_measure(after(record, at));
        // The last value ends with the record, and it is usually the long one.
        size_t size = left == 1 ? record.size - at : fo_measure(after(record, at));
        if (is_wanted) {
            return (fo_bytes){record.data + at, size};
        }
        at += size;
    }
    return (fo_bytes){0};
}

// The place of the first short msgpack string `text` at or after `from`, or the size if none.
static size_t find_text(fo_bytes bytes, size_t from, const char *text) {
    while (from < bytes.size && !begins_with_text(after(bytes, from), text)) {
        from++;
    }
    return FO_MIN(from, bytes.size);
}

bool fo_skip_to_keyframe(fo_cursor *cursor) {
    fo_bytes bad = after(cursor->file, cursor->at);
    size_t key = 1;
    do {
        key = find_text(bad, key + 1, "keyframe");
    } while (key < bad.size && !pair_count(after(bad, key - 1)));
    if (key == bad.size) {
        return false;
    }
    size_t skipped = key - 1;
    uint32_t chain_before = cursor->chain;
    cursor->at += skipped;
    cursor->chain = get_four(cursor->file.data + cursor->at - 4); // The header is longer than that.

    // If the damage is in those very four bytes, the record before still says what they were.
    fo_cursor trial = *cursor;
    fo_bytes value;
    if (skipped > FO_CHECKSUM_SIZE && fo_next_record(&trial, &value) == FO_RECORD_DAMAGED) {
        cursor->chain = checksum((fo_bytes){bad.data, skipped - FO_CHECKSUM_SIZE}, chain_before);
    }
    return true;
}

bool fo_find_game(fo_bytes damaged, fo_bytes *game) {
    for (size_t key = 0; (key = find_text(damaged, key, "game")) < damaged.size; key++) {
        // An input may be called "game" too, but only a game is a list of maps that have a name.
        fo_bytes value = after(damaged, key + 1 + strlen("game"));
        if (value.size > 5 && fo_holds_inputs(value) &&
            fo_record_is(fo_inputs_within(value), "name")) {
            *game = (fo_bytes){value.data, fo_measure(value)};
            return true;
        }
    }
    return false;
}

fo_file_type fo_file_type_of(fo_bytes file) {
    if (!fo_record_is(file, "foliot")) {
        return FO_OTHER_FILE;
    }
    fo_bytes value = after(file, 2 + strlen("foliot"));
    return begins_with_text(value, type_names[FO_SAVE_FILE])        ? FO_SAVE_FILE
           : begins_with_text(value, type_names[FO_RECORDING_FILE]) ? FO_RECORDING_FILE
                                                                    : FO_OTHER_FILE;
}

bool fo_fail_part(fo_error *error, const fo_error *cause, const char *format, ...) {
    if (cause->code == FO_NO_MEMORY) {
        return fo_fail_memory(error);
    }
    va_list values;
    va_start(values, format);
    fo_vfail_at(error, FO_BAD_FILE, (fo_where){0}, format, values);
    va_end(values);
    return false;
}

static bool check_not_newer(const msgpack_object *header, const char *key, uint64_t known,
                            fo_error *error) {
    uint64_t found = 0;
    if (!fo_as_unsigned(fo_map_get(header, key), &found) || found == 0) {
        return fo_fail(error, FO_BAD_FILE, "the header is damaged: it has no valid `%s`", key);
    }
    return found <= known ||
           fo_fail(error, FO_BAD_FILE,
                   "the file has `%s` %" PRIu64 ", and this foliot reads up to %" PRIu64
                   "; it needs a newer foliot",
                   key, found, known);
}

// The versions are looked at before the checksum, because a later format may check differently.
static bool check_versions(fo_bytes file, fo_error *error) {
    file.size = fo_measure((fo_bytes){file.data, FO_MIN(file.size, HEADER_MAX)});
    fo_unpacked header = {0};
    fo_error cause;
    bool ok = fo_unpack(&header, file, &cause) ||
              fo_fail_part(error, &cause, "the header is cut short or damaged");
    ok = ok && check_not_newer(&header.root, "version", FO_FILE_VERSION, error) &&
         check_not_newer(&header.root, "rules", FO_RULES, error);
    fo_unpacked_free(&header);
    return ok;
}

bool fo_read_header(fo_cursor *cursor, fo_file_type *type, fo_error *error) {
    *type = fo_file_type_of(cursor->file);
    if (*type == FO_OTHER_FILE) {
        return fo_fail(error, FO_BAD_FILE, "%s",
                       cursor->file.size == 0
                           ? "the file is empty, not a foliot save or recording"
                           : "this is not a foliot save or recording, or its start is damaged");
    }
    fo_bytes value;
    return check_versions(cursor->file, error) &&
           (fo_next_record(cursor, &value) == FO_RECORD_READ ||
            fo_fail(error, FO_BAD_FILE, "the header is cut short or fails its checksum"));
}
