#include "sim/load/sources.h"

#include "sim/data/files.h"

#include <string.h>

const char *fo_join_file_name(fo_loader *loader, const char *beside, const char *path) {
    const char *rest = fo_arena_format(&loader->reader->scratch, "%.*s%s",
                                       (int)fo_folder_size(beside), beside, path);
    char *name = fo_arena_alloc(&loader->reader->scratch, strlen(rest) + 2, 1);
    size_t size = 0, depth = 0; // `depth` counts the parts that ".." can take back.
    while (*rest) {
        size_t part = strcspn(rest, "/\\");
        bool is_up = part == 2 && fo_starts_with(rest, "..");
        if (is_up && depth) {
            name[size - 1] = '\0';
            size = fo_folder_size(name);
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

const char *fo_shown_file_name(fo_loader *loader, const char *name) {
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
    const fo_source *found =
        find_source(def->sources, def->source_count, fo_shown_file_name(loader, name));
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
    const char *path = fo_shown_file_name(loader, name);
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
    } else if (fo_starts_with(name, "std/") && (found = fo_builtin_file(name))) {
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
