// Builds nodes from libyaml's events. Its own document loader would take repeated keys and cyclic
// aliases, and needs several times the memory.
#include "sim/base/mix.h"
#include "sim/data/files.h"
#include "sim/data/traps.h"

#include <string.h>
#include <yaml.h>

enum { REMEMBERED_TEXTS = 256 };

typedef struct anchor {
    const char *name;
    fo_node node;
    size_t weight, height; // What it adds wherever it is used.
} anchor;

typedef struct parser {
    fo_reader *reader;
    fo_data_file file;
    yaml_parser_t yaml;
    yaml_event_t event;
    size_t characters, bytes; // One place in the file, counted both ways.
    FO_LIST(fo_node) stack;   // The children so far of each open collection.
    FO_LIST(anchor) anchors;
    size_t weight, aliased, deepest;
    const char *texts[REMEMBERED_TEXTS]; // Keys and names come again and again.
    const fo_node *root;
} parser;

// libyaml counts characters. Marks come nearly in order, so this is linear over a file.
static size_t byte_at(parser *p, yaml_mark_t mark) {
    const char *text = p->file.source.text;
    for (; p->characters < mark.index && p->bytes < p->file.source.size; p->characters++) {
        do {
            p->bytes++;
        } while (fo_continues_character(text[p->bytes]));
    }
    for (; p->characters > mark.index; p->characters--) {
        do {
            p->bytes--;
        } while (fo_continues_character(text[p->bytes]));
    }
    return p->bytes;
}

static fo_node node_at(const parser *p, size_t byte) {
    return (fo_node){.text = "", .offset = p->file.start + (uint32_t)byte};
}

static bool refuse_syntax(parser *p) {
    const yaml_parser_t *yaml = &p->yaml;
    if (yaml->error == YAML_MEMORY_ERROR || !yaml->problem) {
        fo_arena_give_up(&p->reader->scratch);
    }
    size_t byte = yaml->error == YAML_READER_ERROR
                      ? FO_MIN(yaml->problem_offset, p->file.source.size)
                      : byte_at(p, yaml->problem_mark);
    fo_node place = node_at(p, byte);
    const char *cause = fo_syntax_trap(p->file.source.text, byte, yaml->problem);
    if (cause || !yaml->context) {
        return fo_refuse(p->reader, &place, "%s", cause ? cause : yaml->problem);
    }
    return fo_refuse(p->reader, &place, "%s, %s that starts on line %zu", yaml->problem,
                     yaml->context, yaml->context_mark.line + 1);
}

static bool next_event(parser *p) {
    yaml_event_delete(&p->event);
    return yaml_parser_parse(&p->yaml, &p->event) || refuse_syntax(p);
}

static const char *keep_text(parser *p, const char *text, size_t size) {
    const char **slot = &p->texts[fo_digest(text) % REMEMBERED_TEXTS];
    if (!*slot || strcmp(*slot, text) != 0) {
        *slot = fo_arena_text(&p->reader->scratch, text, size);
    }
    return *slot;
}

static bool parse_scalar(parser *p, fo_node *node, bool in_flow) {
    char *text = (char *)p->event.data.scalar.value;
    size_t size = p->event.data.scalar.length;
    node->is_quoted = p->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (node->is_quoted) {
        size = fo_unpad_scalar(text, size);
        if (strlen(text) < size) {
            return fo_refuse(p->reader, node, "text cannot hold a zero character");
        }
    } else {
        const char *trap = fo_plain_scalar_trap(p->file.source.text, node->offset - p->file.start,
                                                byte_at(p, p->event.end_mark), in_flow);
        if (trap) {
            return fo_refuse(p->reader, node, "%s", trap);
        }
    }
    bool is_empty = !size || strcmp(text, "null") == 0 || strcmp(text, "~") == 0;
    node->shape = is_empty && !node->is_quoted ? FO_EMPTY : FO_SCALAR;
    node->text = keep_text(p, text, size);
    node->count = size & FO_COUNT_BITS;
    p->weight += size;
    return true;
}

static bool parse_alias(parser *p, fo_node *node, size_t depth) {
    const char *name = (const char *)p->event.data.alias.anchor;
    // An anchor is listed once its node has ended, so none can contain itself.
    for (size_t i = p->anchors.count; i--;) {
        const anchor *known = &p->anchors.items[i];
        if (strcmp(known->name, name) != 0) {
            continue;
        }
        p->weight += known->weight;
        p->aliased += known->weight;
        p->deepest = FO_MAX(p->deepest, depth + known->height);
        if (p->aliased > FO_MAX_ALIASED) {
            return fo_refuse(p->reader, node, "aliases repeat more than %d values and characters",
                             FO_MAX_ALIASED);
        }
        if (p->deepest > FO_MAX_DATA_DEPTH) {
            return fo_refuse(p->reader, node, "this nests more than %d deep", FO_MAX_DATA_DEPTH);
        }
        *node = known->node;
        return true;
    }
    return fo_refuse(p->reader, node, "the alias *%s needs an anchor &%s that has ended before it",
                     name, name);
}

