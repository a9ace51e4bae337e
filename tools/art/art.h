// The images that a game names: each `sheet` in a `look`. They are read once, from the game's own
// folder and nowhere else, so no request ever names a file on disk. One that is not there may be
// among the built-in games' images, in tools/viewer/art.
#pragma once

#include "sim/base/buffer.h"
#include "sim/base/list.h"
#include "sim/game.h"

enum { FO_MAX_IMAGES = 1024, FO_MAX_IMAGE_BYTES = 16 << 20, FO_MAX_ART_BYTES = 128 << 20 };

// The row of `serve`, `view` and `export`. A save or a recording holds no images.
#define FO_ART_FLAG \
    { "art", FO_FLAG_TEXT, "FOLDER", "The folder to take the game's images from." }

typedef struct fo_image {
    char *name; // As the game spells it.
    fo_buffer png;
    char address[32];  // Where a server offers it, from the page's folder. It changes with `png`.
    char warning[384]; // For people, if it could not be had. `png` is then empty.
} fo_image;

// Zeroed, it is empty and ready.
typedef struct fo_art {
    FO_LIST(fo_image) images;
    size_t bytes;
    FO_LIST(fo_source) site;
    fo_buffer index;
} fo_art;

bool fo_art_check_folder(const char *folder, fo_error *error); // For the value of --art.
// Adds the images that `game` names. If `folder` is NULL, only the built-in ones can be had. False
// if memory runs out.
bool fo_art_gather(fo_art *art, const fo_game *game, const char *folder, fo_error *error);
void fo_art_free(fo_art *art);

// Writes a JSON map of names to addresses, which may stand inside a <script>. An exported page has
// no server, so with `is_inline` each address holds the image itself.
void fo_art_write_index(const fo_art *art, bool is_inline, fo_buffer *out);

// The files to serve: the viewer's, the images, and their index as art.json. They last as long as
// `art`. NULL if memory runs out.
const fo_source *fo_art_site(fo_art *art, size_t *count);

const fo_source *fo_viewer_file(const char *name); // NULL if there is none.
// Appends a data: address that holds these bytes.
void fo_add_data_address(fo_buffer *out, const char *type, const char *bytes, size_t size);
