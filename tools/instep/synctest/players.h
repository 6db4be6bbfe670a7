// The players of a test match: bots and random players who come, go away, come back and leave.
#ifndef TOOLS_INSTEP_SYNCTEST_PLAYERS_H
#define TOOLS_INSTEP_SYNCTEST_PLAYERS_H

#include "sim/world.h"

typedef struct players players;

players *players_create(const rules *r, const instep_setup *setup);
void players_destroy(players *all);

typedef enum turnout {
    TURNOUT_USUAL,
    TURNOUT_ALL_AWAY,
    TURNOUT_NOBODY
} turnout;

// Holds from the next frame on. After TURNOUT_NOBODY, players join as at the start.
void players_set_turnout(players *all, turnout who);

// Makes the frame of the world's next tick, which lasts until the next call. Fails if a bot's
// command cannot be sent.
instep_status players_make_frame(players *all, const world *w, span *frame, instep_error *error);

#endif