static void push(parser *p, fo_node node) {
    if (!FO_PUSH(p->stack, node)) {
        fo_arena_give_up(&p->reader->scratch);
    }
}

static int compare_pairs(const void *left, const void *right) {
    const fo_pair *a = left, *b = right;
    int order = strcmp(a->key.text, b->key.text);
    return order ? order : (a->key.offset > b->key.offset) - (a->key.offset < b->key.offset);
}

// `{speed: 1,5}` is a map of `speed: 1` and a key `5`.
static bool is_decimal_tail(const parser *p, const fo_pair *pair) {
    size_t byte = pair->key.offset - p->file.start;
    const char *at = p->file.source.text + byte;
    return pair->value.shape == FO_EMPTY && byte >= 2 && at[-1] == ',' && at[0] >= '0' &&
           at[0] <= '9' && at[-2] >= '0' && at[-2] <= '9';
}

// Sorts pairs, and drops those that cannot stay. Gives how many are left.
static size_t settle_pairs(parser *p, fo_pair *pairs, size_t count) {
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const fo_node *key = &pairs[i].key;
        if (kept && strcmp(pairs[kept - 1].key.text, key->text) == 0) {
            fo_refuse(p->reader, key, "\"%s\" is written twice; it is also on line %u", key->text,
                      fo_node_where(p->reader, &pairs[kept - 1].key).line);
        } else if (is_decimal_tail(p, &pairs[i])) {
            fo_refuse(p->reader, key,
                      "a comma separates values; write decimals with a point, as in 1.5");
        } else {
            pairs[kept++] = pairs[i];
        }
    }
    return kept;
}

// YAML's `<<: *other` gives a map the keys that it does not have itself.
static void inherit(parser *p, fo_node *map, const fo_node *other) {
    if (other->shape != FO_MAP) {
        fo_refuse(p->reader, other, "<< takes a map, or a list of maps");
        return;
    }
    fo_pair *pairs = FO_NEW(&p->reader->scratch, fo_pair, (size_t)map->count + other->count);
    size_t count = 0;
    FO_EACH_PAIR (own, map) {
        pairs[count++] = *own;
    }
    FO_EACH_PAIR (pair, other) {
        if (!fo_find_pair(map, pair->key.text)) {
            pairs[count++] = *pair;
        }
    }
    map->pairs = pairs;
    map->count = settle_pairs(p, pairs, count) & FO_COUNT_BITS;
}

static bool close_map(parser *p, fo_node *map, const fo_node *children, size_t child_count) {
    fo_pair *pairs = FO_NEW(&p->reader->scratch, fo_pair, child_count / 2);
    const fo_node *bases = NULL;
    size_t count = 0;
    for (const fo_node *key = children; key < children + child_count; key += 2) {
        if (key->shape > FO_SCALAR) {
            return fo_refuse(p->reader, key, "a key must be text, not a list or a map");
        }
        if (!bases && !key->is_quoted && strcmp(key->text, "<<") == 0) {
            bases = key + 1;
        } else {
            pairs[count] = (fo_pair){key[0], key[1]};
            pairs[count++].key.shape = FO_SCALAR;
        }
    }
    map->pairs = pairs;
    map->count = settle_pairs(p, pairs, count) & FO_COUNT_BITS;
    if (fo_count_of(bases, FO_SEQUENCE) > FO_MAX_DATA_DEPTH) {
        return fo_refuse(p->reader, bases, "<< takes at most %d maps", FO_MAX_DATA_DEPTH);
    }
    if (bases && bases->shape != FO_SEQUENCE) {
        inherit(p, map, bases);
    }
    FO_EACH_ITEM (base, bases) {
        inherit(p, map, base);
    }
    return true;
}

static bool parse_node(parser *p, fo_node *node, size_t depth, bool in_flow);

