#include "tools/art/art.h"

#include "server/system/base64.h"
#include "sim/base/text.h"
#include "sim/model/describe.h"
#include "sim/state/writer.h"
#include "tools/cli/cli.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

const fo_source *fo_viewer_file(const char *name) {
    size_t count;
    const fo_source *files = fo_viewer_files(&count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(files[i].name, name) == 0) {
            return &files[i];
        }
    }
    return NULL;
}

void fo_add_data_address(fo_buffer *out, const char *type, const char *bytes, size_t size) {
    fo_buffer_format(out, "data:%s;base64,", type);
    fo_add_base64(out, bytes, size);
}

// Links are followed before the folder is checked, so that none leads out of it.
static bool read_from_folder(const char *folder, const char *name, fo_buffer *png,
                             fo_error *error) {
    fo_buffer joined = {0};
    fo_buffer_format(&joined, "%s/%s", folder, name);
    char *root = realpath(folder, NULL);
    char *path = root && !joined.failed ? realpath(joined.bytes, NULL) : NULL;
    size_t size = root && root[1] ? strlen(root) : 0;
    struct stat about;
    bool ok;
    if (!path || stat(path, &about) != 0) {
        ok = fo_fail_system(error, name, "open it");
    } else if (strncmp(path, root, size) != 0 || path[size] != '/') {
        ok = fo_fail(error, FO_BAD_INPUT, "it is outside the game's folder");
    } else if (S_ISREG(about.st_mode) && !fo_read_file(path, FO_MAX_IMAGE_BYTES, png, error)) {
        ok = false;
    } else {
        ok = (png->size && fo_starts_with(png->bytes, PNG_SIGNATURE)) ||
             fo_fail(error, FO_BAD_INPUT, "it is not a PNG file");
    }
    free(path);
    free(root);
    fo_buffer_free(&joined);
    return ok;
}

static bool read_built_in(const char *name, fo_buffer *png) {
    char path[256];
    (void)snprintf(path, sizeof path, "art/%s", name);
    const fo_source *file = fo_viewer_file(path);
    if (file) {
        fo_buffer_add(png, file->text, file->size);
    }
    return file;
}

static bool read_image(const fo_art *art, const char *name, const char *folder, fo_buffer *png,
                       fo_error *why) {
    if (art->images.count == FO_MAX_IMAGES) {
        return fo_fail(why, FO_BAD_INPUT, "it and any later ones are past the limit of %d images",
                       FO_MAX_IMAGES);
    }
    bool is_read = folder ? read_from_folder(folder, name, png, why)
                          : fo_fail(why, FO_IO, "give the game's folder with --art");
    // A file of the user's own that cannot be used is not passed over in silence.
    if (!is_read && why->code == FO_IO && png->size == 0) {
        is_read = read_built_in(name, png);
    }
    return is_read && (art->bytes + png->size <= FO_MAX_ART_BYTES ||
                       fo_fail(why, FO_BAD_INPUT, "a game's images may take %d MiB in all",
                               FO_MAX_ART_BYTES >> 20));
}

// An image that cannot be had stays in the list with no bytes, so that it is warned of once.
static bool add_image(fo_art *art, const char *name, const char *folder) {
    FO_EACH (known, art->images) {
        if (strcmp(known->name, name) == 0) {
            return true;
        }
    }
    fo_image image = {strdup(name)};
    fo_error why;
    if (read_image(art, name, folder, &image.png, &why)) {
        (void)snprintf(image.address, sizeof image.address, "images/%016" PRIx64 ".png",
                       (uint64_t)XXH3_64bits(image.png.bytes, image.png.size));
    } else {
        fo_buffer_free(&image.png);
        (void)snprintf(image.warning, sizeof image.warning,
                       "the viewer draws shapes in place of \"%.*s\": %.250s",
                       (int)fo_utf8_prefix(name, strnlen(name, 80)), name, why.message);
    }
    art->bytes += image.png.size;
    if (!image.name || image.png.failed || !FO_PUSH(art->images, image)) {
        free(image.name);
        fo_buffer_free(&image.png);
        return false;
    }
    return true;
}

