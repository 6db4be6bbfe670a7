// Counting instructions and allocations, by running this program again under valgrind's callgrind.
#ifndef TOOLS_INSTEP_BENCH_KIT_CALLGRIND_H
#define TOOLS_INSTEP_BENCH_KIT_CALLGRIND_H

#include <instep/base.h>

typedef struct callgrind_plan {
    const char *benchmark, *input; // its `counted` function is run with this input
    // Both end with NULL. No counted function may call another.
    const char *const *counted;  // functions, with all that they call
    const char *const *left_out; // functions whose own instructions are then taken off
} callgrind_plan;

typedef struct callgrind_counts {
    uint64_t instructions;
    uint64_t enet_instructions, sodium_instructions; // those of them in each library's own code
    // Calls to malloc and its kin, and those from ENet. Callgrind tallies calls whether or not it
    // is counting, so a function that is also used elsewhere brings those calls in too.
    uint64_t allocations, enet_allocations;
} callgrind_counts;

// Fails if valgrind is missing or cannot run this program, or the program has no symbols.
instep_status callgrind_count(const callgrind_plan *plan, callgrind_counts *counts,
                              instep_error *error);

// Called in the counted process, this sets callgrind's counts back to zero.
extern void (*const volatile callgrind_reset_counts)(void);

#endif
