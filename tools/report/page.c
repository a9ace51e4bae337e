#include "tools/report/page.h"

#include "tools/cli/quantity.h"
#include "tools/report/html.h"

#include <inttypes.h>
#include <string.h>

// Small parts ------------------------------------------------------------------------------------

static void write_note(fo_buffer *out, const char *text) {
    FO_HTML(out, "<p class='note'>$</p>\n", text);
}

// Two cells: a rate, and a bar as long as it.
static void write_rate(fo_buffer *out, uint64_t part, uint64_t whole) {
    FO_HTML(out, "<td class='number'>$</td><td class='bar'><i style='width:$'></i></td>",
            whole ? fo_show_rate(part, whole).text : "", fo_width_text(part, whole).text);
}

static fo_recording_line total_of(const fo_summary *summary) {
    fo_recording_line total = {0};
    FO_EACH (line, summary->recordings) {
        total.milliseconds += line->milliseconds;
        total.wins += line->wins;
        total.losses += line->losses;
        total.player_deaths += line->player_deaths;
    }
    return total;
}

// Sections ---------------------------------------------------------------------------------------

static void write_outcomes(fo_buffer *out, const fo_summary *summary) {
    fo_recording_line total = total_of(summary);
    uint64_t undecided = 0;
    FO_EACH (line, summary->recordings) {
        undecided += !line->wins && !line->losses;
    }
    const struct {
        const char *name;
        uint64_t count;
    } rows[] = {{"Won", total.wins}, {"Lost", total.losses}, {"No outcome", undecided}};
    write_note(out,
               "A recording that restarts counts each win and loss. One that has neither counts "
               "once, as no outcome.");
    fo_buffer_text(out, "<table>");
    for (size_t i = 0; i < FO_COUNT(rows); i++) {
        FO_HTML(out, "<tr><td>$</td><td class='number'>$</td>", rows[i].name,
                fo_count_text(rows[i].count).text);
        write_rate(out, rows[i].count, total.wins + total.losses + undecided);
        fo_buffer_text(out, "</tr>\n");
    }
    fo_buffer_text(out, "</table>");
}

static void write_times_row(fo_buffer *out, const char *started, const fo_sample *times) {
    static const unsigned percents[] = {0, 10, 50, 90, 100};
    FO_HTML(out, "<td class='number'>$</td><td class='number'>$</td>", started,
            fo_count_text(times->count).text);
    for (size_t i = 0; i < FO_COUNT(percents); i++) {
        FO_HTML(out, "<td class='number'>$</td>",
                times->count ? fo_time_text(fo_percentile(times, percents[i])).text : "");
    }
    fo_buffer_text(out, "</tr>\n");
}

static void write_times(fo_buffer *out, const fo_summary *summary) {
    if (!summary->win_times.count && !summary->waves.rows.count) {
        write_note(out, "No recording holds a win from its start, and none has a wave.");
        return;
    }
    write_note(out, "A win is timed from the start or the last restart, and a wave from when it "
                    "appears. One that began before its recording did is left out.");
    if (summary->win_times.count) {
        fo_draw_histogram(out, &summary->win_times);
    }
    fo_buffer_text(out, "<table><tr><th></th><th class='number'>Started</th>"
                        "<th class='number'>Cleared</th><th class='number'>Fastest</th>"
                        "<th class='number'>10% by</th><th class='number'>Median</th>"
                        "<th class='number'>90% by</th><th class='number'>Slowest</th></tr>\n");
    if (summary->win_times.count) {
        fo_buffer_text(out, "<tr><td>The whole game</td>");
        write_times_row(out, "", &summary->win_times);
    }
    FO_EACH (wave, summary->waves.rows) {
        FO_HTML(out, "<tr><td>$, wave $</td>", wave->key.names[0],
                fo_count_text((uint64_t)wave->key.number).text);
        write_times_row(out, fo_count_text(wave->count).text, &wave->sample);
    }
    fo_buffer_text(out, "</table>");
}

static void write_death_table(fo_buffer *out, const char *title, const fo_pivot *deaths) {
    uint64_t total = 0;
    FO_EACH (row, deaths->rows) {
        total += row->count;
    }
    FO_HTML(out, "<div><h4>$</h4>", title);
    if (!total) {
        fo_buffer_text(out, "<p class='note'>None died.</p></div>");
        return;
    }
    fo_buffer_text(out, "<table><tr><th>Kind</th><th>Killed by</th><th class='number'>Deaths</th>"
                        "<th></th><th></th></tr>\n");
    FO_EACH (row, deaths->rows) {
        const char *const *names = row->key.names;
        FO_HTML(out, "<tr><td>$</td><td>$$$</td><td class='number'>$</td>", names[0], names[1],
                *names[2] ? ", with " : "", names[2], fo_count_text(row->count).text);
        write_rate(out, row->count, total);
        fo_buffer_text(out, "</tr>\n");
    }
    fo_buffer_text(out, "</table></div>");
}

