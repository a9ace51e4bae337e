// A function's key is its signature: "aim(target, speed)".
#include "sim/load/loader.h"

#include <string.h>

enum { MOST_ARGUMENTS = 16 };

// Takes a name and the spaces after it. NULL, with the cause reported, if it is no good.
static const char *take_name(fo_loader *loader, const fo_node *key, const char **rest) {
    size_t size = strcspn(*rest, "(), ");
    fo_node name = *key;
    name.text = fo_arena_text(loader->arena, *rest, size);
    name.count = size & FO_COUNT_BITS;
    *rest += size + strspn(*rest + size, " ");
    return fo_check_name(loader, &name, FO_IDENTIFIER) ? name.text : NULL;
}

static bool take(const char **rest, char mark) {
    if (**rest != mark) {
        return false;
    }
    *rest += 1 + strspn(*rest + 1, " ");
    return true;
}

static bool take_argument(fo_loader *loader, const fo_node *key, const char **rest,
                          fo_function *function) {
    const char *name = take_name(loader, key, rest);
    if (!name) {
        return false;
    }
    FO_EACH (earlier, function->arguments) {
        if (strcmp(*earlier, name) == 0) {
            return fo_refuse(loader->reader, key, "the argument \"%s\" is there twice", name);
        }
    }
    *FO_ADD(loader->arena, function->arguments) = name;
    return function->arguments.count <= MOST_ARGUMENTS ||
           fo_refuse(loader->reader, key, "a function has at most %d arguments", MOST_ARGUMENTS);
}

static bool load_signature(fo_loader *loader, const fo_node *key, fo_function *function) {
    const char *rest = key->text;
    function->name = take_name(loader, key, &rest);
    if (!function->name) {
        return false;
    }
    bool is_open = take(&rest, '(');
    for (bool has_more = is_open && *rest != ')'; has_more; has_more = take(&rest, ',')) {
        if (!take_argument(loader, key, &rest, function)) {
            return false;
        }
    }
    return (is_open && take(&rest, ')') && !*rest) ||
           fo_refuse(loader->reader, key,
                     "write a function's name with its arguments, as in \"%s()\" or \"%s(a, b)\"",
                     function->name, function->name);
}

static bool load_type(fo_loader *loader, const fo_node *node, fo_type *type) {
    static const char *const words[] = {
        [FO_NUMBER] = "number", [FO_VEC] = "vec", [FO_BOOL] = "bool", NULL};
    unsigned index = 0;
    bool is_good = fo_read_word(loader->reader, node, words, &index);
    *type = (fo_type)index;
    return is_good;
}

static bool load_hosted(fo_loader *loader, const fo_node *node, fo_function *function) {
    static const fo_form form = {"a host function", 2, {"host_version", "gives", "takes"}};
    if (!fo_read_form(loader->reader, node, &form)) {
        return false;
    }
    const fo_node *takes = fo_read_list(loader->reader, fo_child(node, "takes"), "types");
    size_t count = function->arguments.count;
    if (count > FO_MAX_HOST_ARGUMENTS) {
        return fo_refuse(loader->reader, node, "a host function has at most %d arguments",
                         FO_MAX_HOST_ARGUMENTS);
    }
    if (fo_count_of(takes, FO_SEQUENCE) != count) {
        return fo_refuse(loader->reader, takes ? takes : node,
                         "\"takes\" must list one type for each argument, and %s() has %zu",
                         function->name, count);
    }
    function->host_version =
        (uint32_t)fo_load_whole(loader, fo_child(node, "host_version"), 1, INT32_MAX, 1);
    bool is_good = load_type(loader, fo_child(node, "gives"), &function->gives);
    fo_type *next = function->takes;
    FO_EACH_ITEM (item, takes) {
        is_good &= load_type(loader, item, next++);
    }
    return is_good;
}

static bool load_function(fo_loader *loader, const fo_pair *pair, fo_function *function) {
    if (pair->value.shape == FO_MAP) {
        return load_signature(loader, &pair->key, function) &&
               load_hosted(loader, &pair->value, function);
    }
    function->body = fo_read_script(loader->reader, &pair->value);
    if (pair->value.shape == FO_EMPTY) {
        fo_refuse(loader->reader, &pair->key, "a function needs a script");
    }
    return load_signature(loader, &pair->key, function) && function->body.text;
}

void fo_load_functions(fo_loader *loader, const fo_node *map) {
    fo_game *game = loader->game;
    if (fo_count_of(map, FO_MAP) > FO_MAX_NAMES) {
        fo_refuse(loader->reader, map, "there are more than %d functions", FO_MAX_NAMES);
        return;
    }
    const fo_function *last = NULL;
    FO_EACH_PAIR (pair, fo_read_map(loader->reader, map, "functions")) {
        fo_function function = {.where = fo_node_where(loader->reader, &pair->key)};
        if (!load_function(loader, pair, &function)) {
            continue;
        }
        // "(" and " " come before every letter, so signatures are in the order of their names.
        if (last && strcmp(last->name, function.name) == 0) {
            fo_refuse(loader->reader, &pair->key, "\"%s\" is defined twice; it is also at %s:%u:%u",
                      last->name, last->where.file, last->where.line, last->where.column);
        } else {
            fo_function *added = FO_ADD(loader->arena, game->functions);
            *added = function;
            last = added;
        }
    }
}
