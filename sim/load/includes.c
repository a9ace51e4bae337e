// Finding the files that a game is made of. Each is kept under its path from the game's own
// folder, so a save that carries them loads anywhere and tells nothing of this machine.
#include "sim/data/files.h"
#include "sim/load/loader.h"
#include "sim/state/writer.h"

#include <string.h>

static const fo_form game_form = {
    "a game", 0, {"name",      "format",     "tick_rate", "dimensions", "include", "constants",
                  "functions", "shared",     "public",    "world",      "inputs",  "player",
                  "machines",  "animations", "kinds",     "entities",   "zones",   "levels",
                  "alone",     "invariants", "limits",    "renames",    "look",    "$schema",
                  "tables",    "set"}};

static size_t folder_size(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static bool begins(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

const char *fo_join_file_name(fo_loader *loader, const char *beside, const char *path) {
    const char *rest =
        fo_arena_format(&loader->reader->scratch, "%.*s%s", (int)folder_size(beside), beside, path);
    char *name = fo_arena_alloc(&loader->reader->scratch, strlen(rest) + 2, 1);
    size_t size = 0, depth = 0; // `depth` counts the parts that ".." can take back.
    while (*rest) {
        size_t part = strcspn(rest, "/\\");
        bool is_up = part == 2 && begins(rest, "..");
        if (is_up && depth) {
            name[size - 1] = '\0';
            size = folder_size(name);
            depth--;
        } else if (part > 1 || (part && *rest != '.')) {
            memcpy(name + size, rest, part);
            size += part;
            name[size++] = '/';
            depth += !is_up;
        }
        rest += part + (rest[part] != '\0');
    }
    name[size ? size - 1 : 0] = '\0';
    return name;
}

const char *fo_load_file_name(fo_loader *loader, const fo_node *path) {
    if (path->shape != FO_SCALAR || !path->count) {
        fo_refuse_shape(loader->reader, path, "the path of a file");
        return NULL;
    }
    if (path->text[0] == '/' || path->text[0] == '\\' || path->text[1] == ':') {
        fo_refuse(loader->reader, path,
                  "write this path from the folder of the file that names it, so that the game "
                  "loads on other machines");
        return NULL;
    }
    size_t holder =
        (size_t)(fo_file_at(loader->reader, path->offset) - loader->reader->files.items);
    return fo_join_file_name(loader, loader->game->sources.items[holder].name, path->text);
}

static const char *shown_name(fo_loader *loader, const char *name) {
    return fo_arena_format(&loader->reader->scratch, "%s%s", loader->folder, name);
}

static const fo_source *find_source(const fo_source *sources, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(sources[i].name, name) == 0) {
            return &sources[i];
        }
    }
    return NULL;
}

const fo_source *fo_given_file(fo_loader *loader, const char *name) {
    const fo_game_def *def = loader->def;
    const fo_source *found = find_source(def->sources, def->source_count, shown_name(loader, name));
    return found ? found : find_source(def->sources + 1, def->source_count - 1, name);
}

static bool is_built_in(const fo_source *source) {
    size_t count;
    const fo_source *built_in = fo_builtin_sources(&count);
    for (size_t i = 0; i < count; i++) {
        if (built_in[i].text == source->text) {
            return true;
        }
    }
    return false;
}

bool fo_fetch_file(fo_loader *loader, const char *name, fo_source *source, fo_error *error) {
    const fo_game_def *def = loader->def;
    const char *path = shown_name(loader, name);
    const fo_source *found = fo_given_file(loader, name);
    fo_fail(error, FO_IO, "it is not among the game's files");
    if (!found && is_built_in(def->sources)) {
        found = fo_builtin_file(path);
    } else if (!found && def->read) {
        *source = (fo_source){path};
        found = def->read(def->read_context, path, source, error) ? source : NULL;
    }
    if (error->code == FO_NO_MEMORY) {
        fo_arena_give_up(loader->arena);
    }
    if (found) {
        *source = (fo_source){path, found->text, found->size};
    } else if (begins(name, "std/") && (found = fo_builtin_file(name))) {
        *source = *found;
    }
    return found;
}

bool fo_has_kept_file(const fo_loader *loader, const char *name) {
    return find_source(loader->game->sources.items, loader->game->sources.count, name);
}

static const fo_node *keep_file(fo_loader *loader, const char *name, fo_source source,
                                const fo_node *(*read)(fo_reader *, fo_source)) {
    fo_reader *reader = loader->reader;
    if (reader->files.count == FO_MAX_FILES) {
        fo_report_error(reader->report, (fo_where){source.name}, "a game has at most %d files",
                        FO_MAX_FILES);
        return NULL;
    }
    size_t index = reader->files.count;
    const fo_node *root = read(reader, source);
    if (reader->files.count > index) {
        fo_source *kept = FO_ADD(loader->arena, loader->game->sources);
        *kept = reader->files.items[index].source;
        kept->name = fo_arena_text(loader->arena, name, strlen(name));
    }
    return root;
}

const fo_node *fo_keep_file(fo_loader *loader, const char *name, fo_source source) {
    return keep_file(loader, name, source, fo_read_data);
}

const fo_node *fo_keep_csv_file(fo_loader *loader, const char *name, fo_source source) {
    return keep_file(loader, name, source, fo_read_csv);
}

typedef struct walk {
    fo_loader *loader;
    const char *open[FO_MAX_INCLUDE_DEPTH]; // The files whose includes are being read.
    size_t depth;
    const fo_node *merged;
    bool has_failed;
} walk;

static void add_file(walk *w, const char *name, fo_source source);

