#include "server/system/base64.h"
#include "tools/hosting/control.h"

#include <string.h>

static const char *word(const fo_control *control, size_t place) {
    return place < control->word_count ? control->words[place] : NULL;
}

// Takes `value`, which is NULL if a text in it was not UTF-8.
static bool put(fo_control *control, const char *key, json_t *value) {
    return json_object_set_new(control->request, key, value) == 0 ||
           fo_fail(&control->error, FO_BAD_INPUT, "the %s is not UTF-8", key);
}

json_t *fo_ask_first(fo_control *control, const char *command) {
    json_t *request = json_pack("{s:s, s:O*}", "command", command, "room",
                                json_object_get(control->request, "room"));
    return fo_remote_ask(&control->remote, request, &control->error);
}

static bool find_named_tick(fo_control *control, const char *name, int64_t *tick) {
    json_t *result = fo_ask_first(control, "marks"), *mark;
    size_t i;
    *tick = -1;
    json_array_foreach (json_object_get(result, "marks"), i, mark) {
        if (strcmp(fo_text_at(mark, "type"), "bookmark") == 0 &&
            strcmp(fo_text_at(mark, "name"), name) == 0) {
            *tick = fo_whole_at(mark, "tick");
        }
    }
    json_decref(result);
    if (!result || *tick >= 0) {
        return result;
    }
    if (strcmp(name, "start") != 0 && strcmp(name, "end") != 0) {
        return fo_fail(&control->error, FO_BAD_INPUT,
                       "\"%.100s\" is not a tick, a time, \"start\", \"end\" or a bookmark", name);
    }
    json_t *status = fo_ask_first(control, "status");
    *tick = fo_whole_at(status, name[0] == 's' ? "first" : "last");
    json_decref(status);
    return status;
}

// Reads a tick or a time. A sign makes it count from the tick shown, if `is_place`.
static bool read_ticks(fo_control *control, const char *text, bool is_place, int64_t *ticks) {
    bool has_sign = text[0] == '-' || text[0] == '+';
    fo_time time;
    if (!fo_parse_time(text + has_sign, &time)) {
        return is_place ? find_named_tick(control, text, ticks)
                        : fo_fail(&control->error, FO_BAD_INPUT,
                                  "\"%.100s\" is not a number of ticks or a time", text);
    }
    json_t *status = fo_ask_first(control, "status");
    if (status) {
        *ticks = fo_time_ticks(time, (unsigned)fo_whole_at(status, "tick_rate"));
        *ticks *= text[0] == '-' ? -1 : 1;
        *ticks += has_sign && is_place ? fo_whole_at(status, "tick") : 0;
    }
    json_decref(status);
    return status != NULL;
}

static bool put_ticks(fo_control *control, const char *key, const char *text) {
    int64_t ticks = 0;
    return !text || (read_ticks(control, text, strcmp(key, "tick") == 0, &ticks) &&
                     put(control, key, json_integer(ticks)));
}

// A number, true, false, none, a vector as 1,2 or [1, 2], or else a name.
static json_t *value_of(const char *text) {
    if (!text) {
        return NULL;
    }
    fo_file_path list = fo_path_format("[%s]", text);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    value = value ? value : strchr(text, ',') ? json_loads(list.text, 0, NULL) : NULL;
    return value ? value : strcmp(text, "none") == 0 ? json_null() : json_string(text);
}

bool fo_ask_tick(fo_control *control) {
    return put_ticks(control, "tick", word(control, 0));
}

bool fo_ask_steps(fo_control *control) {
    return put_ticks(control, "ticks", word(control, 0));
}

bool fo_ask_save(fo_control *control) {
    return put_ticks(control, "tick", word(control, 1));
}

bool fo_ask_entity(fo_control *control) {
    return put_ticks(control, "tick", word(control, 1)) &&
           put(control, "entity", value_of(word(control, 0)));
}

bool fo_ask_spawn(fo_control *control) {
    return put(control, "input",
               json_pack("{s:s, s:o, s:s*}", "spawn", word(control, 0), "at",
                         value_of(word(control, 1)), "zone", word(control, 2)));
}

bool fo_ask_signal(fo_control *control) {
    return put(control, "input",
               json_pack("{s:o, s:s, s:o*, s:o*}", "entity", value_of(word(control, 0)), "send",
                         word(control, 1), "value", value_of(word(control, 2)), "vector",
                         value_of(word(control, 3))));
}

bool fo_ask_edit(fo_control *control) {
    bool is_world = strcmp(word(control, 0), "world") == 0;
    return put(control, "input",
               json_pack("{s:o*, s:{s:o}}", "entity", is_world ? NULL : value_of(word(control, 0)),
                         "edit", word(control, 1), value_of(word(control, 2))));
}

bool fo_ask_bookmark(fo_control *control) {
    return put(control, "name", json_string(word(control, 0)));
}

bool fo_ask_load(fo_control *control) {
    fo_buffer file = {0}, text = {0};
    bool is_put = fo_read_file(word(control, 0), FO_MAX_TEXT_FILE, &file, &control->error);
    fo_add_base64(&text, file.bytes, file.size);
    is_put = is_put && (!text.failed || fo_fail_memory(&control->error)) &&
             put(control, "data", json_string(text.bytes));
    fo_buffer_free(&file);
    fo_buffer_free(&text);
    return is_put;
}

// The game is compiled here first, which gathers its includes and levels, and shows every mistake.
static bool put_sources(fo_control *control, const char *name) {
    fo_game *game = fo_open_game_or_complain(name);
    if (!game) {
        return fo_fail(&control->error, FO_BAD_GAME, "the game was not sent");
    }
    size_t count;
    const fo_source *sources = fo_game_sources(game, &count);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        (void)json_array_append_new(list, json_pack("{s:s, s:s%}", "name", sources[i].name, "text",
                                                    sources[i].text, sources[i].size));
    }
    fo_game_destroy(game);
    return put(control, "sources", list);
}

bool fo_ask_reload(fo_control *control) {
    return put_sources(control, word(control, 0));
}

bool fo_ask_close(fo_control *control) {
    return put(control, "room", json_string(word(control, 0)));
}

bool fo_ask_create(fo_control *control) {
    const char *seed = fo_flag_text(control->args, "seed");
    return fo_ask_close(control) && (!seed || put(control, "seed", json_string(seed))) &&
           put(control, "paused", json_boolean(fo_flag_given(control->args, "paused"))) &&
           (!word(control, 1) || put_sources(control, word(control, 1)));
}
