// The server's world, for a lesson to draw over what a faulty loop has made of it. A faulty client
// never has that world, so a hidden spectator with the fixed loop runs beside it.
#ifndef CLIENT_WINDOW_PLAY_SERVER_GHOST_H
#define CLIENT_WINDOW_PLAY_SERVER_GHOST_H

#include <instep/client.h>

#include "sim/rules.h"

enum {
    GHOST_HISTORY_TICKS = 64
};

// A zeroed one has no spectator, and shows nothing.
typedef struct server_ghost {
    instep_client *client; // the spectator; whoever makes it also updates and destroys it
    size_t state_size;
    uint8_t *states;                // a ring of the spectator's latest states, indexed by tick
    uint64_t first_tick, last_tick; // of the run of consecutive states; 0 before the first
} server_ghost;

// Fills in a config for the spectator, but for its transport and password. The game's state must be
// a plain struct, and the ghost must stay where it is. False if out of memory.
bool server_ghost_prepare(server_ghost *ghost, const rules *game_rules, const instep_game *game,
                          instep_client_config *config);
void server_ghost_free(server_ghost *ghost);

// The server's world to set against a player's view. It is of the same tick if the player keeps
// time, so that only a desync shows, and of the present if the player has fallen behind. False if
// there is none yet.
bool server_ghost_view(const server_ghost *ghost, const instep_client_info *player,
                       const instep_view *own, instep_view *server);

#endif