static void write_deaths(fo_buffer *out, const fo_summary *summary) {
    write_note(out,
               "The cause is the kind that dealt the last blow. A shot's blow is its owner's.");
    fo_buffer_text(out, "<div class='columns'>");
    if (summary->has_players) {
        write_death_table(out, "Players", &summary->deaths[true]);
    }
    write_death_table(out, summary->has_players ? "Others" : "Entities", &summary->deaths[false]);
    fo_buffer_text(out, "</div>");
}

static void write_maps(fo_buffer *out, const fo_summary *summary) {
    write_note(out,
               summary->maps.count
                   ? "Brighter is more. The grey boxes are solids, as the first recording has them."
                   : "No player had an entity, and nothing died.");
    FO_EACH (map, summary->maps) {
        fo_draw_heat_map(out, map, summary->has_players);
    }
}

static bool is_same_machine(const fo_pivot_row *a, const fo_pivot_row *b) {
    return strcmp(a->key.names[0], b->key.names[0]) == 0 &&
           strcmp(a->key.names[1], b->key.names[1]) == 0;
}

// Machines that were only ever in one state say little, so they are folded away below the rest.
static void write_machines(fo_buffer *out, const fo_pivot *states, bool with_one_state) {
    const fo_pivot_row *rows = states->rows.items;
    fo_buffer_text(out, "<div class='cards'>");
    for (size_t first = 0, end = 0; first < states->rows.count; first = end) {
        uint64_t total = 0;
        for (; end < states->rows.count && is_same_machine(&rows[first], &rows[end]); end++) {
            total += rows[end].count;
        }
        if ((end - first == 1) != with_one_state) {
            continue;
        }
        FO_HTML(out, "<table><caption>$ <span>$</span></caption>\n", rows[first].key.names[0],
                rows[first].key.names[1]);
        for (size_t i = first; i < end; i++) {
            FO_HTML(out, "<tr><td>$</td><td class='number'>$</td>", rows[i].key.names[2],
                    fo_time_text((int64_t)rows[i].count).text);
            write_rate(out, rows[i].count, total);
            fo_buffer_text(out, "</tr>\n");
        }
        fo_buffer_text(out, "</table>");
    }
    fo_buffer_text(out, "</div>");
}

static void write_states(fo_buffer *out, const fo_summary *summary) {
    write_note(out, "For each kind and machine, the time of all its entities together.");
    write_machines(out, &summary->states, false);
    fo_buffer_text(out, "<details><summary>Machines that stayed in one state</summary>");
    write_machines(out, &summary->states, true);
    fo_buffer_text(out, "</details>");
}

// Returns how many there were.
static size_t write_goals(fo_buffer *out, const fo_coverage *coverage, bool beyond) {
    size_t count = 0;
    fo_buffer text = {0};
    fo_buffer_text(out, "<table>");
    FO_EACH (goal, coverage->goals) {
        if (!goal->count && goal->is_beyond == beyond) {
            fo_buffer_clear(&text);
            fo_describe_missed_goal(&text, goal);
            out->failed |= text.failed;
            FO_HTML(out, "<tr><td class='place'>$:", goal->where.file);
            fo_buffer_format(out, "%" PRIu32, goal->where.line);
            FO_HTML(out, "</td><td>$</td></tr>\n", text.failed ? "" : text.bytes);
            count++;
        }
    }
    fo_buffer_text(out, "</table>");
    fo_buffer_free(&text);
    return count;
}

static void write_unreached(fo_buffer *out, const fo_summary *summary) {
    const fo_coverage *coverage = &summary->coverage;
    size_t missed = 0;
    fo_buffer_text(out, "<p class='note'>The recordings reached ");
    for (size_t i = 0; i < FO_GOAL_TYPES; i++) {
        FO_HTML(out, "$ of $ $$", fo_count_text(coverage->reached[i]).text,
                fo_count_text(coverage->total[i]).text, fo_goal_plurals[i],
                i + 1 < FO_GOAL_TYPES ? ", " : ".");
        missed += coverage->total[i] - coverage->reached[i];
    }
    fo_buffer_text(out, "</p>");
    missed -= write_goals(out, coverage, false);
    if (missed) {
        FO_HTML(out, "<details><summary>$ more behind those</summary>", fo_count_text(missed).text);
        write_goals(out, coverage, true);
        fo_buffer_text(out, "</details>");
    }
}

