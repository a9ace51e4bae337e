#include "proto/json.h"
#include "tools/cli/command.h"
#include "tools/cli/output.h"

int main(int count, char **words) {
    fo_watch_json_memory();
    fo_start_output();
    int status = fo_dispatch(fo_commands, (size_t)count - 1, (const char *const *)words + 1);
    return fo_finish_output(status);
}