// Collects the text under each key `sheet`, at any depth, as the keys of `names`.
static bool find_sheets(json_t *data, json_t *names) {
    const char *key;
    size_t index;
    json_t *value;
    bool ok = true;
    json_array_foreach (data, index, value) {
        ok = ok && find_sheets(value, names);
    }
    json_object_foreach (data, key, value) {
        bool is_sheet = strcmp(key, "sheet") == 0 && json_is_string(value);
        ok = ok && (is_sheet ? json_object_set(names, json_string_value(value), value) == 0
                             : find_sheets(value, names));
    }
    return ok;
}

// Only a `look` names images. Elsewhere `sheet` may be the name of a var.
static bool find_looks(json_t *data, json_t *names) {
    const char *key;
    json_t *value;
    bool ok = true;
    json_object_foreach (data, key, value) {
        ok = ok && (strcmp(key, "look") == 0 ? find_sheets : find_looks)(value, names);
    }
    return ok;
}

bool fo_art_check_folder(const char *folder, fo_error *error) {
    return fo_is_folder(folder) ||
           fo_fail(error, FO_BAD_INPUT, "--art takes a folder, and \"%.150s\" is not one", folder);
}

bool fo_art_gather(fo_art *art, const fo_game *game, const char *folder, fo_error *error) {
    fo_buffer text = {0};
    json_t *description =
        fo_game_describe(game, false, &text)
            ? json_loadb(text.bytes, text.size, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL)
            : NULL;
    json_t *names = json_object(), *value;
    bool ok = !text.failed && names && find_looks(description, names);
    const char *name;
    json_object_foreach (names, name, value) {
        ok = ok && (art->images.count > FO_MAX_IMAGES || add_image(art, name, folder));
    }
    json_decref(names);
    json_decref(description);
    fo_buffer_free(&text);
    return ok || fo_fail_memory(error);
}

void fo_art_free(fo_art *art) {
    FO_EACH (image, art->images) {
        free(image->name);
        fo_buffer_free(&image->png);
    }
    FO_FREE(art->images);
    FO_FREE(art->site);
    fo_buffer_free(&art->index);
}

// A "<" is escaped too, or a name could end the <script> that it stands in.
static void add_name(fo_buffer *out, const char *name) {
    fo_buffer text = {0};
    fo_writer writer = fo_json_writer(&text);
    fo_write_text(&writer, name);
    for (size_t i = 0; i < text.size; i++) {
        fo_buffer_format(out, text.bytes[i] == '<' ? "\\u%04x" : "%c", text.bytes[i]);
    }
    out->failed |= text.failed;
    fo_buffer_free(&text);
}

void fo_art_write_index(const fo_art *art, bool is_inline, fo_buffer *out) {
    const char *separator = "";
    fo_buffer_text(out, "{");
    FO_EACH (image, art->images) {
        if (image->png.size == 0) {
            continue;
        }
        fo_buffer_text(out, separator);
        add_name(out, image->name);
        fo_buffer_text(out, ": \"");
        if (is_inline) {
            fo_add_data_address(out, "image/png", image->png.bytes, image->png.size);
        } else {
            fo_buffer_text(out, image->address);
        }
        fo_buffer_text(out, "\"");
        separator = ",\n ";
    }
    fo_buffer_text(out, "}\n");
}

const fo_source *fo_art_site(fo_art *art, size_t *count) {
    fo_art_write_index(art, false, &art->index);
    fo_source index = {"art.json", art->index.bytes, art->index.size};
    bool ok = !art->index.failed && FO_PUSH(art->site, index);
    const fo_source *files = fo_viewer_files(count);
    for (size_t i = 0; ok && i < *count; i++) {
        ok = FO_PUSH(art->site, files[i]);
    }
    files = fo_wasm_files(count);
    ok = ok && (*count == 0 || FO_PUSH(art->site, files[0]));
    FO_EACH (image, art->images) {
        fo_source file = {image->address, image->png.bytes, image->png.size};
        ok = ok && (file.size == 0 || FO_PUSH(art->site, file));
    }
    *count = art->site.count;
    return ok ? art->site.items : NULL;
}