static void write_recordings(fo_buffer *out, const fo_summary *summary) {
    fo_buffer_text(
        out, "<div class='long' tabindex='0'><table><tr><th>File</th><th class='number'>Length</th>"
             "<th class='number'>Won</th><th class='number'>Lost</th>"
             "<th class='number'>Player deaths</th></tr>\n");
    FO_EACH (line, summary->recordings) {
        FO_HTML(out,
                "<tr><td class='place'>$</td><td class='number'>$</td><td class='number'>$</td>"
                "<td class='number'>$</td><td class='number'>$</td></tr>\n",
                line->path, fo_time_text(line->milliseconds).text, fo_count_text(line->wins).text,
                fo_count_text(line->losses).text, fo_count_text(line->player_deaths).text);
    }
    fo_buffer_text(out, "</table></div>");
}

// The whole --------------------------------------------------------------------------------------

static const struct {
    const char *id, *title;
    void (*write)(fo_buffer *out, const fo_summary *summary);
} sections[] = {
    {"outcomes", "Outcomes", write_outcomes},       {"times", "Times to clear", write_times},
    {"deaths", "Deaths by cause", write_deaths},    {"maps", "Heat maps", write_maps},
    {"states", "Time in each state", write_states}, {"unreached", "Never reached", write_unreached},
    {"recordings", "Recordings", write_recordings},
};

static void write_game(fo_buffer *out, const fo_summary *summary, size_t number) {
    size_t count = summary->recordings.count;
    FO_HTML(out,
            "<article id='game-$'><h2>$</h2><p class='lead'>$ recording$, with $ of play.</p><nav>",
            fo_count_text(number).text, summary->game, fo_count_text(count).text, fo_plural(count),
            fo_time_text(total_of(summary).milliseconds).text);
    for (size_t i = 0; i < FO_COUNT(sections); i++) {
        FO_HTML(out, "<a href='#$-$'>$</a> ", sections[i].id, fo_count_text(number).text,
                sections[i].title);
    }
    fo_buffer_text(out, "</nav>\n");
    for (size_t i = 0; i < FO_COUNT(sections); i++) {
        FO_HTML(out, "<section id='$-$'><h3>$</h3>\n", sections[i].id, fo_count_text(number).text,
                sections[i].title);
        sections[i].write(out, summary);
        fo_buffer_text(out, "</section>\n");
    }
    fo_buffer_text(out, "</article>\n");
}

// These come first, since they say what the figures below leave out.
static void write_problems(fo_buffer *out, const fo_summary *summaries, size_t count) {
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        FO_EACH (line, summaries[i].recordings) {
            if (line->problem && !has_any) {
                fo_buffer_text(out, "<section id='problems'><h3>Recordings with a problem</h3>");
                write_note(out, "Each is counted as far as it could be played.");
                fo_buffer_text(out, "<div class='long' tabindex='0'><table>");
                has_any = true;
            }
            if (line->problem) {
                FO_HTML(out, "<tr><td class='place'>$</td><td>$</td></tr>\n", line->path,
                        line->problem);
            }
        }
    }
    fo_buffer_text(out, has_any ? "</table></div></section>\n" : "");
}

static void write_head(fo_buffer *out, const char *title) {
    fo_buffer_text(out, FO_REPORT_START
                   "\n<html lang='en'><meta charset='utf-8'>\n"
                   "<meta http-equiv='Content-Security-Policy' "
                   "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                   "<meta name='viewport' content='width=device-width, initial-scale=1'>\n");
    FO_HTML(out, "<title>$: foliot report</title>\n<style>\n", title);
    size_t count;
    const fo_source *style = fo_report_style(&count);
    fo_buffer_add(out, style->text, style->size);
    fo_buffer_text(out, "</style>\n<h1>foliot report</h1>\n");
}

void fo_write_report(fo_buffer *out, const fo_summary *summaries, size_t count) {
    const fo_summary *end = summaries + count, *named = summaries;
    size_t games = 0;
    for (const fo_summary *summary = summaries; summary < end; summary++) {
        named = summary->game && games++ == 0 ? summary : named;
    }
    write_head(out, games == 1 ? named->game : "Several games");
    if (games > 1) {
        fo_buffer_text(out, "<nav>");
        for (size_t i = 0; i < count; i++) {
            if (summaries[i].game) {
                FO_HTML(out, "<a href='#game-$'>$</a> ", fo_count_text(i + 1).text,
                        summaries[i].game);
            }
        }
        fo_buffer_text(out, "</nav>\n");
    }
    write_problems(out, summaries, count);
    for (size_t i = 0; i < count; i++) {
        if (summaries[i].game) {
            write_game(out, &summaries[i], i + 1);
        }
    }
}
