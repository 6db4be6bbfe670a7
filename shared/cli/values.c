#include "cli/values.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

typedef struct unit_scale {
    const char *name;
    double scale;
} unit_scale;

static const char *skip_spaces(const char *text) {
    return text + strspn(text, " \t\r\n");
}

static bool same_letter(char typed, char wanted) {
    return tolower((unsigned char)typed) == tolower((unsigned char)wanted) ||
           (wanted == '-' && (typed == '_' || typed == ' '));
}

bool value_is(const char *text, const char *word) {
    for (text = skip_spaces(text); *word; text++, word++) {
        if (!same_letter(*text, *word)) {
            return false;
        }
    }
    return *skip_spaces(text) == '\0';
}

// `rest` is where the number stopped making sense.
static instep_status refuse(const char *text, const char *rest, const char *wanted,
                            instep_error *error) {
    if (rest != text && rest[0] == ',' && isdigit((unsigned char)rest[1])) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the comma in '%.64s' is ambiguous: write decimals with a point and "
                         "thousands with nothing, as in 0.5 or 1500",
                         text);
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' is not %s", text, wanted);
}

// Reads a sign and digits, and returns what follows them, or `text` if there are none.
static const char *scan_whole(const char *text, bool *negative, uint64_t *size, bool *overflow) {
    const char *digits = skip_spaces(text);
    *negative = *digits == '-';
    digits += *digits == '-' || *digits == '+';
    if (!isdigit((unsigned char)*digits)) {
        return text;
    }
    char *rest = NULL;
    errno = 0;
    *size = strtoull(digits, &rest, digits[0] == '0' && tolower(digits[1]) == 'x' ? 16 : 10);
    *overflow = errno == ERANGE;
    // 60.0 is whole, but 20.000 may mean twenty thousand.
    const size_t zeros = rest[0] == '.' ? strspn(rest + 1, "0") : 0;
    return zeros == 1 || zeros == 2 ? rest + 1 + zeros : rest;
}

instep_status value_whole(const char *text, const char *unit, uint64_t min, uint64_t max,
                          uint64_t *value, instep_error *error) {
    bool negative = false, overflow = false;
    uint64_t number = 0;
    const char *rest = scan_whole(text, &negative, &number, &overflow);
    if (rest == text || !(value_is(rest, "") || (unit && value_is(rest, unit)))) {
        if (unit && rest != text && isalpha((unsigned char)*skip_spaces(rest))) {
            return error_set(error, INSTEP_ERROR_ARGUMENT,
                             "'%.64s' has another unit than %s; give a whole number", text, unit);
        }
        return refuse(text, rest, "a whole number", error);
    }
    if (overflow || (negative && number > 0) || number < min || number > max) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%.64s' is out of range: give %" PRIu64 " to %" PRIu64, text, min, max);
    }
    *value = number;
    return INSTEP_OK;
}

instep_status value_signed(const char *text, int64_t min, int64_t max, int64_t *value,
                           instep_error *error) {
    bool negative = false, overflow = false;
    uint64_t size = 0;
    const char *rest = scan_whole(text, &negative, &size, &overflow);
    if (rest == text || !value_is(rest, "")) {
        return refuse(text, rest, "a whole number", error);
    }
    overflow = overflow || size > (uint64_t)INT64_MAX + negative;
    const int64_t number = overflow || size == 0 ? 0
                           : negative            ? -(int64_t)(size - 1) - 1
                                                 : (int64_t)size;
    if (overflow || number < min || number > max) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%.64s' is out of range: give %" PRId64 " to %" PRId64, text, min, max);
    }
    *value = number;
    return INSTEP_OK;
}

// A number followed by one of `units`, which end with a NULL name; "" is the bare number's.
static instep_status scan_quantity(const char *text, const unit_scale *units, const char *wanted,
                                   double *value, instep_error *error) {
    char *rest = NULL;
    const double number = strtod(text, &rest);
    for (; rest != text && isfinite(number) && units->name; units++) {
        if (value_is(rest, units->name)) {
            *value = number * units->scale;
            return INSTEP_OK;
        }
    }
    return refuse(text, rest, wanted, error);
}

static instep_status check_range(const char *text, double value, double min, double max,
                                 const char *unit, instep_error *error) {
    if (value >= min && value <= max) {
        return INSTEP_OK;
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' is out of range: give %.10g to %.10g%s",
                     text, min, max, unit);
}

instep_status value_real(const char *text, double min, double max, double *value,
                         instep_error *error) {
    static const unit_scale units[] = {{"", 1}, {0}};
    double number = 0;
    if (scan_quantity(text, units, "a number", &number, error) ||
        check_range(text, number, min, max, "", error)) {
        return INSTEP_ERROR_ARGUMENT;
    }
    *value = number;
    return INSTEP_OK;
}

