// All that a command usually needs.
#pragma once

#include "tools/cli/command.h"
#include "tools/cli/files.h"
#include "tools/cli/folders.h"
#include "tools/cli/games.h"
#include "tools/cli/output.h"
#include "tools/cli/progress.h"

// The files of tools/viewer/, by their paths within it, in name order.
const fo_source *fo_viewer_files(size_t *count);
const fo_source *fo_wasm_files(size_t *count); // predict.wasm, if the build could make it.
