#include "tools/cli/folders.h"

#include "tools/cli/output.h"

#include <ctype.h>
#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_STEM = 120 };

bool fo_make_folders(const char *path, fo_error *error) {
    char *partial = strdup(path);
    if (!partial) {
        return fo_fail_memory(error);
    }
    bool ok = true;
    for (size_t end = 1; ok && path[end - 1]; end++) {
        if (path[end] == '/' || !path[end]) {
            partial[end] = '\0';
            ok = mkdir(partial, 0777) == 0 || fo_is_folder(partial) ||
                 fo_fail_system(error, partial, "make the folder");
            partial[end] = path[end];
        }
    }
    free(partial);
    return ok;
}

bool fo_write_source(char *path, const fo_source *source, fo_error *error) {
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool ok = fo_make_folders(path, error);
    *slash = '/';
    ok = ok && fo_write_file(path, source->text, source->size, error);
    if (ok) {
        fo_print(stdout, "%s\n", path);
    }
    return ok;
}

bool fo_paths_add(fo_paths *paths, const char *path, fo_error *error) {
    char *copy = strdup(path);
    if (!copy || !FO_PUSH(*paths, copy)) {
        free(copy);
        return fo_fail_memory(error);
    }
    return true;
}

void fo_paths_free(fo_paths *paths) {
    FO_EACH (path, *paths) {
        free(*path);
    }
    FO_FREE(*paths);
}

static bool is_taken(const fo_paths *paths, const char *path) {
    FO_EACH (each, *paths) {
        if (strcmp(*each, path) == 0) {
            return true;
        }
    }
    return false;
}

bool fo_write_named(const char *folder, const char *title, const char *ending,
                    const fo_buffer *contents, bool force, fo_paths *written, fo_error *error) {
    char stem[LONGEST_STEM + 2] = "";
    size_t size = 0;
    bool is_after_gap = false;
    for (const char *c = title; *c && size < LONGEST_STEM; c++) {
        bool is_kept = isalnum((unsigned char)*c) || *c == '_';
        if (is_kept && is_after_gap && size) {
            stem[size++] = '-';
        }
        if (is_kept) {
            stem[size++] = *c;
        }
        is_after_gap = !is_kept;
    }
    fo_buffer path = {0};
    bool is_free = false;
    for (unsigned copy = 1; !is_free && !path.failed; copy++) {
        fo_buffer_clear(&path);
        fo_buffer_format(&path, "%s%s%s", folder, fo_ends_with(folder, "/") ? "" : "/",
                         size ? stem : "untitled");
        if (copy > 1) {
            fo_buffer_format(&path, "-%u", copy);
        }
        fo_buffer_text(&path, ending);
        is_free = !path.failed && !is_taken(written, path.bytes) &&
                  (force || !fo_holds_other(path.bytes, contents->bytes, contents->size));
    }
    bool ok = (!path.failed || fo_fail_memory(error)) && fo_make_folders(folder, error) &&
              fo_write_buffer(path.bytes, contents, error) &&
              fo_paths_add(written, path.bytes, error);
    fo_buffer_free(&path);
    return ok;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

// By bytes, where alphasort would follow the locale.
static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool search(const char *folder, const char *ending, fo_paths *found, fo_error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_name);
    if (count < 0) {
        return fo_fail_system(error, folder, "list it");
    }
    bool ok = true;
    for (int i = 0; i < count; i++) {
        fo_buffer path = {0};
        if (strcmp(folder, ".") != 0) {
            fo_buffer_format(&path, "%s%s", folder, fo_ends_with(folder, "/") ? "" : "/");
        }
        fo_buffer_text(&path, entries[i]->d_name);
        ok = ok && (!path.failed || fo_fail_memory(error));
        struct stat facts;
        if (ok && lstat(path.bytes, &facts) == 0 && S_ISDIR(facts.st_mode)) {
            ok = search(path.bytes, ending, found, error);
        } else if (ok && fo_ends_with(path.bytes, ending) && !fo_is_folder(path.bytes)) {
            ok = fo_paths_add(found, path.bytes, error);
        }
        fo_buffer_free(&path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

bool fo_find_files(const char *path, const char *ending, fo_paths *found, fo_error *error) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return fo_fail_system(error, path, "open it");
    }
    return S_ISDIR(facts.st_mode) ? search(path, ending, found, error)
                                  : fo_paths_add(found, path, error);
}