instep_status value_duration(const char *text, time_unit bare, uint64_t min_us, uint64_t max_us,
                             uint64_t *value_us, instep_error *error) {
    const double scale = bare;
    const unit_scale units[] = {{"", scale},     {"us", 1},        {"ms", 1e3},
                                {"msec", 1e3},   {"s", 1e6},       {"sec", 1e6},
                                {"secs", 1e6},   {"second", 1e6},  {"seconds", 1e6},
                                {"m", 6e7},      {"min", 6e7},     {"mins", 6e7},
                                {"minute", 6e7}, {"minutes", 6e7}, {"h", 36e8},
                                {"hour", 36e8},  {"hours", 36e8},  {0}};
    double number_us = 0, plain = 0;
    if (scan_quantity(text, units, "a duration such as 150ms, 2.5s or 10min", &number_us, error) ||
        check_range(text, number_us / scale, (double)min_us / scale, (double)max_us / scale,
                    bare == IN_MS ? " ms" : " s", error)) {
        return INSTEP_ERROR_ARGUMENT;
    }
    if (bare == IN_MS && value_real(text, 0, 1, &plain, NULL) == INSTEP_OK && plain > 0 &&
        plain < 1) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' is ambiguous: write %gs or %gms",
                         text, plain, plain);
    }
    *value_us = (uint64_t)round(number_us);
    return INSTEP_OK;
}

instep_status value_percent_up_to(const char *text, double most, double *fraction,
                                  instep_error *error) {
    static const unit_scale units[] = {{"", 1}, {"%", 1}, {"percent", 1}, {0}};
    double number = 0;
    if (scan_quantity(text, units, "a percentage such as 5 or 0.5%", &number, error) ||
        check_range(text, number, 0, most, "%", error)) {
        return INSTEP_ERROR_ARGUMENT;
    }
    *fraction = number / 100;
    return INSTEP_OK;
}

instep_status value_percent(const char *text, double *fraction, instep_error *error) {
    return value_percent_up_to(text, 100, fraction, error);
}

// Whether the unit may mean bytes. Case alone tells kB/s from kb/s and MBps from Mbps, and people
// do not keep to it. Mbps, mbps and MBPS are bits by common use.
static bool may_be_bytes(const char *text) {
    static const char *const endings[] = {"b", "b/s", "byte", "bytes", "byte/s", "bytes/s", NULL};
    char *unit = NULL;
    const double number = strtod(text, &unit);
    const char *ending = unit + strspn(unit, " \tkKmMgGi");
    uint32_t index = 0;
    return unit != text && isfinite(number) &&
           (strncmp(ending, "Bp", 2) == 0 || strncmp(ending, "BPs", 3) == 0 ||
            value_choice(ending, endings, &index, NULL) == INSTEP_OK);
}

instep_status value_rate(const char *text, uint64_t *value_bit, instep_error *error) {
    if (may_be_bytes(text)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "'%.64s' is ambiguous: give the rate in bits, such as 256kbit or 2Mbit; "
                         "a byte is 8 bits",
                         text);
    }
    static const unit_scale units[] = {{"", 1},       {"k", 1},   {"kbit", 1},   {"kbit/s", 1},
                                       {"kbps", 1},   {"m", 1e3}, {"mbit", 1e3}, {"mbit/s", 1e3},
                                       {"mbps", 1e3}, {0}};
    double number = 0;
    if (scan_quantity(text, units, "a rate in bits, such as 256kbit or 2Mbit", &number, error) ||
        check_range(text, number, number == 0 ? 0 : 1, 1e7, " kbit/s", error)) {
        return INSTEP_ERROR_ARGUMENT;
    }
    *value_bit = (uint64_t)round(number * 1000);
    return INSTEP_OK;
}

void word_list_add(char *list, size_t capacity, const char *word) {
    const size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", word);
}

instep_status value_choice(const char *text, const char *const *words, uint32_t *index,
                           instep_error *error) {
    char list[400] = "";
    for (uint32_t i = 0; words[i]; i++) {
        if (value_is(text, words[i])) {
            *index = i;
            return INSTEP_OK;
        }
        word_list_add(list, sizeof list, words[i]);
    }
    return error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' is not one of: %s", text, list);
}

instep_status value_switch(const char *text, bool *value, instep_error *error) {
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1", NULL};
    uint32_t index = 0;
    if (value_choice(text, words, &index, NULL)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "'%.64s' is neither on nor off", text);
    }
    *value = index % 2 == 1;
    return INSTEP_OK;
}

const char *value_unquote(char *text) {
    const size_t size = strlen(text);
    if (size < 2 || (text[0] != '"' && text[0] != '\'') || text[size - 1] != text[0]) {
        return text;
    }
    text[size - 1] = '\0';
    return text + 1;
}

const char *value_split(const char *text, char separator, char *head, size_t capacity) {
    const char *mark = strchr(text, separator);
    if (!mark || (size_t)(mark - text) >= capacity) {
        return NULL;
    }
    snprintf(head, capacity, "%.*s", (int)(mark - text), text);
    return mark + 1;
}
