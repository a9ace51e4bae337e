#include "tools/cli/progress.h"

#include "server/system/clock.h"
#include "tools/cli/output.h"

enum { FIRST_DRAW_MS = 400, REDRAW_MS = 100, BAR_WIDTH = 30 };

uint64_t fo_milliseconds(void) {
    return fo_clock_now() / FO_MILLISECOND;
}

void fo_progress_update(fo_progress *bar, uint64_t done) {
    if (!bar->next_draw) {
        bar->next_draw = fo_is_terminal(stderr) ? fo_milliseconds() + FIRST_DRAW_MS : UINT64_MAX;
    }
    if (bar->next_draw == UINT64_MAX || fo_milliseconds() < bar->next_draw) {
        return;
    }
    double share = done < bar->total ? (double)done / (double)bar->total : 1;
    (void)fprintf(stderr, "\r\033[K%s ", bar->label);
    for (int cell = 0; cell < BAR_WIDTH; cell++) {
        (void)fputs(cell < (int)(share * BAR_WIDTH) ? "█" : "░", stderr);
    }
    (void)fprintf(stderr, " %3d%%", (int)(share * 100));
    (void)fflush(stderr);
    bar->is_drawn = true;
    bar->next_draw = fo_milliseconds() + REDRAW_MS;
}

void fo_progress_clear(fo_progress *bar) {
    if (bar->is_drawn) {
        (void)fputs("\r\033[K", stderr);
        (void)fflush(stderr);
        bar->is_drawn = false;
    }
}
