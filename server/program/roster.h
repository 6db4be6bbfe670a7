// Everyone who has played in this match, for the summary.
#ifndef SERVER_PROGRAM_ROSTER_H
#define SERVER_PROGRAM_ROSTER_H

#include <instep/match.h>

#include "cli/json.h"

// A server may run for months, so the list has an end.
#define ROSTER_MAX_PLAYERS 10000u

// Start from zero.
typedef struct roster {
    cJSON *players; // in the order that they joined
    uint32_t count;
    cJSON *seated[INSTEP_MAX_SEATS]; // each seat's present entry, or NULL
} roster;

// Notes who joins and who leaves.
void roster_note(roster *list, const instep_event *event);

// The list, which the caller now owns.
cJSON *roster_take(roster *list);

#endif
