// Playing without a window.
#ifndef CLIENT_PROGRAM_HEADLESS_H
#define CLIENT_PROGRAM_HEADLESS_H

#include "client/program/player.h"

// Plays one client, or each of the --bots, until the match is over for all of them. The first stop
// signal leaves politely and a second at once. Returns the exit status.
int headless_play(player_setup *setup);

#endif
