// For floats.sh: prints a hash of the results of each kind of float operation on seeded inputs.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <instep/random.h>

enum {
    SAMPLES = 20000
};

// Each is an expression in the floats a, b and c, or the doubles x, y and z.
// clang-format off
#define OPERATIONS(X) \
    X(arithmetic, (a + b) / c - a / 3) \
    X(double_arithmetic, (x + y) / z - x / 3) \
    X(multiply_add, a * b + c) \
    X(double_multiply_add, x * y + z) \
    X(subnormal, a * 0x1p-100f * (b * 0x1p-40f)) \
    X(to_integer, (int32_t)(a * 1000)) \
    X(sqrtf, sqrtf(fabsf(a))) \
    X(sqrt, sqrt(fabs(x))) \
    X(rounding, floorf(a) + ceilf(b) + roundf(c) + trunc(x)) \
    X(fmod, fmodf(a, b) + fmod(x, y)) \
    X(fma, fmaf(a, b, c) + fma(x, y, z)) \
    X(sinf, sinf(a)) \
    X(sin, sin(x)) \
    X(cos, cos(x)) \
    X(atan2f, atan2f(a, b)) \
    X(exp, exp(x)) \
    X(log, log(fabs(x))) \
    X(pow, pow(fabs(x), y / 16)) \
    X(hypot, hypot(x, y)) \
    X(long_double, (long double)x * y - x * y) \
    X(nan_bits, zero / zero) \
    X(min_of_zeros, fminf(copysignf(zero, a), copysignf(zero, b))) \
    X(overflow_to_integer, (int32_t)(a * 1e12f))
// clang-format on

static volatile float zero;

static double draw(instep_rng *rng) {
    return (double)((int64_t)(instep_rng_u64(rng) >> 11) - (INT64_C(1) << 52)) * 0x1p-46;
}

static uint64_t mixed(uint64_t hash, double result) {
    instep_rng mixer;
    memcpy(&mixer.state, &result, sizeof result);
    mixer.state ^= hash;
    return instep_rng_u64(&mixer);
}

#define HASH(name, expression)                                                                     \
    hashes[at] = mixed(hashes[at], (double)(expression));                                          \
    at++;
#define NAME(name, expression) #name,

int main(void) {
    static const char *const names[] = {OPERATIONS(NAME)};
    uint64_t hashes[sizeof names / sizeof names[0]] = {0};
    instep_rng rng = instep_rng_seed(1);
    for (int i = 0; i < SAMPLES; i++) {
        // Volatile, so that the compiler shares no work between the operations.
        const volatile double x = draw(&rng);
        const volatile double y = draw(&rng);
        const volatile double z = draw(&rng);
        const volatile float a = (float)x, b = (float)y, c = (float)z;
        size_t at = 0;
        OPERATIONS(HASH)
    }
    for (size_t at = 0; at < sizeof names / sizeof names[0]; at++) {
        printf("%s %016" PRIx64 "\n", names[at], hashes[at]);
    }
    return 0;
}
