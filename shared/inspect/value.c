#include "inspect/value.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/layout.h"

field_value value_get(reader *in, instep_kind kind) {
    return (field_value){kind, get_uint(in, kind_width(kind))};
}

static bool is_negative(field_value value) {
    return kind_is_signed(value.kind) && value.bits >> (8 * kind_width(value.kind) - 1) != 0;
}

static uint64_t magnitude(field_value value) {
    const uint64_t mask = UINT64_MAX >> (64 - 8 * kind_width(value.kind));
    return is_negative(value) ? (0 - value.bits) & mask : value.bits;
}

double value_number(field_value value) {
    if (value.kind == INSTEP_KIND_F32) {
        const uint32_t bits = (uint32_t)value.bits;
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    if (value.kind == INSTEP_KIND_F64) {
        double number;
        memcpy(&number, &value.bits, sizeof number);
        return number;
    }
    const double number = (double)magnitude(value) * (is_negative(value) ? -1 : 1);
    return value.kind == INSTEP_KIND_FIX ? number / INSTEP_FIX_ONE : number;
}

// Seven decimals, less trailing zeros: enough to show a step of 1/65536 to three figures.
static void format_fix(field_value value, char *text) {
    const uint64_t scale = 10000000;
    const uint64_t scaled = (magnitude(value) * scale + INSTEP_FIX_ONE / 2) / INSTEP_FIX_ONE;
    int size = snprintf(text, VALUE_TEXT_BYTES, "%s%" PRIu64 ".%07" PRIu64,
                        is_negative(value) ? "-" : "", scaled / scale, scaled % scale);
    while (text[size - 1] == '0') {
        size--;
    }
    text[text[size - 1] == '.' ? size - 1 : size] = '\0';
}

static bool reads_back(const char *text, field_value value) {
    // Volatile, so that an x87 unit rounds to the type before comparing.
    volatile const float narrow = strtof(text, NULL);
    volatile const double wide = strtod(text, NULL);
    return (value.kind == INSTEP_KIND_F32 ? narrow : wide) == value_number(value);
}

static void format_float(field_value value, char *text) {
    const double number = value_number(value);
    if (isnan(number)) {
        snprintf(text, VALUE_TEXT_BYTES, "nan(0x%" PRIx64 ")", value.bits);
        return;
    }
    for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, VALUE_TEXT_BYTES, "%.*g", digits, number);
        if (reads_back(text, value)) {
            break;
        }
    }
    char *comma = strchr(text, ','); // from the program's locale
    if (comma) {
        *comma = '.';
    }
}

static bool is_float(field_value value) {
    return value.kind == INSTEP_KIND_F32 || value.kind == INSTEP_KIND_F64;
}

void value_format(field_value value, char text[VALUE_TEXT_BYTES]) {
    if (value.kind == INSTEP_KIND_BOOL) {
        snprintf(text, VALUE_TEXT_BYTES, "%s", value.bits != 0 ? "true" : "false");
    } else if (value.kind == INSTEP_KIND_FIX) {
        format_fix(value, text);
    } else if (is_float(value)) {
        format_float(value, text);
    } else {
        snprintf(text, VALUE_TEXT_BYTES, "%s%" PRIu64, is_negative(value) ? "-" : "",
                 magnitude(value));
    }
}

bool value_is_json_literal(field_value value) {
    return is_float(value) ? isfinite(value_number(value)) != 0 : kind_width(value.kind) < 8;
}
