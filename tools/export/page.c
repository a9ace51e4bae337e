#include "tools/export/page.h"

#include "server/system/base64.h"
#include "tools/cli/cli.h"

#include <string.h>

#define SERVED_SCRIPT "<script type=\"module\" src=\"main.js\"></script>"
#define FIRST_MODULE "export/main.js"
#define POLICY \
    "default-src 'none'; script-src data: 'unsafe-inline'; style-src data:; img-src data:"

typedef struct module_list {
    FO_LIST(const fo_source *) files; // Each once, in the order in which they were first imported.
    bool failed;
} module_list;

static const fo_source *viewer_file(const char *name) {
    const fo_source *file = fo_viewer_file(name);
    FO_ASSERT(file); // The viewer names only its own files.
    return file;
}

// The file that `from` means by the relative path at `path`, which ends at a quote.
static const fo_source *resolve(const fo_source *from, const char *path) {
    size_t folder = strlen(from->name);
    for (bool climbs = true; climbs; path += climbs ? 3 : 0) {
        do {
            folder--;
        } while (folder > 0 && from->name[folder - 1] != '/');
        climbs = strncmp(path, "../", 3) == 0;
    }
    path += strncmp(path, "./", 2) == 0 ? 2 : 0;
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s%.*s", (int)folder, from->name, (int)strcspn(path, "\""),
                   path);
    return viewer_file(name);
}

static void note_module(module_list *modules, const fo_source *file) {
    FO_EACH (known, modules->files) {
        if (*known == file) {
            return;
        }
    }
    modules->failed |= !FO_PUSH(modules->files, file);
}

// A module at a data: address cannot import by a relative path, so each path becomes the file's
// name in the import map.
static void add_module(fo_buffer *out, const fo_source *file, module_list *modules) {
    fo_buffer text = {0};
    const char *rest = file->text;
    for (const char *found; (found = strstr(rest, " from \"."));) {
        const char *path = strchr(found, '"') + 1;
        const fo_source *imported = resolve(file, path);
        note_module(modules, imported);
        fo_buffer_add(&text, rest, (size_t)(path - rest));
        fo_buffer_text(&text, imported->name);
        rest = strchr(path, '"');
    }
    fo_buffer_text(&text, rest);
    fo_buffer_format(out, "\"%s\": \"", file->name);
    fo_add_data_address(out, "text/javascript", text.bytes, text.size);
    fo_buffer_text(out, "\"");
    out->failed |= text.failed;
    fo_buffer_free(&text);
}

static void add_scripts(fo_buffer *out, fo_bytes frames, const fo_art *art) {
    fo_buffer_text(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"" POLICY "\">\n"
                        "<script type=\"importmap\">{\"imports\": {\n");
    module_list modules = {0};
    note_module(&modules, viewer_file(FIRST_MODULE));
    for (size_t i = 0; i < modules.files.count; i++) {
        fo_buffer_text(out, i > 0 ? ",\n" : "");
        add_module(out, modules.files.items[i], &modules);
    }
    out->failed |= modules.failed;
    FO_FREE(modules.files);
    fo_buffer_text(out, "}}</script>\n<script id=\"art\" type=\"application/json\">");
    fo_art_write_index(art, true, out);
    fo_buffer_text(out, "</script>\n<script id=\"frames\" type=\"text/plain\">");
    fo_add_base64(out, frames.data, frames.size);
    fo_buffer_text(out, "</script>\n<script type=\"module\">import \"" FIRST_MODULE "\";</script>");
}

void fo_write_export_page(fo_bytes frames, const fo_art *art, fo_buffer *out) {
    const fo_source *page = viewer_file("index.html");
    const char *rest = page->text, *script = strstr(rest, SERVED_SCRIPT);
    FO_ASSERT(script);
    for (const char *link; (link = strstr(rest, " href=\"")) && link < script;) {
        const char *path = strchr(link, '"') + 1;
        const fo_source *file = resolve(page, path);
        fo_buffer_add(out, rest, (size_t)(path - rest));
        fo_add_data_address(out, fo_ends_with(file->name, ".css") ? "text/css" : "image/svg+xml",
                            file->text, file->size);
        rest = strchr(path, '"');
    }
    fo_buffer_add(out, rest, (size_t)(script - rest));
    add_scripts(out, frames, art);
    fo_buffer_text(out, script + strlen(SERVED_SCRIPT));
}
