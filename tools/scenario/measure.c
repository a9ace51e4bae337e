#include "tools/scenario/measure.h"

#include "sim/number/decimal.h"
#include "tools/cli/values.h"
#include "tools/scenario/measure_table.h"
#include "tools/scenario/scenario.h"
#include "tools/table/statistics.h"

#include <inttypes.h>
#include <string.h>

// Reading ----------------------------------------------------------------------------------------

static bool is_swept(const fo_scenario *scenario, const char *name) {
    FO_EACH (constant, scenario->sweep) {
        if (constant->is_swept && strcmp(constant->key->text, name) == 0) {
            return true;
        }
    }
    return false;
}

// An inner scope's measure takes the place of an outer one of the same name.
static void read_measure(fo_scenario *scenario, const fo_pair *pair) {
    fo_named_measure read = {pair->key.text,
                             .expression = fo_read_expression(scenario, &pair->value)};
    if (!read.expression) {
        return;
    }
    read.type = fo_expression_type(read.expression);
    if (read.type != FO_NUMBER && read.type != FO_BOOL && read.type != FO_NAME) {
        fo_refuse(scenario->reader, &pair->value,
                  "a measure is a number, a condition or a name, but this is %s; measure a part of "
                  "it, such as %s",
                  fo_type_phrase(read.type), read.type == FO_VEC ? ".x" : ".kind");
    }
    if (fo_is_fixed_column(read.name) || is_swept(scenario, read.name)) {
        fo_refuse(scenario->reader, &pair->key,
                  "\"%.60s\" is already a column of --measures; choose another name", read.name);
    }
    for (size_t i = 0; i < scenario->measures.count; i++) {
        if (strcmp(scenario->measures.items[i].name, read.name) == 0) {
            scenario->measures.items[i] = read;
            return;
        }
    }
    if (scenario->measures.count == FO_MAX_MEASURES) {
        fo_refuse(scenario->reader, &pair->key, "a scenario has at most %d measures",
                  FO_MAX_MEASURES);
        return;
    }
    *FO_ADD(scenario->arena, scenario->measures) = read;
}

void fo_read_measures(fo_scenario *scenario) {
    for (size_t i = 0; i < scenario->scope_count; i++) {
        const fo_node *map = fo_read_map(scenario->reader, fo_child(scenario->scopes[i], "measure"),
                                         "names, each with an expression");
        const fo_pair **pairs = fo_pairs_as_written(scenario->arena, map);
        for (size_t j = 0; j < fo_count_of(map, FO_MAP); j++) {
            read_measure(scenario, pairs[j]);
        }
    }
}

bool fo_take_measures(const fo_scenario *scenario, fo_world *world, fo_cell *values,
                      fo_error *error) {
    FO_EACH (measure, scenario->measures) {
        fo_value value;
        if (!fo_evaluate(measure->expression, world, &value, NULL, error)) {
            return false;
        }
        *values++ = value.cell;
    }
    return true;
}

// Summing up -------------------------------------------------------------------------------------

// The values that one measure took, in order. False if there are none, or memory runs out.
static bool sort_values(const fo_scenario *scenario, const fo_named_measure *measure,
                        fo_sample *sample, fo_buffer *out) {
    const fo_measurements *all = &scenario->measurements;
    size_t column = (size_t)(measure - scenario->measures.items);
    sample->count = 0;
    for (size_t run = 0; run < all->runs.count; run++) {
        if (all->runs.items[run].is_measured) {
            out->failed |=
                !FO_PUSH(*sample, all->values.items[run * scenario->measures.count + column]);
        }
    }
    fo_sort_sample(sample);
    return sample->count && !out->failed;
}

// How many of a sorted sample, from `first` on, are equal to that one.
static size_t count_equal(const fo_sample *sample, size_t first) {
    size_t end = first;
    while (end < sample->count && sample->items[end] == sample->items[first]) {
        end++;
    }
    return end - first;
}

static size_t count_true(const fo_sample *sample) {
    return sample->count - (sample->items[0] ? 0 : count_equal(sample, 0));
}

static const char *spell_name(const fo_scenario *scenario, fo_cell name) {
    return name ? fo_game_spell(scenario->game, name) : "none";
}

static const struct {
    const char *name;
    unsigned percent;
} percentiles[] = {{"min", 0},  {"p10", 10}, {"p25", 25}, {"median", 50},
                   {"p75", 75}, {"p90", 90}, {"max", 100}};

static void describe_rate(fo_buffer *out, uint64_t part, uint64_t whole) {
    fo_buffer_format(out, "%s (%" PRIu64 " of %" PRIu64 ")", fo_show_rate(part, whole).text, part,
                     whole);
}

