#include "tools/instep/synctest/fake_libc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "platform/os/imports.h"
#include "tools/instep/synctest/poison.h"

#define SECOND_NS UINT64_C(1000000000)
#define DAY_NS (86400 * SECOND_NS)
#define EPOCH_NS (18000 * DAY_NS)

enum {
    BLOCK_GRAIN = 16,
    BLOCK_CLASSES = 256,
    BLOCK_CHOICES = 8
};

// Global, as the functions that this stands in for take no user pointer.
static struct {
    check_set checks;
    uint64_t now_ns, reading_ns;
    instep_rng numbers, addresses;
    uint8_t fill;
    void *blocks[BLOCK_CLASSES][BLOCK_CHOICES];
} fake;

static uint64_t read_clock_ns(void) {
    fake.now_ns += fake.reading_ns;
    return fake.now_ns;
}

static long draw_long(void) {
    return (long)(instep_rng_u64(&fake.numbers) & INT32_MAX);
}

static int draw_int(void) {
    return (int)(draw_long() & RAND_MAX);
}

static uint32_t draw_u32(void) {
    return (uint32_t)instep_rng_u64(&fake.numbers);
}

static double draw_fraction(void) {
    return (double)draw_u32() / 0x1p32;
}

// Picks among several waiting blocks, so that the order of addresses is not that of the calls.
static void *take_block(size_t size) {
    const size_t class = size / BLOCK_GRAIN;
    if (!check_is_in(fake.checks, CHECK_ADDRESSES) || class >= BLOCK_CLASSES) {
        return malloc(size > 0 ? size : 1);
    }
    void **choices = fake.blocks[class];
    for (size_t i = 0; i < BLOCK_CHOICES; i++) {
        choices[i] = choices[i] ? choices[i] : malloc((class + 1) * BLOCK_GRAIN);
    }
    void **chosen = &choices[instep_rng_below(&fake.addresses, BLOCK_CHOICES)];
    void *block = *chosen;
    *chosen = NULL;
    return block;
}

static void *allocate(size_t size) {
    void *block = take_block(size);
    return block ? memset(block, fake.fill, size) : NULL;
}

static void *allocate_zeroed(size_t count, size_t size) {
    void *block = size == 0 || count <= SIZE_MAX / size ? take_block(count * size) : NULL;
    return block ? memset(block, 0, count * size) : NULL;
}

// Whole results, such as cos(0) and pow(2, 3), are the same in every library.
static double perturb(double value) {
    return value == floor(value) ? value : nextafter(value, 0);
}

static float perturb_float(float value) {
    return value == floorf(value) ? value : nextafterf(value, 0);
}

// clang-format off
#define UNARY_MATHS(X)                                                                             \
    X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh)         \
    X(atanh) X(exp) X(exp2) X(expm1) X(log) X(log2) X(log10) X(log1p) X(cbrt) X(erf) X(tgamma)
#define BINARY_MATHS(X) X(atan2) X(pow) X(hypot)
#define DEFINE_UNARY(name)                                                                         \
    static double perturbed_##name(double x) { return perturb(name(x)); }                               \
    static float perturbed_##name##f(float x) { return perturb_float(name##f(x)); }
#define DEFINE_BINARY(name)                                                                        \
    static double perturbed_##name(double x, double y) { return perturb(name(x, y)); }                  \
    static float perturbed_##name##f(float x, float y) { return perturb_float(name##f(x, y)); }
#define SWAPS(name)                                                                                \
    {#name, (any_function)perturbed_##name}, {#name "f", (any_function)perturbed_##name##f},
UNARY_MATHS(DEFINE_UNARY)
BINARY_MATHS(DEFINE_BINARY)
// clang-format on

// Compilers make these from a sine and a cosine of one angle.
static void perturbed_sincos(double x, double *sine, double *cosine) {
    *sine = perturbed_sin(x);
    *cosine = perturbed_cos(x);
}

static void perturbed_sincosf(float x, float *sine, float *cosine) {
    *sine = perturbed_sinf(x);
    *cosine = perturbed_cosf(x);
}

void fake_libc_install(const instep_game *game, check_set checks, uint64_t salt) {
    static const import_swap maths[] = {UNARY_MATHS(SWAPS) BINARY_MATHS(SWAPS) SWAPS(sincos)};
    static const import_swap others[] = {
        {"rand", (any_function)draw_int},       {"random", (any_function)draw_long},
        {"lrand48", (any_function)draw_long},   {"mrand48", (any_function)draw_long},
        {"arc4random", (any_function)draw_u32}, {"drand48", (any_function)draw_fraction},
        {"malloc", (any_function)allocate},     {"calloc", (any_function)allocate_zeroed}};
    fake.checks = checks;
    fake.addresses = instep_rng_seed(salt);
    imports_swap_clocks(game, read_clock_ns);
    imports_swap(game, others, sizeof others / sizeof others[0]);
    if (check_is_in(checks, CHECK_MATHS)) {
        imports_swap(game, maths, sizeof maths / sizeof maths[0]);
    }
}

void fake_libc_begin_tick(uint64_t tick, uint32_t tick_rate) {
    instep_rng mixer = instep_rng_seed(tick);
    const uint64_t usual_seed = instep_rng_u64(&mixer);
    const uint64_t other_seed = instep_rng_u64(&mixer);
    const bool other_numbers = check_is_in(fake.checks, CHECK_RANDOM);
    fake.numbers = instep_rng_seed(other_numbers ? other_seed : usual_seed);
    fake.fill = poison_byte(check_is_in(fake.checks, CHECK_UNSET_MEMORY), tick);
    fake.now_ns = EPOCH_NS + tick * (SECOND_NS / tick_rate);
    fake.reading_ns = 1000;
    if (check_is_in(fake.checks, CHECK_CLOCK)) {
        // Over a year on, at another time of day, on a machine that is far slower.
        fake.now_ns += (400 + tick % 29) * DAY_NS + other_seed % DAY_NS;
        fake.reading_ns = SECOND_NS / 7;
    }
}
