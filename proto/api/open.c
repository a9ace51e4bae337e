// The library's one use of the disk.
#include "foliot.h"

#include "sim/base/buffer.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { MOST_MIB = 256 };

static bool read_all(FILE *file, fo_buffer *text, fo_error *error) {
    char block[1 << 14];
    fo_buffer_clear(text);
    for (size_t size; !text->failed && (size = fread(block, 1, sizeof block, file)) > 0;) {
        fo_buffer_add(text, block, size);
        if (text->size > (size_t)MOST_MIB << 20) {
            return fo_fail(error, FO_IO, "it is larger than %d MiB", MOST_MIB);
        }
    }
    if (ferror(file)) {
        return fo_fail(error, FO_IO, "cannot read it: %s", strerror(errno));
    }
    return !text->failed || fo_fail_memory(error);
}

static bool read_source(void *context, const char *path, fo_source *source, fo_error *error) {
    fo_buffer *text = context;
    FILE *file = fopen(path, "rbe");
    bool ok = file ? read_all(file, text, error)
                   : fo_fail(error, FO_IO, "cannot open it: %s", strerror(errno));
    if (file) {
        (void)fclose(file);
    }
    *source = (fo_source){path, text->size ? text->bytes : "", text->size};
    return ok;
}

fo_game *fo_game_open(const char *path, fo_error *error) {
    fo_buffer own = {0}, other = {0};
    fo_source source;
    fo_game *game = NULL;
    if (read_source(&own, path, &source, error)) {
        game = fo_game_create(&(fo_game_def){&source, 1, read_source, &other}, error);
    } else if (error) {
        (void)snprintf(error->file, sizeof error->file, "%s", path);
    }
    fo_buffer_free(&own);
    fo_buffer_free(&other);
    return game;
}
