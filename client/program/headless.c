#include "client/program/headless.h"

#include <stdlib.h>

#include "client/draw/screen.h"
#include "platform/os/console.h"
#include "platform/os/host.h"

enum {
    USUAL_FPS = 60
};

static uint32_t fps_of(const player *p) {
    const uint32_t chosen = p->setup->options.fps;
    const uint32_t tick_rate = instep_client_get_info(p->client)->setup.tick_rate;
    return chosen ? chosen : tick_rate > USUAL_FPS ? tick_rate : USUAL_FPS;
}

// One render frame, without the picture. Returns whether there will be more.
static bool play_frame(player *p, bool leave) {
    if (instep_phase_is_over(instep_client_get_info(p->client)->phase)) {
        return false;
    }
    if (leave) {
        instep_client_leave(p->client);
    }
    player_update(p, instep_now_us());
    for (const instep_event *event; (event = instep_client_next_event(p->client));) {
        player_handle_event(p, event);
    }
    return !instep_phase_is_over(instep_client_get_info(p->client)->phase);
}

static void play(player *players, uint32_t count) {
    pacer pace = {0};
    for (bool left = false; stop_requests() < 2;) {
        const bool leave = !left && stop_requests() > 0;
        left = left || leave;
        bool more = false;
        for (uint32_t i = 0; i < count; i++) {
            more = play_frame(&players[i], leave) || more;
        }
        if (!more) {
            return;
        }
        instep_sleep_us(pacer_wait_us(&pace, fps_of(players), instep_now_us()));
    }
}

int headless_play(player_setup *setup) {
    const uint32_t wanted = setup->options.bots > 0 ? setup->options.bots : 1;
    player *players = or_out_of_memory(calloc(wanted, sizeof *players));
    process_allow_many_files();
    instep_error error;
    uint32_t count = 0;
    while (count < wanted && player_open(&players[count], setup, count, &error) == INSTEP_OK) {
        count++;
    }
    int worst = EXIT_FINE;
    if (count == wanted) {
        play(players, count);
    } else {
        worst = report_error(&error);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (count == wanted) {
            const int exit_status = player_close(&players[i]);
            if (exit_status > worst) {
                worst = exit_status;
            }
        } else {
            player_abandon(&players[i]);
        }
    }
    free(players);
    return worst;
}
