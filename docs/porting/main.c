// Orchard's window and main loop.
//
//     orchard-client [ADDRESS]               joins a match
//     orchard-client --host PORT [--public]  hosts one and plays in it; port 0 takes a free one
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <SDL.h>
#include <instep/instep.h>

#include "orchard.h"

extern const instep_game orchard_rules;

static void fill(SDL_Renderer *screen, float x, float y, float half_width) {
    const SDL_FRect box = {x - half_width, y - 12, 2 * half_width, 12};
    SDL_RenderFillRectF(screen, &box);
}

static void draw(SDL_Renderer *screen, const orchard *game) {
    SDL_SetRenderDrawColor(screen, 20, 50, 30, 255);
    SDL_RenderClear(screen);
    for (const apple *each = game->apples; each; each = each->next) {
        SDL_SetRenderDrawColor(screen, 240, each->golden ? 200 : 50, 40, 255);
        fill(screen, each->x, each->y, 6);
    }
    for (int i = 0; i < 2; i++) {
        SDL_SetRenderDrawColor(screen, i ? 90 : 220, 170, i ? 240 : 110, 255);
        fill(screen, game->baskets[i], ORCHARD_HEIGHT, BASKET_REACH);
        fill(screen, 0, (float)(20 + 16 * i), (float)game->scores[i]);
    }
    SDL_RenderPresent(screen);
}

static int steer(SDL_Scancode left, SDL_Scancode right) {
    const Uint8 *pressed = SDL_GetKeyboardState(NULL);
    return pressed[right] - pressed[left];
}

static bool quit_was_asked(void) {
    bool asked = false;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        asked = asked || event.type == SDL_QUIT;
    }
    return asked;
}

// `relay` is NULL unless we are the host.
static int play(SDL_Renderer *screen, const char *address, instep_server *relay) {
    instep_error error;
    instep_client_config config = instep_client_config_default();
    config.game = &orchard_rules;
    config.predict = true;
    config.transport = instep_enet_connect(address, NULL, &error);
    instep_client *client = config.transport ? instep_client_create(&config, &error) : NULL;
    if (!client) {
        fprintf(stderr, "orchard: %s\n", error.message);
        instep_transport_destroy(config.transport);
        return 3;
    }
    const instep_client_info *info = instep_client_get_info(client);
    while (!instep_phase_is_over(info->phase)) {
        if (relay) {
            instep_server_update(relay, instep_now_us());
        }
        if (quit_was_asked()) {
            instep_client_leave(client);
        }
        const int8_t move = (int8_t)steer(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
        instep_client_hold(client, &move);
        instep_client_update(client, instep_now_us());
        for (const instep_event *event; (event = instep_client_next_event(client));) {
            puts(event->text);
        }
        const instep_view *view = instep_client_view(client);
        if (view) {
            draw(screen, view->current);
        }
        SDL_Delay(8);
    }
    const int status = info->desyncs > 0 ? 1 : info->phase == INSTEP_PHASE_FAILED ? 3 : 0;
    instep_client_destroy(client);
    instep_transport_destroy(config.transport);
    return status;
}

// A relay makes no world, so only our own client steps the game in this process.
static int host(SDL_Renderer *screen, uint16_t port, const char *bind) {
    instep_error error;
    instep_server_config config = instep_server_config_default();
    config.relay = true;
    config.transport = instep_enet_listen(bind, &port, 2 + config.max_spectators, &error);
    instep_server *relay = config.transport ? instep_server_create(&config, &error) : NULL;
    if (!relay) {
        fprintf(stderr, "orchard: %s\n", error.message);
        instep_transport_destroy(config.transport);
        return 3;
    }
    printf("listening on %s:%u\n", bind, (unsigned)port);
    fflush(stdout);

    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%u", (unsigned)port);
    const int status = play(screen, address, relay);

    instep_server_stop(relay);
    while (!instep_phase_is_over(instep_server_get_info(relay)->phase)) {
        instep_transport_wait(config.transport, instep_server_update(relay, instep_now_us()));
    }
    instep_server_destroy(relay);
    instep_transport_destroy(config.transport);
    return status;
}

static int join_or_host(SDL_Renderer *screen, int argc, char **argv) {
    if (argc == 1 || (argc == 2 && argv[1][0] != '-')) {
        return play(screen, argc == 2 ? argv[1] : "127.0.0.1", NULL);
    }
    const bool is_public = argc == 4 && strcmp(argv[3], "--public") == 0;
    if (strcmp(argv[1], "--host") == 0 && (argc == 3 || is_public)) {
        char *end = NULL;
        const long port = strtol(argv[2], &end, 10);
        if (end != argv[2] && *end == '\0' && port >= 0 && port <= UINT16_MAX) {
            return host(screen, (uint16_t)port, is_public ? "0.0.0.0" : "127.0.0.1");
        }
    }
    fputs("usage: orchard-client [ADDRESS | --host PORT [--public]]\n", stderr);
    return 2;
}

int main(int argc, char **argv) {
    SDL_Window *window = NULL;
    SDL_Renderer *screen = NULL;
    if (SDL_CreateWindowAndRenderer(ORCHARD_WIDTH, ORCHARD_HEIGHT, 0, &window, &screen) != 0) {
        fprintf(stderr, "orchard: %s\n", SDL_GetError());
        return 2;
    }
    const int status = join_or_host(screen, argc, argv);
    SDL_DestroyRenderer(screen);
    SDL_Quit();
    return status;
}