static bool parse_collection(parser *p, fo_node *node, size_t depth) {
    bool is_map = p->event.type == YAML_MAPPING_START_EVENT;
    bool is_flow = is_map ? p->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE
                          : p->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    if (depth == FO_MAX_DATA_DEPTH) {
        return fo_refuse(p->reader, node, "this nests more than %d deep", FO_MAX_DATA_DEPTH);
    }
    size_t first = p->stack.count;
    for (;;) {
        fo_node child;
        if (!next_event(p)) {
            return false;
        }
        if (p->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            break;
        }
        if (!parse_node(p, &child, depth + 1, is_flow)) {
            return false;
        }
        push(p, child);
    }
    size_t count = p->stack.count - first;
    p->stack.count = first;
    node->shape = is_map ? FO_MAP : FO_SEQUENCE;
    if (!count) {
        return true;
    }
    if (is_map) {
        return close_map(p, node, p->stack.items + first, count);
    }
    node->items = fo_arena_copy(&p->reader->scratch, p->stack.items + first, count, sizeof *node);
    node->count = count & FO_COUNT_BITS;
    return true;
}

// The event's anchor and tag. Each may be NULL.
static void get_properties(const yaml_event_t *event, const char **name, const char **tag) {
    if (event->type == YAML_SCALAR_EVENT) {
        *name = (const char *)event->data.scalar.anchor;
        *tag = (const char *)event->data.scalar.tag;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        *name = (const char *)event->data.mapping_start.anchor;
        *tag = (const char *)event->data.mapping_start.tag;
    } else {
        *name = (const char *)event->data.sequence_start.anchor;
        *tag = (const char *)event->data.sequence_start.tag;
    }
}

// Starts at the node's first event, and ends at its last.
static bool parse_node(parser *p, fo_node *node, size_t depth, bool in_flow) {
    *node = node_at(p, byte_at(p, p->event.start_mark));
    if (++p->reader->node_count > FO_MAX_DATA_NODES) {
        return fo_refuse(p->reader, node, "there are more than %d values", FO_MAX_DATA_NODES);
    }
    if (p->event.type == YAML_ALIAS_EVENT) {
        return parse_alias(p, node, depth);
    }
    const char *name, *tag;
    get_properties(&p->event, &name, &tag);
    if (tag && strstr(tag, "tag:yaml.org,") != tag) {
        return fo_refuse(p->reader, node,
                         "YAML takes a leading ! for a tag, and drops it; in a script write "
                         "\"not\", and put other text in quotes");
    }
    name = name ? keep_text(p, name, strlen(name)) : NULL;
    size_t weight = p->weight++, deepest = p->deepest;
    p->deepest = depth;
    if (!(p->event.type == YAML_SCALAR_EVENT ? parse_scalar(p, node, in_flow)
                                             : parse_collection(p, node, depth))) {
        return false;
    }
    if (name && p->anchors.count == FO_MAX_ANCHORS) {
        return fo_refuse(p->reader, node, "there are more than %d anchors", FO_MAX_ANCHORS);
    }
    if (name) {
        *FO_ADD(&p->reader->scratch, p->anchors) =
            (anchor){name, *node, p->weight - weight, p->deepest - depth};
    }
    p->deepest = FO_MAX(p->deepest, deepest);
    return true;
}

static bool skip_events(parser *p, unsigned count) {
    while (count--) {
        if (!next_event(p)) {
            return false;
        }
    }
    return true;
}

static void parse_stream(void *context) {
    parser *p = context;
    fo_node root = node_at(p, 0);
    if (!skip_events(p, 2)) {
        return;
    }
    if (p->event.type == YAML_DOCUMENT_START_EVENT &&
        !(next_event(p) && parse_node(p, &root, 0, false) && skip_events(p, 2))) {
        return;
    }
    if (p->event.type != YAML_STREAM_END_EVENT) {
        fo_node place = node_at(p, byte_at(p, p->event.start_mark));
        fo_refuse(p->reader, &place, "a second YAML document starts here; a file holds only one");
        return;
    }
    p->root = fo_arena_copy(&p->reader->scratch, &root, 1, sizeof root);
}

const fo_node *fo_read_data(fo_reader *reader, fo_source source) {
    size_t size;
    char *text = fo_decode_file(reader, source, &size);
    if (!text) {
        return NULL;
    }
    fo_smooth_text(text, size);
    parser p = {.reader = reader, .file = *fo_add_data_file(reader, source.name, text, size)};
    if (!yaml_parser_initialize(&p.yaml)) {
        fo_arena_give_up(&reader->scratch);
    }
    yaml_parser_set_input_string(&p.yaml, (const unsigned char *)text, size);
    bool had_memory = fo_arena_try(&reader->scratch, parse_stream, &p);
    yaml_event_delete(&p.event);
    yaml_parser_delete(&p.yaml);
    FO_FREE(p.stack);
    if (!had_memory) {
        fo_arena_give_up(&reader->scratch);
    }
    return p.root;
}
