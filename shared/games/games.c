#include "games/games.h"

#include "games/archers/archers.h"
#include "games/arena/arena.h"

const instep_game *const builtin_games[] = {&arena_game, &archers_game, NULL};