static bool closes_a_cycle(walk *w, const fo_node *path, const char *name) {
    const char *cycle = name;
    for (size_t i = w->depth; i--;) {
        cycle = fo_arena_format(&w->loader->reader->scratch, "%s -> %s", w->open[i], cycle);
        if (strcmp(w->open[i], name) == 0) {
            fo_refuse(w->loader->reader, path, "these files include each other in a cycle: %s",
                      cycle);
            return true;
        }
    }
    return false;
}

// False if there is no such file.
static bool try_include(walk *w, const fo_node *path, const char *name, fo_error *error) {

    fo_source source;
    if (closes_a_cycle(w, path, name) || fo_has_kept_file(w->loader, name)) {
        return true;
    }
    if (!fo_fetch_file(w->loader, name, &source, error)) {
        return false;
    }
    add_file(w, name, source);
    return true;
}

// A game's own std/ serves the files in its subfolders too, even when another game includes it.
static bool include_from_above(walk *w, const fo_node *path, const char *plain) {
    fo_loader *loader = w->loader;
    const char *holder = w->open[w->depth - 1];
    for (size_t size = folder_size(holder); size; size = folder_size(holder)) {
        holder = fo_arena_text(&loader->reader->scratch, holder, size - 1);
        fo_error ignored;
        if (try_include(w, path, fo_join_file_name(loader, holder, plain), &ignored)) {
            return true;
        }
    }
    return false;
}

static bool include(walk *w, const fo_node *path) {
    fo_loader *loader = w->loader;
    if (w->depth == FO_MAX_INCLUDE_DEPTH) {
        return fo_refuse(loader->reader, path, "includes nest %d deep", FO_MAX_INCLUDE_DEPTH);
    }
    const char *name = fo_load_file_name(loader, path);
    if (!name) {
        return false;
    }
    const char *plain = fo_join_file_name(loader, "", path->text);
    bool is_standard = begins(plain, "std/");
    fo_error error;
    if (try_include(w, path, name, &error) || (is_standard && include_from_above(w, path, plain))) {
        return true;
    }
    fo_guess guess = {.wrong = plain};
    size_t count;
    const fo_source *built_in = fo_builtin_sources(&count);
    for (size_t i = 0; is_standard && i < count; i++) {
        fo_guess_consider(&guess, begins(built_in[i].name, "std/") ? built_in[i].name : NULL);
    }
    return fo_refuse(loader->reader, path, "cannot include \"%s\": %s%s", shown_name(loader, name),
                     error.message, fo_guess_hint(&guess));
}

static void add_file(walk *w, const char *name, fo_source source) {
    const fo_node *root = fo_keep_file(w->loader, name, source);
    if (root && root->shape == FO_EMPTY && !w->depth) {
        fo_refuse(w->loader->reader, root,
                  "this file is empty; a game is a map of kinds, "
                  "machines and so on");
    }
    if (!fo_read_form(w->loader->reader, root, &game_form)) {
        w->has_failed = true;
        return;
    }
    fo_node paths = fo_as_list(fo_child(root, "include"));
    w->open[w->depth++] = name;
    FO_EACH_ITEM (path, &paths) {
        if (fo_has_said_enough(w->loader->reader) || !include(w, path)) {
            w->has_failed = true;
        }
    }
    w->depth--;
    w->merged = fo_merge_included(w->loader, w->merged, root);
}

// A file that includes the game's own and sets the def's constants. It goes first among the game's
// sources, so that they make the same game again without the def.
static fo_source make_settings_file(fo_loader *loader, const char *own) {
    fo_arena *arena = &loader->reader->scratch;
    fo_buffer *text = &loader->reader->text;
    fo_buffer_clear(text);
    fo_buffer_text(text, "include: ");
    fo_writer json = fo_json_writer(text);
    fo_write_text(&json, own);
    fo_buffer_text(text, "\nset:\n");
    const fo_constant_value *constants = loader->def->constants;
    for (size_t i = 0, count = loader->def->constant_count; i < count; i++) {
        bool is_replaced = false;
        for (size_t later = i + 1; later < count && count <= FO_MAX_SET_CONSTANTS; later++) {
            is_replaced |= strcmp(constants[later].name, constants[i].name) == 0;
        }
        const char *line =
            fo_arena_format(arena, "  %s: %s", constants[i].name, constants[i].value);
        if (count > FO_MAX_SET_CONSTANTS || strpbrk(line, "\n\r") || !constants[i].value[0]) {
            fo_report_error(loader->reader->report, (fo_where){0},
                            "at most %d constants can be set, each to a value on one line",
                            FO_MAX_SET_CONSTANTS);
        } else if (!is_replaced) {
            fo_buffer_format(text, "%s\n", line);
        }
    }
    if (text->failed) {
        fo_arena_give_up(arena);
    }
    const char *dot = strrchr(own, '.');
    const char *name = fo_arena_format(arena, "%s%.*s" FO_SETTINGS_ENDING ".yaml", loader->folder,
                                       (int)(dot ? (size_t)(dot - own) : strlen(own)), own);
    return (fo_source){name, fo_arena_text(arena, text->bytes, text->size), text->size};
}

const fo_node *fo_load_files(fo_loader *loader) {
    fo_source own = loader->def->sources[0];
    size_t size = folder_size(own.name);
    loader->folder = fo_arena_text(&loader->reader->scratch, own.name, size);
    if (loader->def->constant_count) {
        own = make_settings_file(loader, own.name + size);
    }
    walk w = {loader};
    add_file(&w, own.name + size, own);
    return w.has_failed ? NULL : w.merged;
}
