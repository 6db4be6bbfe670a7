// Everyone who has played in this match, for the summary.
#ifndef SERVER_PROGRAM_PLAYER_LIST_H
#define SERVER_PROGRAM_PLAYER_LIST_H

#include <instep/match.h>

#include "cli/json.h"

// A server may run for months, so the list has an end.
#define PLAYER_LIST_MAX 10000u

// Start from zero.
typedef struct player_list {
    cJSON *players; // in the order that they joined
    uint32_t count;
    cJSON *seated[INSTEP_MAX_SEATS]; // each seat's present entry, or NULL
} player_list;

// Notes who joins and who leaves.
void player_list_note(player_list *list, const instep_event *event);

// The list, which the caller now owns.
cJSON *player_list_take(player_list *list);

#endif
