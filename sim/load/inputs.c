#include "sim/load/loader.h"

static void load_type(fo_loader *loader, const fo_node *node, fo_input_def *input) {
    static const char *const words[] = {"number", "vec", "bool", "signal", NULL};
    static const fo_type types[] = {FO_NUMBER, FO_VEC, FO_BOOL, FO_NUMBER};
    unsigned index = 0;
    fo_read_word(loader->reader, node, words, &index);
    input->type = types[index];
    input->is_signal = !words[index + 1];
}

static void load_options(fo_loader *loader, const fo_node *list, fo_input_def *input) {
    enum { MOST_OPTIONS = 256 };
    if (list && !input->is_signal) {
        fo_refuse(loader->reader, list, "only a signal has \"options\"; this input is held");
    } else if (fo_count_of(list, FO_SEQUENCE) > MOST_OPTIONS) {
        fo_refuse(loader->reader, list, "an input has at most %d options", MOST_OPTIONS);
        return;
    }
    FO_EACH_ITEM (item, fo_read_list(loader->reader, list, "names")) {
        fo_symbol option = fo_load_label(loader, item);
        if (option) {
            fo_meaning_to_edit(loader->game, option)->is_label = true;
            *FO_ADD(loader->arena, input->options) = option;
        }
    }
}

static void load_details(fo_loader *loader, const fo_node *node, fo_input_def *input) {
    static const fo_form form = {"an input", 1, {"type", "max", "buffer", "look", "options"}};
    const fo_node *max = fo_child(node, "max"), *buffer = fo_child(node, "buffer");
    fo_read_form(loader->reader, node, &form);
    load_type(loader, fo_child(node, "type"), input);
    input->has_max = max;
    input->max = fo_load_amount(loader, max);
    input->buffer = fo_load_time(loader, buffer);
    input->look = fo_read_json(loader->reader, fo_child(node, "look"));
    load_options(loader, fo_format_2_key(loader, node, "options"), input);
    if (max && input->type == FO_BOOL) {
        fo_refuse(loader->reader, max, "a bool has no size for \"max\" to cap");
    }
    if (buffer && !input->is_signal) {
        fo_refuse(loader->reader, buffer,
                  "only a signal waits in a \"buffer\"; this input is held");
    }
}

void fo_load_inputs(fo_loader *loader, const fo_node *map) {
    fo_game *game = loader->game;
    FO_EACH_PAIR (pair, fo_load_names(loader, map, "inputs", FO_IDENTIFIER)) {
        fo_input_def input = {fo_read_text(loader->reader, &pair->key)};
        input.symbol = fo_intern(game, input.name);
        if (pair->value.shape == FO_MAP) {
            load_details(loader, &pair->value, &input);
        } else {
            load_type(loader, &pair->value, &input);
        }
        if (input.is_signal) {
            fo_load_signal(loader, &pair->key);
        }
        fo_meaning_to_edit(game, input.symbol)->input = (uint32_t)game->inputs.count;
        *FO_ADD(loader->arena, game->inputs) = input;
    }
}
