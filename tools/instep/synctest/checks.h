// The checks that synctest makes, and what it means when one of them leads to another state.
#ifndef TOOLS_INSTEP_SYNCTEST_CHECKS_H
#define TOOLS_INSTEP_SYNCTEST_CHECKS_H

#include "sim/rules.h"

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
    CHECK_UNSET_BYTES,
    CHECK_SORT_TIES,
    CHECK_LOCALE,
    CHECK_TIME_ZONE,
    CHECK_FLOAT_MODE,
    CHECK_ENVIRONMENT,
    CHECK_RESTORE,
    CHECK_SECOND_COPY,
    CHECK_RELOAD,
    CHECK_REWIND,
    STRETCH_CHECK_COUNT,

    // These two play a match of their own.
    CHECK_SECOND_MATCH = STRETCH_CHECK_COUNT,
    CHECK_EMPTY_SEATS,
    OPTIONAL_CHECK_COUNT,

    CHECK_LATE_JOIN = OPTIONAL_CHECK_COUNT,
    CHECK_PLAY,
    CHECK_SECOND_LOOK,
    CHECK_BOT,
    CHECK_AGAINST,
    CHECK_TOGETHER,
    CHECK_ROUNDING, // gives only a note, since nearly all arithmetic on floats depends on it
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

// The checks that load a state, which only a game that can save gets.
check_set checks_that_load(void);
// The optional checks that can be made of this game.
check_set checks_that_apply(const rules *r, bool is_module);

#endif
