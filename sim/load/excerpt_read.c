// The client's half of an excerpt: loading it as a game.
#include "sim/data/parsed.h"
#include "sim/load/excerpt.h"

const fo_node *fo_read_excerpt(fo_loader *loader, fo_source source) {
    static const fo_form form = {"an excerpt",
                                 1,
                                 {"name", "format", "tick_rate", "dimensions", "limits", "world",
                                  "inputs", "animations", "zones", "player", "kinds", "constants",
                                  "functions", "tables", "shared", "machines", "names", "signals"}};
    if (source.size > FO_MAX_EXCERPT_SIZE) {
        fo_report_error(loader->reader->report, (fo_where){source.name},
                        "its level and the player's scripts come to more than %d MiB",
                        FO_MAX_EXCERPT_SIZE >> 20);
        return NULL;
    }
    const fo_node *root = fo_read_parsed(loader->reader, source);
    return fo_read_form(loader->reader, root, &form) &&
                   fo_read_text(loader->reader, fo_child(root, "name"))
               ? root
               : NULL;
}

// What is not text is reported, and gives the meaning of no name.
static fo_meaning *declare(fo_loader *loader, const fo_node *name) {
    const char *text = fo_read_text(loader->reader, name);
    return fo_meaning_to_edit(loader->game, text ? fo_intern(loader->game, text) : 0);
}

void fo_load_excerpt_names(fo_loader *loader, const fo_node *root) {
    FO_EACH_ITEM (name, fo_child(root, "names")) {
        declare(loader, name)->is_label = true;
    }
    FO_EACH_ITEM (name, fo_child(root, "signals")) {
        declare(loader, name)->is_sent = true;
    }
}
