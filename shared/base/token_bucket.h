// A rate limit that allows bursts.
#ifndef BASE_TOKEN_BUCKET_H
#define BASE_TOKEN_BUCKET_H

#include "base/arithmetic.h"
#include "base/units.h"

// Starts from zero, which is a full bucket.
typedef struct token_bucket {
    int64_t used; // in millionths of a token
    int64_t as_of_us;
} token_bucket;

// Takes `amount` tokens from a bucket that holds `burst` and refills at `per_second`. Returns
// false, taking none, if it has too few.
static inline bool token_bucket_take(token_bucket *bucket, int64_t amount, int64_t per_second,
                                     int64_t burst, int64_t now_us) {
    bucket->used = max_i64(0, bucket->used - (now_us - bucket->as_of_us) * per_second);
    bucket->as_of_us = now_us;
    if (bucket->used + amount * SECOND > burst * SECOND) {
        return false;
    }
    bucket->used += amount * SECOND;
    return true;
}

#endif
