#include "tools/cli/quantity.h"

#include "sim/base/list.h"
#include "sim/number/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define SECOND INT64_C(1000000000)

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool read_digits(const char **text, uint64_t *whole) {
    const char *start = *text;
    for (*whole = 0; is_digit(**text); (*text)++) {
        if (__builtin_mul_overflow(*whole, 10U, whole) ||
            __builtin_add_overflow(*whole, (unsigned)(**text - '0'), whole)) {
            return false;
        }
    }
    return *text > start;
}

bool fo_parse_whole(const char *text, uint64_t *whole) {
    return read_digits(&text, whole) && !*text;
}

bool fo_parse_bytes(const char *text, uint64_t *bytes) {
    static const char *const units[][3] = {
        {"", "b", "b"}, {"k", "kb", "kib"}, {"m", "mb", "mib"}, {"g", "gb", "gib"}};
    if (!read_digits(&text, bytes)) {
        return false;
    }
    for (unsigned power = 0; power < FO_COUNT(units); power++) {
        for (size_t i = 0; i < FO_COUNT(units[0]); i++) {
            if (strcasecmp(text, units[power][i]) == 0) {
                return !__builtin_mul_overflow(*bytes, UINT64_C(1) << (10 * power), bytes);
            }
        }
    }
    return false;
}

// Reads one "30.5s", whose unit must be shorter than `*longest`, and adds it to `total`.
static bool read_term(const char **text, int64_t *longest, int64_t *total) {
    static const struct {
        const char *name;
        int64_t size;
    } units[] = {{"ms", SECOND / 1000}, {"s", SECOND}, {"m", 60 * SECOND}, {"h", 3600 * SECOND}};
    uint64_t whole;
    bool is_bare_fraction = (*text)[0] == '.' && is_digit((*text)[1]);
    if (!read_digits(text, &whole) && !is_bare_fraction) {
        return false;
    }
    const char *fraction = **text == '.' ? *text + 1 : *text;
    const char *unit = fraction + strspn(fraction, "0123456789");
    for (size_t i = 0; i < FO_COUNT(units); i++) {
        size_t length = strlen(units[i].name);
        if (strncmp(unit, units[i].name, length) != 0) {
            continue;
        }
        int64_t part = 0, sum;
        for (int64_t place = units[i].size / 10; fraction < unit; place /= 10) {
            part += (*fraction++ - '0') * place;
        }
        bool in_order = units[i].size < *longest;
        *longest = units[i].size;
        *text = unit + length;
        return in_order && !__builtin_mul_overflow(whole, units[i].size, &sum) &&
               !__builtin_add_overflow(sum, part, &sum) &&
               !__builtin_add_overflow(sum, *total, total);
    }
    return false;
}

bool fo_parse_time(const char *text, fo_time *time) {
    *time = (fo_time){0};
    size_t size = strspn(text, "0123456789.eE");
    fo_number ticks;
    if ((!text[size] || strcmp(text + size, "t") == 0) &&
        fo_parse_number(text, size, &ticks) == FO_PARSED) {
        time->ticks = ticks / FO_ONE;
        return ticks % FO_ONE == 0;
    }
    int64_t longest = INT64_MAX;
    do {
        if (!read_term(&text, &longest, &time->nanoseconds)) {
            return false;
        }
    } while (*text);
    return true;
}

int64_t fo_time_ticks(fo_time time, unsigned tick_rate) {
    int64_t ticks = time.ticks + time.nanoseconds / SECOND * tick_rate +
                    (time.nanoseconds % SECOND * tick_rate + SECOND - 1) / SECOND;
    return FO_MIN(ticks, FO_TICK_MAX);
}

fo_label fo_time_label(int64_t tick, unsigned tick_rate) {
    int64_t seconds = tick / tick_rate;
    // Rounded down, because reading rounds up. No tick is shorter than a millisecond.
    int thousandths = (int)(tick % tick_rate * 1000 / tick_rate);
    char hours[24] = "", minutes[8] = "", fraction[16] = "";
    if (seconds >= 3600) {
        (void)snprintf(hours, sizeof hours, "%" PRId64 "h", seconds / 3600);
    }
    if (seconds >= 60) {
        (void)snprintf(minutes, sizeof minutes, "%dm", (int)(seconds / 60 % 60));
    }
    if (thousandths) {
        int end = snprintf(fraction, sizeof fraction, ".%03d", thousandths);
        while (end > 1 && fraction[--end] == '0') {
            fraction[end] = '\0';
        }
    }
    fo_label label;
    (void)snprintf(label.text, sizeof label.text, "%s%s%d%.4ss", hours, minutes,
                   (int)(seconds % 60), fraction);
    return label;
}

fo_label fo_bytes_label(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < FO_COUNT(units); unit++) {
        size /= 1024;
    }
    fo_label label;
    (void)snprintf(label.text, sizeof label.text, "%.*f %s", unit > 0, size, units[unit]);
    return label;
}
