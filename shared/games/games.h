// The games that are built into the programs.
#ifndef GAMES_GAMES_H
#define GAMES_GAMES_H

#include <instep/game.h>

// Ends with NULL. The first is the default.
extern const instep_game *const builtin_games[];

#endif
