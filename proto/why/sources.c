#include "proto/why/sources.h"

#include "sim/base/text.h"
#include "sim/script/syntax.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_LINE = 400 }; // In bytes. A game in JSON may be all on one line.

const fo_machine *fo_lookup_machine(const fo_game *game, const char *name) {
    FO_EACH (machine, game->machines) {
        if (name && strcmp(machine->name, name) == 0) {
            return machine;
        }
    }
    return NULL;
}

const fo_state_def *fo_lookup_state(const fo_game *game, const char *machine, const char *path) {
    const fo_machine *found = fo_lookup_machine(game, machine);
    for (size_t i = 1; found && path && i < found->states.count; i++) {
        if (strcmp(found->states.items[i].path, path) == 0) {
            return &found->states.items[i];
        }
    }
    return NULL;
}

const fo_transition *fo_lookup_transition(const fo_game *game, const fo_note *note) {
    const fo_state_def *state = fo_lookup_state(game, note->machine, note->state);
    return state && note->transition < state->transitions.count
               ? &state->transitions.items[note->transition]
               : NULL;
}

// Lines and the names in them --------------------------------------------------------------------

static fo_bytes find_line(fo_source source, uint32_t line) {
    const char *at = source.text, *end = source.text + source.size;
    for (; line > 1 && at < end; at++) {
        line -= *at == '\n';
    }
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    size_t size = 0;
    while (size < LONGEST_LINE && at + size < end && at[size] && !strchr("\r\n", at[size])) {
        size++;
    }
    return (fo_bytes){at, fo_utf8_prefix(at, size)};
}

fo_bytes fo_source_line(const fo_game *game, const char *file, uint32_t line) {
    size_t count;
    const fo_source *sources = fo_game_sources(game, &count);
    for (size_t i = 0; file && line && i < count; i++) {
        if (strcmp(sources[i].name, file) == 0) {
            return find_line(sources[i], line);
        }
    }
    return (fo_bytes){0};
}

static const fo_setting *find_setting(const fo_game *game, const char *kind, const char *machine,
                                      const char *name) {
    const fo_machine *owner = fo_lookup_machine(game, machine);
    const fo_setting *param = owner ? fo_find_setting(&owner->params, name) : NULL;
    FO_EACH (each, game->kinds) {
        if (param && kind && strcmp(each->name, kind) == 0) {
            const fo_setting *override = fo_find_setting(&each->params, name);
            return override ? override : param;
        }
    }
    return param ? param : fo_find_setting(&game->constants, name);
}

static void add_once(fo_named_settings *found, const fo_setting *setting) {
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] == setting) {
            return;
        }
    }
    if (setting && found->count < FO_MOST_LISTED) {
        found->items[found->count++] = setting;
    }
}

static bool is_in_name(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

void fo_find_named_settings(const fo_game *game, const char *kind, const char *machine,
                            fo_bytes text, fo_named_settings *found) {
    for (size_t at = 0, end = 0; at < text.size && text.data[at] != '#'; at = FO_MAX(end, at + 1)) {
        for (end = at; end < text.size && is_in_name(text.data[end]);) {
            end++;
        }
        // A word before a colon is a key, and one after a single dot is a field.
        bool is_key = end < text.size && text.data[end] == ':';
        bool is_field = at > 1 && text.data[at - 1] == '.' && text.data[at - 2] != '.';
        char name[FO_MAX_NAME_SIZE + 1] = {0};
        if (end > at && end - at < sizeof name && !is_key && !is_field) {
            memcpy(name, text.data + at, end - at);
            add_once(found, find_setting(game, kind, machine, name));
        }
    }
}

// The `if`s around a statement -------------------------------------------------------------------

bool fo_is_note_at(const fo_note *note, fo_where where) {
    return note->line == where.line && note->column == where.column && note->file && where.file &&
           strcmp(note->file, where.file) == 0;
}

// Searches a list of nodes. If the note's place is among them, `ifs` is left with the way to it.
static bool find_note(const fo_syntax *node, const fo_note *note, fo_enclosing_ifs *ifs) {
    for (; node; node = node->next) {
        if (fo_is_note_at(note, node->where) || find_note(node->first, note, ifs)) {
            return true;
        }
        size_t outer_count = ifs->count;
        if (node->type == FO_SYNTAX_IF && ifs->count < FO_MOST_LISTED) {
            ifs->items[ifs->count++] = node->where;
        }
        if (find_note(node->second, note, ifs) || find_note(node->third, note, ifs)) {
            return true;
        }
        ifs->count = outer_count;
    }
    return false;
}

fo_enclosing_ifs fo_find_enclosing_ifs(const fo_game *game, const fo_note *note) {
    fo_enclosing_ifs ifs = {0};
    const fo_state_def *state = fo_lookup_state(game, note->machine, note->state);
    bool is_found = state && (find_note(state->enter.syntax, note, &ifs) ||
                              find_note(state->tick.syntax, note, &ifs) ||
                              find_note(state->exit.syntax, note, &ifs));
    for (size_t i = 0; state && !is_found && i < state->transitions.count; i++) {
        is_found = find_note(state->transitions.items[i].action.syntax, note, &ifs);
    }
    FO_EACH (function, game->functions) {
        is_found = is_found || find_note(function->body.syntax, note, &ifs);
    }
    return ifs;
}
