// Saves and recordings are both a row of records. A record is one msgpack value and then its
// checksum, which is seeded with the one before so that none can go missing or change places.
// docs/files.md describes each sort.
#pragma once

#include "proto/save.h"

enum { FO_CHECKSUM_SIZE = 5, FO_HASH_SIZE = 9 };

// Makes a record of the value that begins at `start` and fills the rest of the buffer.
void fo_seal_record(fo_buffer *out, size_t start, uint32_t *chain);

// Appends a whole record: a file's first, a tick's hash, or a file's last.
void fo_write_header(fo_buffer *out, fo_file_type type, uint32_t *chain);
void fo_write_hash(fo_buffer *out, uint64_t hash, uint32_t *chain);
void fo_write_ending(fo_buffer *out, uint32_t *chain);

typedef struct fo_cursor {
    fo_bytes file;
    size_t at;
    uint32_t chain;
} fo_cursor;

// Checks the first record, refusing a newer file by name, and moves past it.
bool fo_read_header(fo_cursor *cursor, fo_file_type *type, fo_error *error);

typedef enum fo_reading { FO_RECORD_READ, FO_RECORD_CUT, FO_RECORD_DAMAGED } fo_reading;

// Gives the next record's value. The cursor moves only past a good one.
fo_reading fo_next_record(fo_cursor *cursor, fo_bytes *value);

// Moves from a bad record to the next place that looks like the start of a keyframe, and takes up
// the chain of checksums there. False if there is none.
bool fo_skip_to_keyframe(fo_cursor *cursor);
// Looks for a keyframe's `game` among damaged bytes. `game` is empty if it is there but malformed.
bool fo_find_game(fo_bytes damaged, fo_bytes *game);

// An integer is a hash and a list is inputs. The rest are maps, known by their first key.
bool fo_read_hash(fo_bytes record, uint64_t *hash);
bool fo_holds_inputs(fo_bytes record);
fo_bytes fo_inputs_within(fo_bytes record); // One after another. Accepts an empty record.
bool fo_record_is(fo_bytes record, const char *first_key);
// The bytes of one key's value, found without unpacking the others. Empty if there is no such key.
fo_bytes fo_record_part(fo_bytes record, const char *key);

// Fails as FO_BAD_FILE for a part that could not be read, unless `cause` is a lack of memory. That
// must not pass for damage, or a sound recording would end early.
bool fo_fail_part(fo_error *error, const fo_error *cause, const char *format, ...) FO_PRINTF(3, 4);
