// Arguments that try the fixed-point functions hard.
#ifndef TESTS_GAMES_SAMPLES_H
#define TESTS_GAMES_SAMPLES_H

#include <instep/random.h>

// Of any size with equal chances, and one time in four a value at which things go wrong.
static inline instep_fix sample_fix(instep_rng *rng) {
    static const instep_fix edges[] = {0,      1,      -1,        32768,         -32768,
                                       65536,  -65536, INT32_MAX, INT32_MIN + 1, INT32_MIN,
                                       205887, 102944, 411775,    1 << 30,       -(1 << 30)};
    if (instep_rng_below(rng, 4) == 0) {
        return edges[instep_rng_below(rng, sizeof edges / sizeof edges[0])];
    }
    const instep_fix bits = instep_rng_range(rng, INT32_MIN, INT32_MAX);
    return bits / (1 << instep_rng_below(rng, 31));
}

static inline instep_vec2 sample_vec2(instep_rng *rng) {
    const instep_fix x = sample_fix(rng);
    return instep_vec2_of(x, sample_fix(rng));
}

#endif
