#include "sim/number/decimal.h"

#include "foliot/number.h"
#include "sim/base/list.h"

#include <math.h>
#include <string.h>

// An exponent is held here: further than any text's digits could bring back into range.
#define EXPONENT_MAX (INT64_C(1) << 48)

// Decimal text taken apart. Its value is the digits with the point after `point` of them, where
// `point` may lie outside them.
typedef struct numeral {
    bool negative;
    const char *whole, *fraction;
    int64_t whole_size, digit_count, point;
} numeral;

typedef struct reader {
    const char *at, *end;
} reader;

static bool take(reader *text, char wanted) {
    bool found = text->at < text->end && *text->at == wanted;
    text->at += found;
    return found;
}

static bool take_minus(reader *text) {
    return !take(text, '+') && take(text, '-');
}

static int64_t take_digits(reader *text) {
    const char *start = text->at;
    while (text->at < text->end && *text->at >= '0' && *text->at <= '9') {
        text->at++;
    }
    return text->at - start;
}

static bool take_exponent(reader *text, int64_t *point) {
    if (!take(text, 'e') && !take(text, 'E')) {
        return true;
    }
    bool negative = take_minus(text);
    const char *digits = text->at;
    int64_t count = take_digits(text), exponent = 0;
    for (int64_t i = 0; i < count; i++) {
        exponent = FO_MIN(exponent * 10 + (digits[i] - '0'), EXPONENT_MAX);
    }
    *point += negative ? -exponent : exponent;
    return count > 0;
}

static bool read_numeral(const char *start, size_t size, numeral *out) {
    if (size == 0) {
        return false;
    }
    reader text = {start, start + size};
    out->negative = take_minus(&text);
    out->whole = text.at;
    out->whole_size = out->point = take_digits(&text);
    take(&text, '.');
    out->fraction = text.at;
    out->digit_count = out->whole_size + take_digits(&text);
    return out->digit_count > 0 && take_exponent(&text, &out->point) && text.at == text.end;
}

static int64_t digit_at(const numeral *n, int64_t place) {
    if (place < 0 || place >= n->digit_count) {
        return 0;
    }
    return (place < n->whole_size ? n->whole[place] : n->fraction[place - n->whole_size]) - '0';
}

// The numeral's size times `scale`, rounded down exactly. A size past 2^32 is treated as 2^32.
static int64_t scale_numeral(const numeral *n, int64_t scale) {
    const int64_t too_large = INT64_C(1) << 32;
    int64_t whole = 0, carry = 0;
    for (int64_t place = 0; place < n->point && whole < too_large; place++) {
        if (place >= n->digit_count && whole == 0) {
            break;
        }
        whole = FO_MIN(whole * 10 + digit_at(n, place), too_large);
    }
    // Long multiplication from the last digit, keeping only what carries over the point.
    for (int64_t place = n->digit_count - 1; place >= n->point && (place >= 0 || carry); place--) {
        carry = (digit_at(n, place) * scale + carry) / 10;
    }
    return whole * scale + carry;
}

static fo_parsed give(bool negative, int64_t size, fo_number *number) {
    if (size > FO_NUMBER_MAX) {
        return FO_OUT_OF_RANGE;
    }
    *number = negative ? -size : size;
    return FO_PARSED;
}

fo_parsed fo_parse_number(const char *text, size_t size, fo_number *number) {
    numeral n;
    if (!read_numeral(text, size, &n)) {
        return FO_NOT_A_NUMBER;
    }
    return give(n.negative, (scale_numeral(&n, 2 * FO_ONE) + 1) / 2, number);
}

static bool strip_unit(const char *text, size_t *size, const char *unit) {
    size_t length = strlen(unit);
    bool found = *size >= length && memcmp(text + *size - length, unit, length) == 0;
    *size -= found ? length : 0;
    return found;
}

fo_parsed fo_parse_duration(const char *text, size_t size, unsigned tick_rate, fo_number *ticks) {
    bool milliseconds = strip_unit(text, &size, "ms");
    bool timed = milliseconds || strip_unit(text, &size, "s");
    numeral n;
    if (!(timed || strip_unit(text, &size, "t")) || !read_numeral(text, size, &n)) {
        return FO_NOT_A_NUMBER;
    }
    n.point -= milliseconds ? 3 : 0;
    return give(n.negative, scale_numeral(&n, timed ? tick_rate * FO_ONE : FO_ONE), ticks);
}

fo_parsed fo_number_from_double(double real, fo_number *number) {
    if (!isfinite(real)) {
        return FO_NOT_A_NUMBER;
    }
    // Scaling by a power of two and `round` are both exact.
    double size = round(fmin(fabs(real), 0x1p32) * FO_ONE);
    return give(real < 0, (int64_t)size, number);
}

static int64_t nearest_quotient(int64_t dividend, int64_t divisor) {
    return (2 * dividend / divisor + 1) / 2;
}

// Writes `value`, with zeros in front to make at least `width` digits.
static void add_digits(fo_decimal *out, uint32_t value, size_t width) {
    size_t count = 1;
    for (uint32_t rest = value / 10; rest; rest /= 10) {
        count++;
    }
    count = FO_MAX(count, width);
    for (size_t i = count; i > 0; i--, value /= 10) {
        out->text[out->size + i - 1] = (char)('0' + value % 10);
    }
    out->size += count;
}

fo_decimal fo_spell(fo_number number) {
    fo_decimal out = {.size = 0};
    if (number < 0) {
        out.text[out.size++] = '-';
    }
    fo_number size = fo_abs(fo_saturate(number)), fraction = size % FO_ONE;
    add_digits(&out, (uint32_t)(size / FO_ONE), 1);
    // Five places always read back, as they are finer than 1/65536.
    for (int64_t places = 1, scale = 10; fraction; places++, scale *= 10) {
        int64_t digits = nearest_quotient(fraction * scale, FO_ONE);
        if (nearest_quotient(digits * FO_ONE, scale) == fraction) {
            out.text[out.size++] = '.';
            add_digits(&out, (uint32_t)digits, (size_t)places);
            break;
        }
    }
    return out;
}

fo_number fo_number_near(double real) {
    fo_number number = real > 0 ? FO_NUMBER_MAX : real < 0 ? -FO_NUMBER_MAX : 0, nearest;
    return fo_number_from_double(real, &nearest) == FO_PARSED ? nearest : number;
}
