// Decodes packed frames, step by step as in docs/packed.md.
#include "internal.h"

#include <stdlib.h>
#include <string.h>

#define MAX_CELL (INT64_C(1) << 53)
#define MAX_SPEED (INT64_C(1) << 31)
#define NEW_ROW SIZE_MAX
enum { MAX_ELAPSED = 1024 };

// After any damage it reads zeros, so that callers need only check at the end.
typedef struct reader {
    const uint8_t *bytes;
    uint64_t at, end; // In bits.
    bool failed;
    bool is_full;
    int64_t elapsed, tick_rate;
    size_t cells_left;
} reader;

static unsigned read_bit(reader *r) {
    if (r->failed || r->at == r->end) {
        r->failed = true;
        return 0;
    }
    uint64_t at = r->at++;
    return (unsigned)r->bytes[at / 8] >> (7 - at % 8) & 1;
}

// Anything that is not below `limit` is damage.
static uint64_t read_count(reader *r, uint64_t limit) {
    unsigned zeros = 0;
    while (zeros <= 53 && !read_bit(r)) {
        zeros++;
    }
    uint64_t value = 1;
    for (unsigned i = 0; i < zeros; i++) {
        value = value << 1 | read_bit(r);
    }
    r->failed |= zeros > 53 || value > limit;
    return r->failed ? 0 : value - 1;
}

// The next of a rising list of rows. `next` is the least that it can be.
static size_t read_place(reader *r, size_t *next, size_t rows) {
    size_t row = *next + (size_t)read_count(r, rows - *next);
    *next = r->failed ? *next : row + 1;
    return row;
}

// `rows` is at least 1.
static void read_corrections(reader *r, int64_t *corrections, size_t rows) {
    memset(corrections, 0, rows * sizeof *corrections);
    uint64_t count = read_count(r, (uint64_t)rows + 1);
    unsigned shift = count ? (unsigned)read_count(r, 54) : 0;
    for (size_t next = 0; count > 0; count--) {
        size_t row = read_place(r, &next, rows);
        int64_t size = (int64_t)((read_count(r, (uint64_t)MAX_CELL >> shift) + 1) << shift);
        if (r->failed) {
            return;
        }
        corrections[row] = read_bit(r) ? -size : size;
    }
}

// Gives, for each row of the new table, its row in the old one. The caller frees it.
static size_t *read_rows(reader *r, size_t old_count, fo_client_table *table) {
    size_t kept = old_count - (size_t)read_count(r, (uint64_t)old_count + 1);
    bool *is_gone = calloc(old_count + 1, sizeof *is_gone);
    r->failed |= !is_gone;
    for (size_t i = kept, next = 0; !r->failed && i < old_count; i++) {
        is_gone[read_place(r, &next, old_count)] = true;
    }
    size_t added = (size_t)read_count(r, FO_CLIENT_MAX_CELLS), rows = kept + added;
    r->failed |= added > r->end - r->at || rows > r->cells_left / table->shape->column_count;
    size_t *old_rows = r->failed ? NULL : calloc(rows + 1, sizeof *old_rows);
    r->failed |= !old_rows;
    for (size_t i = 0, next = 0; !r->failed && i < added; i++) {
        old_rows[read_place(r, &next, rows)] = NEW_ROW;
    }
    for (size_t row = 0, old = 0; !r->failed && row < rows; row++) {
        if (old_rows[row] != NEW_ROW) {
            while (is_gone[old]) {
                old++;
            }
            old_rows[row] = old++;
        }
    }
    free(is_gone);
    table->row_count = r->failed ? 0 : rows;
    r->cells_left -= table->row_count * table->shape->column_count;
    return old_rows;
}

