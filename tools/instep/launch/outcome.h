// What happened to one player, in words.
#ifndef TOOLS_INSTEP_LAUNCH_OUTCOME_H
#define TOOLS_INSTEP_LAUNCH_OUTCOME_H

#include "tools/instep/launch/results.h"

// From best to worst.
typedef enum outcome_kind {
    OUTCOME_IN_SYNC,   // on the server's last tick and hash
    OUTCOME_ELSEWHERE, // on another machine, and the server heard of no desync
    OUTCOME_LEFT,
    OUTCOME_BEHIND,
    OUTCOME_UNKNOWN, // no report
    OUTCOME_REPAIRED,
    OUTCOME_DESYNCED,
    OUTCOME_KINDS
} outcome_kind;

typedef struct outcome {
    outcome_kind kind;
    char words[128];
} outcome;

// `local` says whether the launch ran this seat's client.
outcome outcome_of(const launch_results *r, uint32_t seat, bool local);

#endif
