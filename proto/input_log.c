// Input logs are JSON Lines, read as generously as a game's files are: in any of their encodings,
// and with numbers spelt as they may be there.
#include "proto/inputs.h"
#include "sim/data/files.h"
#include "sim/number/decimal.h"

#include <string.h>

#define DIGITS "0123456789"

typedef struct log_reader {
    fo_buffer text, line;
    fo_unpacked value;
} log_reader;

static size_t quoted_size(const char *text) {
    size_t size = 1;
    while (text[size] && text[size] != '"') {
        size += text[size] == '\\' && text[size + 1] ? 2 : 1;
    }
    return size + (text[size] == '"');
}

// Jansson would refuse +5 and .5, and round a long decimal to a double before we could round it. So
// each number is read by the game's rules, and spelt again in a way that survives.
static void add_number(fo_buffer *out, const char *text, size_t size) {
    fo_number number;
    if (fo_parse_number(text, size, &number) == FO_PARSED) {
        fo_buffer_text(out, fo_spell(number).text);
    } else {
        fo_buffer_add(out, text, size);
    }
}

static bool respell_numbers(fo_buffer *out, const char *line, fo_error *error) {
    if (*line != '{') {
        return fo_fail(error, FO_BAD_INPUT,
                       "each line of a log is one JSON object; there are no comments, and no list "
                       "around them");
    }
    fo_buffer_clear(out);
    for (int open_lists = 0; *line;) {
        size_t size = *line == '"' ? quoted_size(line) : 1;
        if (strchr(DIGITS "+-.", *line)) {
            size = strspn(line, DIGITS "+-.eE");
            size_t more = line[size] == ',' ? strspn(line + size + 1, DIGITS) : 0;
            if (more > 0 && open_lists == 0) {
                return fo_fail(error, FO_BAD_INPUT,
                               "the number %.*s has a comma; write decimals with a point, and "
                               "nothing between thousands",
                               (int)FO_MIN(size + 1 + more, 40), line);
            }
            add_number(out, line, size);
        } else {
            open_lists += (*line == '[') - (*line == ']');
            fo_buffer_add(out, line, size);
        }
        line += size;
    }
    return !out->failed || fo_fail_memory(error);
}

static bool read_lines(log_reader *r, fo_inputs *inputs, const fo_game *game, fo_error *error) {
    fo_input_source source = {.game = game, .is_strict = true};
    uint32_t number = 1;
    for (char *line = r->text.bytes, *next; *line; line = next, number++) {
        char *end = line + strcspn(line, "\n");
        next = end + (*end == '\n');
        *end = '\0';
        line += strspn(line, " \t");
        fo_error cause;
        if (*line && !(respell_numbers(&r->line, line, &cause) &&
                       fo_unpack_json(&r->value, (fo_bytes){r->line.bytes, r->line.size}, &cause) &&
                       fo_read_input(inputs, &r->value.root, source, &cause))) {
            return fo_fail_at(error, cause.code, (fo_where){NULL, number, 1}, "%s", cause.message);
        }
    }
    return fo_inputs_sort(inputs) || fo_fail_memory(error);
}

bool fo_read_input_log(fo_inputs *inputs, fo_bytes text, const fo_game *game, fo_error *error) {
    log_reader r = {0};
    size_t before = inputs->count;
    bool ok = fo_decode_to_buffer(text.data, text.size, &r.text, error) &&
              read_lines(&r, inputs, game, error);
    inputs->count = ok ? inputs->count : before;
    fo_buffer_free(&r.text);
    fo_buffer_free(&r.line);
    fo_unpacked_free(&r.value);
    return ok;
}
