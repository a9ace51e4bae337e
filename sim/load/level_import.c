// A game's `levels` key: finds each project, or the text that it was already converted to.
#include "sim/load/level_convert.h"
#include "sim/load/sources.h"

static const fo_form mapping_form = {"\"levels\"",
                                     1,
                                     {"file", "solids", "entities", "player", "portals", "ignore",
                                      "on_entry", "on_exit", "tiles", "regions", "adjoin"}};

typedef struct project_file {
    fo_loader *loader;
    const char *name;
} project_file;

static bool read_level_file(void *context, const char *path, fo_source *source, fo_error *error) {
    const project_file *project = context;
    const char *name = fo_join_file_name(project->loader, project->name, path);
    return fo_fetch_file(project->loader, name, source, error);
}

static bool convert(fo_converter *converter, const char *name, fo_source source) {
    fo_loader *loader = converter->loader;
    size_t errors = loader->reader->report->error_count;
    if (fo_read_ldtk(converter->reader, source, read_level_file, &(project_file){loader, name},
                     &converter->project)) {
        fo_check_mapping(converter);
    }
    if (errors == loader->reader->report->error_count) {
        fo_convert_project(converter);
    }
    if (converter->out->failed) {
        fo_arena_give_up(loader->arena);
    }
    return errors == loader->reader->report->error_count;
}

static const fo_node *import(fo_loader *loader, const fo_node *mapping, const fo_node *player) {
    fo_arena *scratch = &loader->reader->scratch;
    if (!fo_read_form(loader->reader, mapping, &mapping_form)) {
        return NULL;
    }
    if (loader->game->dimensions != 2) {
        fo_refuse(loader->reader, mapping, "LDtk levels are flat, and this game has 3 dimensions");
        return NULL;
    }
    const char *name = fo_load_file_name(loader, fo_child(mapping, "file"));
    if (!name) {
        return NULL;
    }
    const char *converted = fo_arena_format(scratch, "%s.yaml", name);
    if (fo_has_kept_file(loader, converted)) {
        fo_refuse(loader->reader, mapping, "\"%s\" is imported twice", name);
        return NULL;
    }
    const fo_source *given = fo_given_file(loader, converted);
    if (given) {
        return fo_keep_file(loader, converted, *given);
    }
    fo_source source;
    fo_error error, unwanted;
    if (!fo_fetch_file(loader, name, &source, &error)) {
        // A game that was extracted from a save has only the converted text beside it.
        if (fo_fetch_file(loader, converted, &source, &unwanted)) {
            return fo_keep_file(loader, converted, source);
        }
        fo_refuse(loader->reader, fo_child(mapping, "file"),
                  "cannot read the level file \"%s%s\": %s", loader->folder, name, error.message);
        return NULL;
    }
    fo_reader_free(loader->level_reader);
    *loader->level_reader = fo_reader_make(scratch, loader->reader->report);
    fo_converter converter = {loader, mapping, player, loader->level_reader,
                              .out = &loader->level_reader->text};
    if (!convert(&converter, name, source)) {
        return NULL;
    }
    const char *shown = fo_arena_format(scratch, "%s%s (converted)", loader->folder, name);
    return fo_keep_file(loader, converted,
                        (fo_source){shown, converter.out->bytes, converter.out->size});
}

const fo_node *fo_load_levels(fo_loader *loader, const fo_node *root) {
    static const fo_form converted_form = {"a converted level", 0, {"zones", "player"}};
    fo_node mappings = fo_as_list(fo_child(root, "levels"));
    const fo_node *levels = NULL;
    FO_EACH_ITEM (mapping, &mappings) {
        const fo_node *converted = import(loader, mapping, fo_child(root, "player"));
        if (!fo_read_form(loader->reader, converted, &converted_form)) {
            return NULL;
        }
        levels = fo_merge_included(loader, levels, converted);
    }
    return fo_merge_levels(loader, levels, root);
}
