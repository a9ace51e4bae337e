#include "sim/data/parsed.h"

#include "sim/base/text.h"
#include "sim/data/files.h"

#include <string.h>

void fo_put_scalar(fo_buffer *out, const char *text) {
    fo_buffer_text(out, "'");
    fo_buffer_add(out, text, strlen(text) + 1);
}

void fo_put_node(fo_buffer *out, const fo_node *node) {
    if (!node || node->shape == FO_EMPTY) {
        fo_buffer_text(out, "~");
    } else if (node->shape == FO_SCALAR) {
        fo_buffer_text(out, node->is_quoted ? "\"" : "'");
        fo_buffer_add(out, node->text, strlen(node->text) + 1);
    } else {
        fo_buffer_text(out, node->shape == FO_MAP ? "{" : "[");
        FO_EACH_ITEM (item, node) {
            fo_put_node(out, item);
        }
        FO_EACH_PAIR (pair, node) {
            fo_put_node(out, &pair->key);
            fo_put_node(out, &pair->value);
        }
        fo_buffer_text(out, node->shape == FO_MAP ? "}" : "]");
    }
}

typedef struct scanner {
    fo_arena *arena;
    const fo_data_file *file;
    size_t at;
} scanner;

static bool read_value(scanner *s, unsigned depth, fo_node *node);

// Passes the next character if it is this one.
static bool takes(scanner *s, char wanted) {
    bool is_there = s->at < s->file->source.size && s->file->source.text[s->at] == wanted;
    s->at += is_there;
    return is_there;
}

static bool read_scalar(scanner *s, bool is_quoted, fo_node *node) {
    const char *text = s->file->source.text + s->at;
    size_t size = strlen(text);
    *node = (fo_node){.text = text,
                      .offset = s->file->start + (uint32_t)s->at,
                      .count = size & FO_COUNT_BITS,
                      .shape = FO_SCALAR,
                      .is_quoted = is_quoted};
    s->at += size;
    return fo_utf8_prefix(text, size) == size && takes(s, '\0');
}

static bool read_list(scanner *s, unsigned depth, fo_node *node) {
    FO_LIST(fo_node) items = {FO_NEW(s->arena, fo_node, 2), .capacity = 2}; // Never NULL.
    while (!takes(s, ']')) {
        if (!read_value(s, depth + 1, FO_ADD(s->arena, items))) {
            return false;
        }
    }
    node->items = items.items;
    node->count = items.count & FO_COUNT_BITS;
    node->shape = FO_SEQUENCE;
    return true;
}

static bool read_map(scanner *s, unsigned depth, fo_node *node) {
    FO_LIST(fo_pair) pairs = {FO_NEW(s->arena, fo_pair, 2), .capacity = 2}; // Never NULL.
    while (!takes(s, '}')) {
        fo_pair *pair = FO_ADD(s->arena, pairs);
        if (!read_value(s, depth + 1, &pair->key) || pair->key.shape != FO_SCALAR ||
            !read_value(s, depth + 1, &pair->value)) {
            return false;
        }
    }
    *node = fo_make_map(pairs.items, pairs.count, node->offset);
    for (size_t i = 1; i < pairs.count; i++) {
        if (strcmp(pairs.items[i - 1].key.text, pairs.items[i].key.text) == 0) {
            return false;
        }
    }
    return true;
}

static bool read_value(scanner *s, unsigned depth, fo_node *node) {
    *node = (fo_node){.offset = s->file->start + (uint32_t)s->at};
    return depth > FO_MAX_DATA_DEPTH ? false
           : takes(s, '\'')          ? read_scalar(s, false, node)
           : takes(s, '"')           ? read_scalar(s, true, node)
           : takes(s, '[')           ? read_list(s, depth, node)
           : takes(s, '{')           ? read_map(s, depth, node)
                                     : takes(s, '~');
}

const fo_node *fo_read_parsed(fo_reader *reader, fo_source source) {
    const char *text = fo_arena_text(reader->keep, source.text, source.size);
    scanner s = {&reader->scratch, fo_add_data_file(reader, source.name, text, source.size)};
    fo_node *root = FO_NEW(&reader->scratch, fo_node, 1);
    if (read_value(&s, 1, root) && s.at == source.size) {
        return root;
    }
    fo_report_error(reader->report, (fo_where){source.name}, "it is damaged at byte %zu", s.at);
    return NULL;
}
