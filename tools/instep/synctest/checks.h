// The checks that synctest makes, and what it means when one of them leads to another state.
#ifndef TOOLS_INSTEP_SYNCTEST_CHECKS_H
#define TOOLS_INSTEP_SYNCTEST_CHECKS_H

#include <stdbool.h>
#include <stdint.h>

// The first group each change one thing that a sound game does not depend on, and are tried in this
// order when looking for the cause of a difference.
typedef enum check {
    CHECK_ADDRESSES,
    CHECK_CLOCK,
    CHECK_RANDOM,
    CHECK_MATHS,
    CHECK_DEAD_SLOTS,
    CHECK_PADDING,
    CHECK_SCRATCH,
    CHECK_UNSET_MEMORY,
    CHECK_RESTORE,
    CHECK_SECOND_COPY,
    CHECK_RELOAD,
    CHECK_REWIND,
    OPTIONAL_CHECK_COUNT,

    CHECK_LATE_JOIN = OPTIONAL_CHECK_COUNT,
    CHECK_PLAY,
    CHECK_BOT,
    CHECK_AGAINST,
    CHECK_TOGETHER,
    CHECK_COUNT
} check;

typedef uint32_t check_set;

static inline check_set check_bit(check c) {
    return UINT32_C(1) << c;
}

static inline bool check_is_in(check_set set, check c) {
    return (set & check_bit(c)) != 0;
}

typedef struct check_words {
    const char *name;
    const char *trial; // completes "when ..."
    const char *cause;
    const char *remedy;
} check_words;

const check_words *words_of_check(check c);

#endif
