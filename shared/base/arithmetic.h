// Minimum, maximum and their kin, for 64-bit integers.
#ifndef BASE_ARITHMETIC_H
#define BASE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

static inline int64_t min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static inline int64_t clamp_i64(int64_t value, int64_t least, int64_t most) {
    return max_i64(least, min_i64(value, most));
}

static inline int64_t abs_i64(int64_t value) {
    return value < 0 ? -value : value;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint32_t saturate_u32(int64_t value) {
    return (uint32_t)clamp_i64(value, 0, UINT32_MAX);
}

// a - b, or 0 if that would be negative.
static inline uint64_t sub_or_zero(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

// Recovers a counter of which only the low `bits` bits were sent: the result is the number with
// those bits that lies closest to `expected`.
static inline int64_t unwrap(uint64_t low, unsigned bits, int64_t expected) {
    const int64_t range = INT64_C(1) << bits;
    const int64_t ahead = (int64_t)((low - (uint64_t)expected) & (uint64_t)(range - 1));
    return expected + (ahead < range / 2 ? ahead : ahead - range);
}

#endif
