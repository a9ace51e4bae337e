// The text under the nodes.
#pragma once

#include "sim/data/data.h"

// Makes text as people save it into UTF-8 with plain newlines and no byte-order mark. The copy is
// the caller's to change, and ends in a zero. NULL, with the cause reported, if it is not text.
char *fo_decode_text(fo_arena *arena, fo_report *report, fo_source source, size_t *size);

// The same for a caller with no arena: it adds the text to a buffer. Fails as FO_BAD_INPUT.
bool fo_decode_to_buffer(const char *bytes, size_t size, fo_buffer *text, fo_error *error);

// The same for one more of a reader's files, which also has to fit within FO_MAX_DATA_SIZE.
char *fo_decode_file(fo_reader *reader, fo_source source, size_t *decoded_size);

// `text` is decoded, and lives as long as the reader's `keep`.
const fo_data_file *fo_add_data_file(fo_reader *reader, const char *name, const char *text,
                                     size_t size);
const fo_data_file *fo_file_at(const fo_reader *reader, uint32_t offset);

static inline bool fo_continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

// Moves a place past one byte.
static inline void fo_pass_byte(fo_where *where, char byte) {
    if (byte == '\n') {
        where->line++;
        where->column = 1;
    } else if (!fo_continues_character(byte)) {
        where->column++;
    }
}
