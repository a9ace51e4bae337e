// A plugin is a shared library that lends host functions to the `foliot` command, which loads it
// when it is given `--plugin FILE`. The plugin defines one function:
//
//     const fo_plugin *foliot_plugin(void) {
//         static const fo_host_function functions[] = {{"rose", 1, rose}};
//         static const fo_plugin plugin = {FO_PLUGIN_VERSION, functions, 1};
//         return &plugin;
//     }
#pragma once

#include "foliot/host.h"

#include <stddef.h>

FO_BEGIN_API

#define FO_PLUGIN_VERSION 1

typedef struct fo_plugin {
    uint32_t version; // FO_PLUGIN_VERSION.
    const fo_host_function *functions;
    size_t function_count;
    void *reserved[8]; // Room for later releases. Leave it zero.
} fo_plugin;

// It is called once, before any game is loaded or any thread is started. All that it returns must
// last until the process ends. NULL says that the plugin could not start, and the command fails.
const fo_plugin *foliot_plugin(void);

FO_END_API
