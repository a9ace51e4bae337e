// The list of inputs, and writing one. Reading is in input_reader.c.
#include "proto/inputs.h"

#include "sim/base/sort.h"
#include "sim/number/vec.h"

#include <string.h>

// Play repeats a few names without end, so looking back a little way saves nearly every copy.
enum { TEXTS_SEARCHED = 16 };

static bool own_text(fo_inputs *inputs, const char **text) {
    if (!*text) {
        return true;
    }
    for (size_t back = 1; back <= FO_MIN(inputs->texts.count, TEXTS_SEARCHED); back++) {
        const char *known = inputs->texts.items[inputs->texts.count - back];
        if (strcmp(known, *text) == 0) {
            *text = known;
            return true;
        }
    }
    char *copy = strdup(*text);
    if (!copy || !FO_PUSH(inputs->texts, copy)) {
        free(copy);
        return false;
    }
    inputs->text_bytes += strlen(copy) + 1;
    *text = copy;
    return true;
}

bool fo_inputs_add(fo_inputs *inputs, const fo_input *input) {
    fo_input copy = *input;
    return own_text(inputs, &copy.name) && own_text(inputs, &copy.text) && FO_PUSH(*inputs, copy);
}

void fo_inputs_clear(fo_inputs *inputs) {
    FO_EACH (text, inputs->texts) {
        free(*text);
    }
    inputs->count = inputs->texts.count = inputs->text_bytes = 0;
}

void fo_inputs_free(fo_inputs *inputs) {
    fo_inputs_clear(inputs);
    FO_FREE(inputs->texts);
    FO_FREE(*inputs);
}

size_t fo_inputs_size(const fo_inputs *inputs) {
    return inputs->capacity * sizeof(fo_input) + inputs->texts.capacity * sizeof(char *) +
           inputs->text_bytes;
}

static bool is_sorted(const fo_inputs *inputs) {
    for (size_t i = 1; i < inputs->count; i++) {
        if (inputs->items[i - 1].tick > inputs->items[i].tick) {
            return false;
        }
    }
    return true;
}

bool fo_inputs_sort(fo_inputs *inputs) {
    if (inputs->count == 0 || is_sorted(inputs)) {
        return true;
    }
    fo_sorter order = {0};
    fo_input *sorted = calloc(inputs->count, sizeof *sorted);
    bool ok = sorted;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        ok = FO_PUSH(order, (fo_sort_item){(uint64_t)inputs->items[i].tick, i});
    }
    ok = ok && fo_sort(&order);
    if (ok) {
        for (size_t i = 0; i < inputs->count; i++) {
            sorted[i] = inputs->items[order.items[i].value];
        }
        memcpy(inputs->items, sorted, inputs->count * sizeof *sorted);
    }
    free(sorted);
    fo_sorter_free(&order);
    return ok;
}

size_t fo_inputs_after(const fo_inputs *inputs, int64_t tick) {
    size_t first = 0;
    for (size_t end = inputs->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (inputs->items[middle].tick <= tick) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

static void write_json_text(fo_writer *writer, const char *text) {
    fo_unpacked value = {0};
    fo_error error;
    if (fo_unpack_json(&value, (fo_bytes){text, strlen(text)}, &error)) {
        fo_write_object(writer, &value.root);
    } else {
        fo_write_null(writer);
        writer->out->failed = true;
    }
    fo_unpacked_free(&value);
}

static void write_assignment(fo_writer *writer, const fo_input *input, unsigned dimensions) {
    fo_value value = input->value;
    fo_write_map(writer);
    fo_key(writer, input->name);
    if (value.type == FO_NUMBER) {
        fo_write_number(writer, value.cell);
    } else if (value.type == FO_VEC) {
        fo_write_vec(writer, value.vec, dimensions);
    } else if (value.type == FO_BOOL) {
        fo_write_bool(writer, value.cell);
    } else if (value.type == FO_NAME) {
        fo_write_text(writer, input->text);
    } else if (value.type == FO_TEXT) {
        write_json_text(writer, input->text);
    } else if (value.type == FO_ENTITY && value.cell == FO_NONE) {
        fo_write_null(writer);
    } else {
        fo_write_integer(writer, value.cell);
    }
    fo_write_end(writer);
}

static void write_signal(fo_writer *writer, const fo_input *input, unsigned dimensions) {
    fo_write_text(writer, input->name);
    if (input->value.cell) {
        fo_write_number(fo_key(writer, "value"), input->value.cell);
    }
    if (!fo_vec_is_zero(input->vector)) {
        fo_write_vec(fo_key(writer, "vector"), input->vector, dimensions);
    }
    if (input->text) {
        fo_write_text(fo_key(writer, "label"), input->text);
    }
}

static void write_join(fo_writer *writer, const fo_input *input) {
    fo_write_text(fo_key(writer, "join"), input->name ? input->name : "");
    if (input->text) {
        write_json_text(fo_key(writer, "vars"), input->text);
    }
}

void fo_write_input(fo_writer *writer, const fo_input *input, unsigned dimensions) {
    fo_write_map(writer);
    if (input->tick) {
        fo_write_integer(fo_key(writer, "tick"), input->tick);
    }
    if (input->type <= FO_SIGNAL) {
        fo_write_integer(fo_key(writer, "player"), input->player);
    } else if (input->type != FO_SPAWN && input->entity != FO_NONE) {
        fo_write_integer(fo_key(writer, "entity"), input->entity);
    }
    switch (input->type) {
    case FO_JOIN:
        write_join(writer, input);
        break;
    case FO_LEAVE:
        fo_write_bool(fo_key(writer, "leave"), true);
        break;
    case FO_SET:
    case FO_EDIT:
        write_assignment(fo_key(writer, input->type == FO_SET ? "set" : "edit"), input, dimensions);
        break;
    case FO_SIGNAL:
    case FO_SEND:
        write_signal(fo_key(writer, input->type == FO_SEND ? "send" : "signal"), input, dimensions);
        break;
    case FO_SPAWN:
        fo_write_text(fo_key(writer, "spawn"), input->name);
        fo_write_vec(fo_key(writer, "at"), input->vector, dimensions);
        if (input->text) {
            fo_write_text(fo_key(writer, "zone"), input->text);
        }
        break;
    }
    fo_write_end(writer);
}