static int64_t floor_divide(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

static int64_t clamp_speed(int64_t speed) {
    return speed > MAX_SPEED ? MAX_SPEED : speed < -MAX_SPEED ? -MAX_SPEED : speed;
}

static int64_t distance_moved(const reader *r, const fo_client_table *table, size_t axis,
                              size_t row) {
    const fo_client_field *velocity = table->shape->velocity;
    int64_t speed = fo_client_column(table, velocity->column + axis)[row];
    int64_t gain = fo_client_column(table, velocity->column + velocity->width + axis)[row];
    return clamp_speed(speed) * r->elapsed - floor_divide(clamp_speed(gain) * (r->elapsed - 1), 2);
}

static int64_t move(const reader *r, int64_t *memory, int64_t distance, int64_t correction) {
    int64_t rate = r->tick_rate, half = rate / 2;
    int64_t sum = *memory + distance, whole = floor_divide(sum + half, rate);
    *memory = correction > 0 ? -half : correction < 0 ? rate - 1 - half : sum - whole * rate;
    return whole + correction;
}

static bool has_memories(const fo_client_field *field) {
    return field->type == FO_CELL_VELOCITY || field->type == FO_CELL_POSITION;
}

static int64_t inherit(const fo_client_table *old, size_t column, size_t old_row) {
    return old_row == NEW_ROW ? 0 : fo_client_column(old, column)[old_row];
}

static void read_column(reader *r, fo_client_table *table, const fo_client_table *old,
                        const size_t *old_rows, const fo_client_field *field, size_t axis) {
    size_t column = field->column + axis;
    int64_t *cells = fo_client_column(table, column);
    read_corrections(r, cells, table->row_count);
    for (size_t row = 0; !r->failed && row < table->row_count; row++) {
        int64_t change = cells[row];
        if (has_memories(field)) {
            int64_t memory = inherit(old, column + field->width, old_rows[row]);
            if (field->type == FO_CELL_VELOCITY) {
                change = memory += change;
            } else {
                change = move(r, &memory, distance_moved(r, table, axis, row), change);
            }
            fo_client_column(table, column + field->width)[row] =
                old_rows[row] == NEW_ROW ? 0 : memory;
        }
        cells[row] = inherit(old, column, old_rows[row]) + change;
        r->failed |= cells[row] > MAX_CELL || cells[row] < -MAX_CELL;
    }
}

static void read_table(reader *r, fo_client_table *table, const fo_client_table *old) {
    const fo_client_shape *shape = table->shape;
    size_t *old_rows = read_rows(r, old->row_count, table), rows = table->row_count;
    table->cells = calloc(rows * shape->column_count + 1, sizeof *table->cells);
    r->failed |= !table->cells;
    for (size_t i = 0; !r->failed && rows && i < shape->field_count; i++) {
        for (size_t axis = 0; axis < shape->fields[i].width; axis++) {
            read_column(r, table, old, old_rows, &shape->fields[i], axis);
        }
    }
    for (size_t i = 0; !r->failed && rows && r->is_full && i < shape->field_count; i++) {
        const fo_client_field *field = &shape->fields[i];
        for (size_t axis = 0; has_memories(field) && axis < field->width; axis++) {
            read_corrections(r, fo_client_column(table, field->column + field->width + axis), rows);
        }
    }
    free(old_rows);
}

static void free_frame(fo_client_frame *frame) {
    for (size_t i = 0; i < frame->table_count; i++) {
        free(frame->tables[i].cells);
    }
    free((void *)frame->world.entities);
    free(frame->extras);
    free(frame);
}

static fo_client_frame *read_tables(const fo_client_layout *layout, const fo_client_frame *before,
                                    fo_datum data) {
    fo_client_frame *frame = calloc(1, sizeof *frame + layout->shape_count * sizeof *frame->tables);
    if (!frame) {
        return NULL;
    }
    size_t size;
    reader r = {.bytes = fo_datum_bytes(data, &size),
                .is_full = !before,
                .tick_rate = layout->tick_rate,
                .cells_left = FO_CLIENT_MAX_CELLS};
    r.end = (uint64_t)size * 8;
    r.elapsed = (int64_t)read_count(&r, MAX_ELAPSED + 1);
    for (size_t i = 0; !r.failed && i < layout->shape_count; i++) {
        frame->tables[frame->table_count++].shape = &layout->shapes[i];
        read_table(&r, &frame->tables[i], before ? &before->tables[i] : &(fo_client_table){0});
    }
    if (r.failed || !fo_client_list_entities(frame)) {
        free_frame(frame);
        return NULL;
    }
    return frame;
}

static void forget_frames(fo_decoder *decoder, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        free_frame(decoder->frames[i]);
    }
    decoder->frame_count -= count;
    memmove(&decoder->frames[first], &decoder->frames[first + count],
            (decoder->frame_count - first) * sizeof *decoder->frames);
}

