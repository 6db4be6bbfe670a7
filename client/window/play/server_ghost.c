#include "client/window/play/server_ghost.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_EXTRAPOLATED_TICKS = 8
};

static uint8_t *state_at(const server_ghost *ghost, uint64_t tick) {
    return ghost->states + tick % GHOST_HISTORY_TICKS * ghost->state_size;
}

static bool remembers(const server_ghost *ghost, uint64_t tick) {
    return tick >= ghost->first_tick && tick <= ghost->last_tick &&
           ghost->last_tick - tick < GHOST_HISTORY_TICKS;
}

static void remember(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)hash;
    server_ghost *ghost = user;
    if (ghost->last_tick == 0 || tick->number != ghost->last_tick + 1) {
        ghost->first_tick = tick->number;
    }
    ghost->last_tick = tick->number;
    memcpy(state_at(ghost, tick->number), state, ghost->state_size);
}

bool server_ghost_prepare(server_ghost *ghost, const rules *game_rules, const instep_game *game,
                          instep_client_config *config) {
    ghost->state_size = schema_struct_size(game_rules->state);
    ghost->states = calloc(GHOST_HISTORY_TICKS, ghost->state_size);
    *config = instep_client_config_default();
    config->game = game;
    config->spectate = true;
    config->observer = (instep_observer){ghost, remember};
    return ghost->states != NULL;
}

void server_ghost_free(server_ghost *ghost) {
    free(ghost->states);
}

bool server_ghost_view(const server_ghost *ghost, const instep_client_info *player,
                       const instep_view *own, instep_view *server) {
    const instep_view *live = ghost->client ? instep_client_view(ghost->client) : NULL;
    if (!live || ghost->last_tick == 0 ||
        instep_client_get_info(ghost->client)->phase == INSTEP_PHASE_FAILED) {
        return false;
    }
    *server = *live;
    const uint64_t tick = own->confirmed_tick;
    if (tick >= ghost->last_tick && player->in_sync && own->tick == tick) {
        *server = *own; // its hash agrees with the server's, and the spectator has nothing newer
        return true;
    }
    // The spectator may be a tick or two short of the player. Moving its last step on in a straight
    // line errs far less than comparing two different ticks would.
    const uint64_t known = tick < ghost->last_tick ? tick : ghost->last_tick;
    const bool keeps_time = player->loop != INSTEP_LOOP_DO_NOTHING || live->tick <= tick + 2;
    if (keeps_time && remembers(ghost, known - 1) && tick - known <= MAX_EXTRAPOLATED_TICKS) {
        server->previous = state_at(ghost, known - 1);
        server->current = server->confirmed = state_at(ghost, known);
        server->tick = server->confirmed_tick = known;
        server->blend = own->blend + (float)(tick - known);
    }
    return true;
}
