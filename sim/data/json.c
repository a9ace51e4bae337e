#include "sim/data/json.h"

#include "sim/data/read.h"
#include "sim/number/decimal.h"

#include <string.h>

void fo_put_json_text(fo_buffer *out, const char *text) {
    if (!text) {
        fo_buffer_text(out, "null");
        return;
    }
    fo_buffer_text(out, "\"");
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            fo_buffer_format(out, "\\%c", *text);
        } else if ((unsigned char)*text < ' ' || *text == 0x7f) {
            fo_buffer_format(out, "\\u%04x", (unsigned)*text);
        } else {
            fo_buffer_add(out, text, 1);
        }
    }
    fo_buffer_text(out, "\"");
}

void fo_put_json_number(fo_buffer *out, fo_number number) {
    fo_buffer_text(out, fo_spell(number).text);
}

void fo_put_json_vec(fo_buffer *out, fo_vec vec, unsigned dimensions) {
    fo_buffer_text(out, "[");
    for (unsigned axis = 0; axis < dimensions; axis++) {
        fo_put_json_item(out);
        fo_put_json_number(out, vec.axis[axis]);
    }
    fo_buffer_text(out, "]");
}

void fo_put_json_item(fo_buffer *out) {
    if (!out->failed && out->size && !strchr("[{", out->bytes[out->size - 1])) {
        fo_buffer_text(out, ",");
    }
}

void fo_put_json_key(fo_buffer *out, const char *key) {
    fo_put_json_item(out);
    fo_put_json_text(out, key);
    fo_buffer_text(out, ":");
}

static void put_scalar(fo_buffer *out, const fo_node *node) {
    fo_number number;
    if (!node->is_quoted && (strcmp(node->text, "true") == 0 || strcmp(node->text, "false") == 0)) {
        fo_buffer_text(out, node->text);
    } else if (!node->is_quoted && fo_parse_number(node->text, node->count, &number) == FO_PARSED) {
        fo_put_json_number(out, number);
    } else {
        fo_put_json_text(out, node->text);
    }
}

static void put_node(fo_buffer *out, const fo_node *node) {
    if (node->shape == FO_EMPTY) {
        fo_buffer_text(out, "null");
    } else if (node->shape == FO_SCALAR) {
        put_scalar(out, node);
    } else {
        fo_buffer_text(out, node->shape == FO_MAP ? "{" : "[");
        FO_EACH_ITEM (item, node) {
            fo_put_json_item(out);
            put_node(out, item);
        }
        FO_EACH_PAIR (pair, node) {
            fo_put_json_key(out, pair->key.text);
            put_node(out, &pair->value);
        }
        fo_buffer_text(out, node->shape == FO_MAP ? "}" : "]");
    }
}

const char *fo_read_json(fo_reader *reader, const fo_node *node) {
    if (!node) {
        return NULL;
    }
    fo_buffer_clear(&reader->text);
    put_node(&reader->text, node);
    if (reader->text.failed) {
        fo_arena_give_up(reader->keep);
    }
    return fo_arena_text(reader->keep, reader->text.bytes, reader->text.size);
}
