#include "sim/data/files.h"

#include "sim/base/text.h"

#include <string.h>

// Nodes hold only an offset. The place of every so many bytes is kept, so that finding a node's
// line and column is quick even in a file of one long line.
enum { MILE = 256 };

static char *put_character(char *out, uint32_t code) {
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)(leads[more] | code >> 6 * more);
    while (more--) {
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return out;
}

// A lone surrogate or a last half unit comes out as invalid UTF-8, which is then refused.
static size_t from_utf16(char *out, const unsigned char *bytes, size_t size, size_t high) {
    char *end = out;
    for (size_t i = 0; i + 1 < size; i += 2) {
        uint32_t code = (uint32_t)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (code >> 10 == 0x36 && i + 3 < size && bytes[i + 2 + high] >> 2 == 0x37) {
            i += 2;
            code = 0x10000 + ((code & 0x3ff) << 10) + ((bytes[i + high] & 3U) << 8) +
                   bytes[i + 1 - high];
        }
        end = put_character(end, code);
    }
    if (size % 2) {
        *end++ = '\xff';
    }
    return (size_t)(end - out);
}

static char *to_utf8(fo_arena *arena, fo_source source, size_t *size) {
    const unsigned char *bytes = (const unsigned char *)source.text;
    bool is_long = source.size >= 2;
    bool is_big = is_long && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]));
    bool is_little = is_long && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]));
    if (!is_big && !is_little) {
        *size = source.size;
        return fo_arena_text(arena, source.text, source.size);
    }
    char *text = fo_arena_alloc(arena, source.size / 2 + 1, 3);
    *size = from_utf16(text, bytes, source.size, is_little);
    return text;
}

static size_t tidy_lines(char *text, size_t size) {
    size_t kept = 0, first = 0;
    // Every byte-order mark goes, or the copy that a save carries would be read differently.
    while (strncmp(text + first, "\xef\xbb\xbf", 3) == 0) {
        first += 3;
    }
    for (size_t i = first; i < size; i++) {
        if (text[i] != '\r') {
            text[kept++] = text[i];
        } else if (text[i + 1] != '\n') {
            text[kept++] = '\n';
        }
    }
    text[kept] = '\0';
    return kept;
}

char *fo_decode_text(fo_arena *arena, fo_report *report, fo_source source, size_t *size) {
    char *text = to_utf8(arena, source, size);
    *size = tidy_lines(text, *size);
    size_t valid = fo_utf8_prefix(text, strlen(text));
    if (valid == *size) {
        return text;
    }
    fo_where where = {source.name, 1, 1};
    for (size_t i = 0; i < valid; i++) {
        fo_pass_byte(&where, text[i]);
    }
    fo_report_error(report, where, "%s",
                    text[valid] ? "this is not UTF-8 or UTF-16 text; save the file as UTF-8"
                                : "this is not a text file: it holds a zero byte");
    return NULL;
}

typedef struct decoding {
    fo_arena arena;
    fo_report report;
    fo_source source;
    fo_buffer *out;
} decoding;

static void decode(void *context) {
    decoding *job = context;
    size_t size;
    const char *text = fo_decode_text(&job->arena, &job->report, job->source, &size);
    if (text) {
        fo_buffer_add(job->out, text, size);
    }
}

bool fo_decode_to_buffer(const char *bytes, size_t size, fo_buffer *text, fo_error *error) {
    decoding job = {
        .report.code = FO_BAD_INPUT, .source = {"", size ? bytes : "", size}, .out = text};
    bool has_memory = fo_arena_try(&job.arena, decode, &job) && !text->failed;
    fo_arena_free(&job.arena);
    return has_memory ? !job.report.error_count || fo_pass_on(error, &job.report.first)
                      : fo_fail_memory(error);
}

fo_reader fo_reader_make(fo_arena *keep, fo_report *report) {
    return (fo_reader){.keep = keep, .scratch.escape = keep->escape, .report = report};
}

void fo_reader_free(fo_reader *reader) {
    fo_arena_free(&reader->scratch);
    fo_buffer_free(&reader->text);
    *reader = (fo_reader){0};
}

const fo_data_file *fo_add_data_file(fo_reader *reader, const char *name, const char *text,
                                     size_t size) {
    fo_where where = {fo_arena_text(reader->keep, name, strlen(name)), 1, 1};
    fo_where *milestones = FO_NEW(&reader->scratch, fo_where, size / MILE + 1);
    for (size_t i = 0; i <= size; i++) {
        if (i % MILE == 0) {
            milestones[i / MILE] = where;
        }
        fo_pass_byte(&where, text[i]);
    }
    uint32_t start = 0;
    FO_EACH (earlier, reader->files) {
        start += (uint32_t)earlier->source.size + 1;
    }
    fo_data_file *file = FO_ADD(&reader->scratch, reader->files);
    *file = (fo_data_file){{where.file, text, size}, start, milestones};
    return file;
}

const fo_data_file *fo_file_at(const fo_reader *reader, uint32_t offset) {
    const fo_data_file *file = &reader->files.items[reader->files.count - 1];
    while (file->start > offset) {
        file--;
    }
    return file;
}

static fo_where where_at(const fo_reader *reader, uint32_t offset) {
    const fo_data_file *file = fo_file_at(reader, offset);
    size_t end = offset - file->start;
    fo_where where = file->milestones[end / MILE];
    for (size_t i = end - end % MILE; i < end; i++) {
        fo_pass_byte(&where, file->source.text[i]);
    }
    return where;
}

fo_where fo_node_where(const fo_reader *reader, const fo_node *node) {
    return where_at(reader, node->offset);
}

bool fo_refuse(fo_reader *reader, const fo_node *node, const char *format, ...) {
    fo_error problem;
    va_list values;
    va_start(values, format);
    fo_vfail_at(&problem, reader->report->code, fo_node_where(reader, node), format, values);
    va_end(values);
    fo_report_problem(reader->report, &problem);
    return false;
}

char *fo_decode_file(fo_reader *reader, fo_source source, size_t *decoded_size) {
    size_t size = source.size;
    FO_EACH (file, reader->files) {
        size += FO_MIN(file->source.size, SIZE_MAX - size);
    }
    if (size > FO_MAX_DATA_SIZE) {
        fo_report_error(reader->report, (fo_where){source.name},
                        "there is more than %d MiB of text", FO_MAX_DATA_SIZE >> 20);
        return NULL;
    }
    return fo_decode_text(reader->keep, reader->report, source, decoded_size);
}
