// Finds out how the code of a game was built.
#ifndef PLATFORM_BUILD_ID_H
#define PLATFORM_BUILD_ID_H

#include <instep/game.h>

#include "base/build.h"

// Describes the program or module that holds the game's `step`. Every string is plain text.
build_info build_of_game(const instep_game *game);

#endif
