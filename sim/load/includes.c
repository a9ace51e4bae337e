// A game's `include` key: reads its own file and all that it includes, and merges them.
#include "sim/load/sources.h"

#include <string.h>

static const fo_form game_form = {
    "a game", 0, {"name",      "format",     "tick_rate", "dimensions", "include", "constants",
                  "functions", "shared",     "public",    "world",      "inputs",  "player",
                  "machines",  "animations", "kinds",     "entities",   "zones",   "levels",
                  "alone",     "invariants", "limits",    "renames",    "look",    "$schema",
                  "tables",    "set"}};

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
    for (size_t size = fo_folder_size(holder); size; size = fo_folder_size(holder)) {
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
    bool is_standard = fo_starts_with(plain, "std/");
    fo_error error;
    if (try_include(w, path, name, &error) || (is_standard && include_from_above(w, path, plain))) {
        return true;
    }
    fo_guess guess = {.wrong = plain};
    size_t count;
    const fo_source *built_in = fo_builtin_sources(&count);
    for (size_t i = 0; is_standard && i < count; i++) {
        fo_guess_consider(&guess,
                          fo_starts_with(built_in[i].name, "std/") ? built_in[i].name : NULL);
    }
    return fo_refuse(loader->reader, path, "cannot include \"%s\": %s%s",
                     fo_shown_file_name(loader, name), error.message, fo_guess_hint(&guess));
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

const fo_node *fo_load_files(fo_loader *loader) {
    fo_source own = loader->def->sources[0];
    size_t size = fo_folder_size(own.name);
    loader->folder = fo_arena_text(&loader->reader->scratch, own.name, size);
    if (loader->def->constant_count) {
        own = fo_make_settings_file(loader, own.name + size);
    }
    walk w = {loader};
    add_file(&w, own.name + size, own);
    return w.has_failed ? NULL : w.merged;
}
