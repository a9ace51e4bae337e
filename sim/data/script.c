// libyaml gives a scalar's text and where it starts. An error inside a script needs the place of
// each byte, so this walks the source again beside the text.
#include "sim/data/files.h"
#include "sim/data/read.h"

#include <string.h>

typedef struct cursor {
    const char *at;
    fo_where where;
    char quote; // The one that the scalar began with, or 0.
} cursor;

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\n';
}

static void advance(cursor *source, size_t characters) {
    while (characters-- && *source->at) {
        do {
            fo_pass_byte(&source->where, *source->at++);
        } while (fo_continues_character(*source->at));
    }
}

static void skip_opening(cursor *source) {
    while (*source->at == '&' || *source->at == '!') {
        advance(source, strcspn(source->at, " \t\n"));
        advance(source, strspn(source->at, " \t\n"));
    }
    if (*source->at == '"' || *source->at == '\'') {
        source->quote = *source->at;
        advance(source, 1);
    } else if (*source->at == '|' || *source->at == '>') {
        while (*source->at && *source->at != '\n') {
            advance(source, 1);
        }
        advance(source, 1);
    }
}

// How many characters of source make the next one of text.
static size_t written_size(const cursor *source) {
    const char *at = source->at;
    if (source->quote == '"' && at[0] == '\\') {
        bool is_padded = at[1] == 'U' && strnlen(at, 12) == 12 && at[10] == '\\' && at[11] == '0';
        return is_padded ? 12 : at[1] == 'U' ? 10 : at[1] == 'u' ? 6 : at[1] == 'x' ? 4 : 2;
    }
    return source->quote == '\'' && at[0] == '\'' ? 2 : 1;
}

// Passes what YAML dropped before the text's `next` byte. Gives whether that held a line's end.
static bool skip_layout(cursor *source, char next) {
    for (bool was_escaped = false;;) {
        if (source->quote == '"' && source->at[0] == '\\' && source->at[1] == '\n') {
            advance(source, 2);
            was_escaped = true;
        } else if (is_space(*source->at) && (was_escaped || !is_space(next))) {
            advance(source, 1);
        } else {
            return was_escaped;
        }
    }
}

fo_script fo_read_script(fo_reader *reader, const fo_node *node) {
    if (!node || node->shape == FO_EMPTY) {
        return (fo_script){0};
    }
    if (node->shape != FO_SCALAR) {
        fo_refuse_shape(reader, node, "a script (text, in quotes or with its lines under a |)");
        return (fo_script){0};
    }
    size_t size = node->count;
    while (size && is_space(node->text[size - 1])) {
        size--;
    }
    const fo_data_file *file = fo_file_at(reader, node->offset);
    cursor source = {file->source.text + (node->offset - file->start), fo_node_where(reader, node)};
    fo_spot *spots = FO_NEW(reader->keep, fo_spot, size + 1);
    fo_script script = {fo_arena_text(reader->keep, node->text, size), file->source.name, spots};
    skip_opening(&source);

    uint32_t line = 0; // Where the text's current line was last seen in the source.
    for (size_t i = 0; i < size; i++) {
        char c = node->text[i];
        if (fo_continues_character(c)) {
            spots[i] = spots[i - 1];
            continue;
        }
        if (skip_layout(&source, c) || c == '\n') {
            line = 0;
        }
        spots[i] = (fo_spot){source.where.line, source.where.column};
        if (!is_space(c)) {
            script.is_folded |= line && line != source.where.line;
            line = source.where.line;
        }
        if (!is_space(c) || is_space(*source.at) || written_size(&source) > 1) {
            advance(&source, written_size(&source));
        }
    }
    spots[size] = (fo_spot){source.where.line, source.where.column};
    return script;
}
