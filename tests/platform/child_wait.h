#ifndef TESTS_PLATFORM_CHILD_WAIT_H
#define TESTS_PLATFORM_CHILD_WAIT_H

#include <instep/system.h>

#include "platform/os/child.h"

// As child_ended, but waits up to `timeout_us`. Its output is not read meanwhile.
static inline bool child_wait(child *c, uint64_t timeout_us, child_exit *how) {
    const uint64_t start_us = instep_now_us();
    while (!child_ended(c, how)) {
        if (instep_now_us() - start_us >= timeout_us) {
            return false;
        }
        instep_sleep_us(1000);
    }
    return true;
}

#endif
