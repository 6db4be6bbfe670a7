#include "tools/lab/experiments/arena_match.h"

#include <math.h>

rig_config arena_match_config(void) {
    rig_config config = rig_config_default(&arena_game, 2, ARENA_MATCH_SEED);
    config.server.max_players = 2;
    return config;
}

static bool seat_both(rig *r, const instep_client_config seats[2], const char *profile,
                      instep_error *error) {
    const instep_link link = rig_link(profile);
    for (uint32_t seat = 0; seat < 2; seat++) {
        instep_client_config config = seats[seat];
        config.seat = seat;
        if (!rig_add(r, config, &link, error)) {
            return false;
        }
    }
    if (!rig_run_to_tick(r, 1, 60 * SECOND)) {
        error_set(error, INSTEP_ERROR_NO_SERVER, "the match did not start");
        return false;
    }
    return true;
}

rig *arena_match_start(const rig_config *config, const instep_client_config seats[2],
                       const char *profile, instep_error *error) {
    rig *r = rig_create(config, error);
    if (r && !seat_both(r, seats, profile, error)) {
        rig_destroy(r);
        return NULL;
    }
    return r;
}

vector ship_place(const arena_state *state, uint32_t seat) {
    const arena_ship *ship = arena_find_ship(state, seat);
    const instep_vec2 pos = ship ? ship->pos : (instep_vec2){0, 0};
    return (vector){(double)pos.x / INSTEP_FIX_ONE, (double)pos.y / INSTEP_FIX_ONE};
}

double ship_lengths(vector a, vector b) {
    return hypot(a.x - b.x, a.y - b.y) / (2.0 * ARENA_SHIP_RADIUS / INSTEP_FIX_ONE);
}
