// Descriptions and objects made up from a seed, and the plainest possible encoder to judge by.
#ifndef TESTS_SIM_RANDOM_SCHEMA_H
#define TESTS_SIM_RANDOM_SCHEMA_H

#include <instep/schema.h>

#include "base/bytes.h"

// It lasts until the next call.
instep_describe random_description(instep_rng *rng);

// Random bytes throughout, bools included, but for list counts that fit. The caller frees it.
uint8_t *random_object(instep_rng *rng, const instep_type *type);

void plain_encode(const instep_type *type, const uint8_t *object, buffer *out);

#endif
