// One run of `foliot ctl`: words become a request, and its result becomes text or a file.
#pragma once

#include "tools/cli/cli.h"
#include "tools/hosting/remote.h"

typedef struct fo_control {
    const fo_args *args;
    const char **words; // Those after the command; then NULL.
    size_t word_count;
    fo_remote remote;
    json_t *request, *result;
    fo_error error;
} fo_control;

typedef bool fo_control_step(fo_control *control);

// Asks the same room something else, ahead of the request. Returns the result, or NULL.
json_t *fo_ask_first(fo_control *control, const char *command);

// asking.c. Each adds its words to the request.
fo_control_step fo_ask_tick, fo_ask_steps, fo_ask_entity, fo_ask_save, fo_ask_spawn, fo_ask_signal,
    fo_ask_edit, fo_ask_bookmark, fo_ask_load, fo_ask_reload, fo_ask_create, fo_ask_close;

// showing.c. Each shows the result to a person.
fo_control_step fo_show_status, fo_show_marks, fo_show_rooms, fo_show_json, fo_show_nothing,
    fo_show_link, fo_keep_data;

// Members of a result. They are 0, or empty, if absent.
static inline int64_t fo_whole_at(const json_t *map, const char *key) {
    double value = json_number_value(json_object_get(map, key));
    return value > 0 && value <= (double)FO_INTEGER_MAX ? (int64_t)value : 0;
}

static inline const char *fo_text_at(const json_t *map, const char *key) {
    const char *text = json_string_value(json_object_get(map, key));
    return text ? text : "";
}