static void keep_frame(fo_decoder *decoder, fo_client_frame *frame) {
    if (frame->world.epoch != decoder->newest.epoch || frame->world.tick < decoder->newest.tick) {
        forget_frames(decoder, 0, decoder->frame_count);
    } else if (decoder->frame_count && frame->world.tick == decoder->newest.tick) {
        forget_frames(decoder, decoder->frame_count - 1, 1);
    } else if (decoder->frame_count == FO_CLIENT_FRAMES_KEPT) {
        forget_frames(decoder, 0, 1);
    }
    decoder->playhead = decoder->frame_count ? decoder->playhead : frame->world.tick;
    frame->serial = ++decoder->last_serial;
    decoder->frames[decoder->frame_count++] = frame;
    decoder->newest = frame->world;
}

// An absent key keeps its old value, and nil is 0.
static int64_t read_whole(fo_datum message, const char *key, int64_t old) {
    fo_datum value = fo_datum_get(message, key);
    return value.at ? fo_client_whole(value) : old;
}

static size_t size_of(fo_datum value) {
    return value.at ? (size_t)(fo_datum_next(value).at - value.at) : 0;
}

static fo_datum copy_to(uint8_t *to, fo_datum value) {
    size_t size = size_of(value);
    return size ? (fo_datum){memcpy(to, value.at, size), to + size} : (fo_datum){0};
}

// The message's bytes are the caller's, so the frame keeps a copy of these two values.
static bool keep_extras(fo_client_frame *frame, fo_datum message, const fo_client_frame *before) {
    fo_datum died = fo_datum_get(message, "died"), personal = fo_datum_get(message, "personal");
    personal = personal.at || !before ? personal : before->world.personal;
    frame->extras = malloc(size_of(died) + size_of(personal) + 1);
    if (frame->extras) {
        frame->world.died = copy_to(frame->extras, died);
        frame->world.personal = copy_to(frame->extras + size_of(died), personal);
    }
    return frame->extras;
}

static bool read_frame(fo_decoder *decoder, fo_datum message) {
    bool is_full = fo_datum_number(fo_datum_get(message, "full"), 0) != 0;
    if (!decoder->layout.shapes || (!is_full && !decoder->frame_count)) {
        return false;
    }
    const fo_client_frame *before = is_full ? NULL : decoder->frames[decoder->frame_count - 1];
    fo_client_frame *frame = read_tables(&decoder->layout, before, fo_datum_get(message, "data"));
    if (frame && !keep_extras(frame, message, before)) {
        free_frame(frame);
        return false;
    }
    if (frame) {
        frame->world.epoch = read_whole(message, "epoch", 0);
        frame->world.tick = (double)read_whole(message, "tick", 0);
        frame->world.you = read_whole(message, "you", decoder->newest.you);
        frame->world.ack = read_whole(message, "ack", decoder->newest.ack);
        keep_frame(decoder, frame);
    }
    return frame;
}

static bool read_welcome(fo_decoder *decoder, fo_datum message) {
    fo_client_layout layout;
    if (!fo_client_layout_read(&layout, message)) {
        return false;
    }
    forget_frames(decoder, 0, decoder->frame_count);
    fo_client_layout_free(&decoder->layout);
    decoder->layout = layout;
    decoder->newest = (fo_client_world){.ack = decoder->newest.ack};
    return true;
}

fo_client_news fo_decoder_read(fo_decoder *decoder, const void *bytes, size_t size) {
    fo_datum message = fo_datum_open(bytes, size), type = fo_datum_get(message, "type");
    if (fo_datum_is(type, "frame")) {
        return read_frame(decoder, message) ? FO_CLIENT_FRAME : FO_CLIENT_ENDED;
    }
    if (fo_datum_is(type, "welcome")) {
        return read_welcome(decoder, message) ? FO_CLIENT_WELCOME : FO_CLIENT_ENDED;
    }
    return fo_datum_is(type, "error") ? FO_CLIENT_REFUSAL
           : type.at                  ? FO_CLIENT_MESSAGE
                                      : FO_CLIENT_ENDED;
}

fo_decoder *fo_decoder_create(void) {
    fo_decoder *decoder = calloc(1, sizeof *decoder);
    if (decoder) {
        decoder->newest.ack = -1;
    }
    return decoder;
}

void fo_decoder_destroy(fo_decoder *decoder) {
    if (decoder) {
        forget_frames(decoder, 0, decoder->frame_count);
        fo_client_layout_free(&decoder->layout);
        free(decoder->moved);
        free(decoder->report.ids);
        free(decoder->report.queue);
        free(decoder);
    }
}

fo_datum fo_decoder_welcome(const fo_decoder *decoder) {
    return decoder->layout.welcome;
}

const fo_client_world *fo_decoder_world(const fo_decoder *decoder) {
    return &decoder->newest;
}
