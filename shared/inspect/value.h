// One scalar of a state or an input, and its text.
#ifndef INSPECT_VALUE_H
#define INSPECT_VALUE_H

#include <instep/schema.h>

#include "base/bytes.h"

enum {
    VALUE_TEXT_BYTES = 32
};

typedef struct field_value {
    instep_kind kind;
    uint64_t bits; // as encoded, so not sign-extended
} field_value;

// Reads an encoded scalar.
field_value value_get(reader *in, instep_kind kind);

// The value in its own type: "true", "-7", "104.25", "104.2500153", "0.1", "1e+30". Values with
// different bits never get the same text, so there are also "-0", "inf" and "nan(0x7fc00000)".
void value_format(field_value value, char text[VALUE_TEXT_BYTES]);

// Whether that text can stand in JSON without quotes: not for 64-bit integers, which parsers would
// round, nor for floats that are not finite.
bool value_is_json_literal(field_value value);

// The nearest double; 0 or 1 for a bool.
double value_number(field_value value);

#endif