static void describe_sample(fo_buffer *out, const fo_scenario *scenario, fo_type type,
                            const fo_sample *sample) {
    if (sample->count == 1) {
        fo_value value = {.type = type, .cell = sample->items[0]};
        fo_buffer_text(out, fo_show_value(scenario->game, value).text);
    } else if (type == FO_BOOL) {
        describe_rate(out, count_true(sample), sample->count);
    } else if (type == FO_NAME) {
        for (size_t i = 0; i < sample->count; i += count_equal(sample, i)) {
            fo_buffer_format(out, "%s%s ", i ? ", " : "", spell_name(scenario, sample->items[i]));
            describe_rate(out, count_equal(sample, i), sample->count);
        }
    } else {
        for (size_t i = 0; i < FO_COUNT(percentiles); i++) {
            fo_buffer_format(out, "%s %s, ", percentiles[i].name,
                             fo_spell_briefly(fo_percentile(sample, percentiles[i].percent)).text);
        }
        fo_buffer_format(out, "mean %s", fo_spell_briefly(fo_mean(sample)).text);
    }
}

void fo_describe_measures(fo_buffer *out, const fo_scenario *scenario) {
    FO_EACH (expectation, scenario->expectations) {
        if (expectation->share && scenario->measurements.runs.count == scenario->seed_count) {
            fo_buffer_text(out, "      ");
            fo_quote_expectation(out, expectation);
            fo_buffer_text(out, " passed for ");
            describe_rate(out, expectation->seeds_passed, scenario->seed_count);
            fo_buffer_text(out, "\n");
        }
    }
    fo_sample sample = {0};
    FO_EACH (measure, scenario->measures) {
        if (sort_values(scenario, measure, &sample, out)) {
            fo_buffer_format(out, "      %s: ", measure->name);
            describe_sample(out, scenario, measure->type, &sample);
            fo_buffer_text(out, "\n");
        }
    }
    if (sample.count && sample.count < scenario->measurements.runs.count) {
        fo_buffer_format(out, "      The other %zu stopped, and so were not measured.\n",
                         scenario->measurements.runs.count - sample.count);
    }
    FO_FREE(sample);
}

static void write_sample(fo_writer *writer, const fo_scenario *scenario, fo_type type,
                         const fo_sample *sample) {
    fo_write_unsigned(fo_key(writer, "runs"), sample->count);
    if (type == FO_BOOL) {
        fo_write_unsigned(fo_key(writer, "true"), count_true(sample));
        fo_write_real(fo_key(writer, "rate"), (double)count_true(sample) / (double)sample->count);
    } else if (type == FO_NAME) {
        fo_write_map(fo_key(writer, "counts"));
        for (size_t i = 0; i < sample->count; i += count_equal(sample, i)) {
            fo_write_unsigned(fo_key(writer, spell_name(scenario, sample->items[i])),
                              count_equal(sample, i));
        }
        fo_write_end(writer);
    } else {
        for (size_t i = 0; i < FO_COUNT(percentiles); i++) {
            fo_write_number(fo_key(writer, percentiles[i].name),
                            fo_percentile(sample, percentiles[i].percent));
        }
        fo_write_number(fo_key(writer, "mean"), fo_mean(sample));
    }
}

static void write_shares(fo_writer *writer, const fo_scenario *scenario) {
    size_t runs = scenario->measurements.runs.count;
    fo_buffer claim = {0};
    fo_write_list(fo_key(writer, "shares"));
    FO_EACH (expectation, scenario->expectations) {
        if (expectation->share && runs == scenario->seed_count) {
            fo_buffer_clear(&claim);
            fo_quote_expectation(&claim, expectation);
            writer->out->failed |= claim.failed;
            fo_write_map(writer);
            fo_write_text(fo_key(writer, "expect"), claim.bytes);
            fo_write_unsigned(fo_key(writer, "passed"), expectation->seeds_passed);
            fo_write_real(fo_key(writer, "rate"), (double)expectation->seeds_passed / (double)runs);
            fo_write_end(writer);
        }
    }
    fo_write_end(writer);
    fo_buffer_free(&claim);
}

void fo_write_measures(fo_writer *writer, const fo_scenario *scenario) {
    fo_write_unsigned(fo_key(writer, "runs"), scenario->measurements.runs.count);
    write_shares(writer, scenario);
    fo_sample sample = {0};
    fo_write_map(fo_key(writer, "measures"));
    FO_EACH (measure, scenario->measures) {
        if (sort_values(scenario, measure, &sample, writer->out)) {
            fo_write_map(fo_key(writer, measure->name));
            write_sample(writer, scenario, measure->type, &sample);
            fo_write_end(writer);
        }
    }
    fo_write_end(writer);
    FO_FREE(sample);
}
