// The report's page. It is plain HTML and SVG with no script, and refers to no other file, so it
// can be attached to a ticket or sent by mail.
#pragma once

#include "tools/report/summary.h"

// How every such page begins, so that a new one may replace an old one.
#define FO_REPORT_START "<!doctype html><!--report-->"

// Each summary is sorted. One with no game lists the files that could not be played.
void fo_write_report(fo_buffer *out, const fo_summary *summaries, size_t count);

// drawing.c: a figure for each layer of the map that has anything in it.
void fo_draw_heat_map(fo_buffer *out, const fo_heat_map *map, bool has_players);
void fo_draw_histogram(fo_buffer *out, const fo_sample *milliseconds); // Sorted, and not empty.

// The files of tools/report/style/.
const fo_source *fo_report_style(size_t *count);
