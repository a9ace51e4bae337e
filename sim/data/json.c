#include "sim/data/read.h"
#include "sim/number/decimal.h"
#include "sim/state/writer.h"

#include <string.h>

_Static_assert((int)FO_MAX_DATA_DEPTH <= (int)FO_WRITER_DEPTH, "any data can be written");

static void write_scalar(fo_writer *out, const fo_node *node) {
    fo_number number;
    if (!node->is_quoted && (strcmp(node->text, "true") == 0 || strcmp(node->text, "false") == 0)) {
        fo_write_bool(out, node->text[0] == 't');
    } else if (!node->is_quoted && fo_parse_number(node->text, node->count, &number) == FO_PARSED) {
        fo_write_number(out, number);
    } else {
        fo_write_text(out, node->text);
    }
}

static void write_node(fo_writer *out, const fo_node *node) {
    if (node->shape == FO_EMPTY) {
        fo_write_null(out);
    } else if (node->shape == FO_SCALAR) {
        write_scalar(out, node);
    } else if (node->shape == FO_SEQUENCE) {
        fo_write_list(out);
        FO_EACH_ITEM (item, node) {
            write_node(out, item);
        }
        fo_write_end(out);
    } else {
        fo_write_map(out);
        FO_EACH_PAIR (pair, node) {
            write_node(fo_key(out, pair->key.text), &pair->value);
        }
        fo_write_end(out);
    }
}

const char *fo_read_json(fo_reader *reader, const fo_node *node) {
    if (!node) {
        return NULL;
    }
    fo_buffer_clear(&reader->text);
    fo_writer out = fo_json_writer(&reader->text);
    write_node(&out, node);
    if (reader->text.failed) {
        fo_arena_give_up(reader->keep);
    }
    return fo_arena_text(reader->keep, reader->text.bytes, reader->text.size);
}
