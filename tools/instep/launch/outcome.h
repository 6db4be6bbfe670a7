// What happened to each player and to the match, in words.
#ifndef TOOLS_INSTEP_LAUNCH_OUTCOME_H
#define TOOLS_INSTEP_LAUNCH_OUTCOME_H

#include "tools/instep/launch/results.h"

// From best to worst.
typedef enum outcome_kind {
    OUTCOME_IN_SYNC,   // on the server's last tick and hash
    OUTCOME_ELSEWHERE, // on another machine, and the server heard of no desync
    OUTCOME_LEFT,
    OUTCOME_BEHIND,
    OUTCOME_SERVER_LOST, // in sync for as long as there was a server
    OUTCOME_CUT_OFF,
    OUTCOME_ABSENT, // lost before the start, or there was no start
    OUTCOME_HUNG,
    OUTCOME_DIED,
    OUTCOME_UNKNOWN, // no report
    OUTCOME_FAILED,  // in the game's `step`
    OUTCOME_TIED,    // a relay's players differed, and nobody was outvoted
    OUTCOME_REPAIRED,
    OUTCOME_DESYNCED,
    OUTCOME_KINDS
} outcome_kind;

typedef struct outcome {
    outcome_kind kind;
    char words[256];
} outcome;

// `local` says whether the launch ran this seat's client.
outcome outcome_of(const launch_results *r, uint32_t seat, bool local);
outcome outcome_of_server(const launch_results *r);

// Why a player never got to play, or NULL if it did or no reason is known.
const char *absence_reason(const participant *player);

// What follows a count of players, as in "2 left early".
const char *outcome_kind_words(outcome_kind kind);

typedef struct match_verdict {
    char words[640];
} match_verdict;

// Sums a match up, from how many players had each kind of outcome.
match_verdict match_verdict_of(const launch_results *r, const uint32_t counts[OUTCOME_KINDS]);

#endif
