#include "tools/cli/plugins.h"

#include "foliot/plugin.h"
#include "proto/plugins.h"
#include "sim/base/buffer.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

static fo_host_function functions[FO_MOST_PLUGIN_FUNCTIONS];
static size_t function_count;

#define REFUSE(...) fo_fail_at(error, FO_BAD_INPUT, (fo_where){.file = path}, __VA_ARGS__)

static bool add_function(const char *path, const fo_host_function *function, fo_error *error) {
    if (!function->name || !function->call || function->version == 0) {
        return REFUSE("each of a plugin's functions needs a name, a version from 1 and a `call`");
    }
    for (size_t i = 0; i < function_count; i++) {
        if (functions[i].version == function->version &&
            strcmp(functions[i].name, function->name) == 0) {
            return REFUSE("version %" PRIu32 " of \"%.100s\" is lent twice", function->version,
                          function->name);
        }
    }
    if (function_count == FO_MOST_PLUGIN_FUNCTIONS) {
        return REFUSE("plugins may lend %d functions in all", FO_MOST_PLUGIN_FUNCTIONS);
    }
    functions[function_count++] = *function;
    return true;
}

static bool add_plugin(const char *path, const fo_plugin *plugin, fo_error *error) {
    if (!plugin) {
        return REFUSE("the plugin could not start: foliot_plugin() returned NULL");
    }
    if (plugin->version != FO_PLUGIN_VERSION) {
        return REFUSE("the plugin has version %" PRIu32 ", and this foliot loads version %d",
                      plugin->version, FO_PLUGIN_VERSION);
    }
    if (!plugin->functions || plugin->function_count == 0) {
        return REFUSE("it lends no functions");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < plugin->function_count; i++) {
        ok = add_function(path, &plugin->functions[i], error);
    }
    return ok;
}

static bool load(const char *path, fo_error *error) {
    // Given a bare name, the system would search its own folders and not this one.
    fo_buffer whole = {0};
    fo_buffer_format(&whole, "%s%s", strchr(path, '/') ? "" : "./", path);
    if (whole.failed) {
        return fo_fail_memory(error);
    }
    uv_lib_t library;
    bool is_open = uv_dlopen(whole.bytes, &library) == 0;
    fo_buffer_free(&whole);
    const fo_plugin *(*entry)(void) = NULL;
    if (is_open && uv_dlsym(&library, "foliot_plugin", (void **)&entry) == 0) {
        return add_plugin(path, entry(), error);
    }
    REFUSE("%s: %s", is_open ? "this library is not a plugin" : "cannot load the plugin",
           uv_dlerror(&library));
    uv_dlclose(&library);
    return false;
}

bool fo_load_plugins(const fo_args *args, fo_error *error) {
    const char *path;
    for (size_t i = 0; (path = fo_flag_nth(args, "plugin", i)); i++) {
        if (!load(path, error)) {
            return false;
        }
    }
    fo_lend_to_all(functions, function_count);
    return true;
}
