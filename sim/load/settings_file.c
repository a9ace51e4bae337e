// Setting constants from outside a game, as `--set` does.
#include "sim/load/sources.h"
#include "sim/state/writer.h"

#include <string.h>

fo_source fo_make_settings_file(fo_loader *loader, const char *own) {
    fo_arena *arena = &loader->reader->scratch;
    fo_buffer *text = &loader->reader->text;
    fo_buffer_clear(text);
    fo_buffer_text(text, "include: ");
    fo_writer json = fo_json_writer(text);
    fo_write_text(&json, own);
    fo_buffer_text(text, "\nset:\n");
    const fo_constant_value *constants = loader->def->constants;
    for (size_t i = 0, count = loader->def->constant_count; i < count; i++) {
        bool is_replaced = false;
        for (size_t later = i + 1; later < count && count <= FO_MAX_SET_CONSTANTS; later++) {
            is_replaced |= strcmp(constants[later].name, constants[i].name) == 0;
        }
        const char *line =
            fo_arena_format(arena, "  %s: %s", constants[i].name, constants[i].value);
        if (count > FO_MAX_SET_CONSTANTS || strpbrk(line, "\n\r") || !constants[i].value[0]) {
            fo_report_error(loader->reader->report, (fo_where){0},
                            "at most %d constants can be set, each to a value on one line",
                            FO_MAX_SET_CONSTANTS);
        } else if (!is_replaced) {
            fo_buffer_format(text, "%s\n", line);
        }
    }
    if (text->failed) {
        fo_arena_give_up(arena);
    }
    const char *dot = strrchr(own, '.');
    const char *name = fo_arena_format(arena, "%s%.*s" FO_SETTINGS_ENDING ".yaml", loader->folder,
                                       (int)(dot ? (size_t)(dot - own) : strlen(own)), own);
    return (fo_source){name, fo_arena_text(arena, text->bytes, text->size), text->size};
}
