// msgpack, as a notation for fo_writer.
#include "proto/msgpack.h"
#include "sim/number/decimal.h"

#include <string.h>

static int append(void *out, const char *bytes, size_t size) {
    fo_buffer_add(out, bytes, size);
    return 0;
}

#define INTO(out) (&(msgpack_packer){.data = (out), .callback = append})

// The count is not known yet. Most maps and lists are short, and need only this one byte for it.
static void open_level(fo_buffer *out, const fo_nesting *level) {
    (void)level;
    fo_buffer_extend(out, 1);
}

static void close_level(fo_buffer *out, const fo_nesting *level) {
    size_t end = out->size;
    if (level->is_map) {
        msgpack_pack_map(INTO(out), level->count / 2);
    } else {
        msgpack_pack_array(INTO(out), level->count);
    }
    if (out->failed) {
        return;
    }
    char head[5];
    size_t head_size = out->size - end;
    char *start = out->bytes + level->start;
    memcpy(head, out->bytes + end, head_size);
    if (head_size > 1) {
        memmove(start + head_size, start + 1, end - level->start - 1);
    }
    memcpy(start, head, head_size);
    out->bytes[--out->size] = '\0';
}

static void write_null(fo_buffer *out) {
    msgpack_pack_nil(INTO(out));
}

static void write_bool(fo_buffer *out, bool value) {
    (value ? msgpack_pack_true : msgpack_pack_false)(INTO(out));
}

static void write_integer(fo_buffer *out, bool is_negative, uint64_t magnitude) {
    if (is_negative) {
        msgpack_pack_int64(INTO(out), -(int64_t)(magnitude - 1) - 1);
    } else {
        msgpack_pack_uint64(INTO(out), magnitude);
    }
}

static void write_real(fo_buffer *out, double value) {
    msgpack_pack_double(INTO(out), value);
}

static void write_fraction(fo_buffer *out, fo_number value) {
    write_real(out, fo_number_to_double(value));
}

static void write_text(fo_buffer *out, const char *text, size_t size) {
    msgpack_pack_str(INTO(out), size);
    fo_buffer_add(out, text, size);
}

static void write_bytes(fo_buffer *out, const void *bytes, size_t size) {
    msgpack_pack_bin(INTO(out), size);
    fo_buffer_add(out, bytes, size);
}

fo_writer fo_msgpack_writer(fo_buffer *out) {
    static const fo_notation msgpack = {
        .open = open_level,
        .close = close_level,
        .null = write_null,
        .boolean = write_bool,
        .integer = write_integer,
        .fraction = write_fraction,
        .real = write_real,
        .text = write_text,
        .bytes = write_bytes,
    };
    return (fo_writer){.notation = &msgpack, .out = out};
}

void fo_write_object(fo_writer *writer, const msgpack_object *value) {
    int64_t whole;
    if (fo_as_integer(value, INT64_MIN, INT64_MAX, &whole)) { // Also a float such as 7.0.
        fo_write_integer(writer, whole);
        return;
    }
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        fo_write_bool(writer, value->via.boolean);
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        fo_write_unsigned(writer, value->via.u64);
        break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        fo_write_real(writer, value->via.f64);
        break;
    case MSGPACK_OBJECT_STR:
        fo_write_sized_text(writer, value->via.str.ptr, value->via.str.size);
        break;
    case MSGPACK_OBJECT_BIN:
        fo_write_bytes(writer, value->via.bin.ptr, value->via.bin.size);
        break;
    case MSGPACK_OBJECT_ARRAY:
        fo_write_list(writer);
        for (size_t i = 0; i < value->via.array.size; i++) {
            fo_write_object(writer, &value->via.array.ptr[i]);
        }
        fo_write_end(writer);
        break;
    case MSGPACK_OBJECT_MAP:
        fo_write_map(writer);
        for (size_t i = 0; i < value->via.map.size; i++) {
            const msgpack_object_kv *pair = &value->via.map.ptr[i];
            if (pair->key.type == MSGPACK_OBJECT_STR) { // JSON has no other sort of key.
                fo_write_object(writer, &pair->key);
                fo_write_object(writer, &pair->val);
            }
        }
        fo_write_end(writer);
        break;
    default:
        fo_write_null(writer);
    }
}
