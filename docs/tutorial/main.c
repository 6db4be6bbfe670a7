// Pong's own client: a window, two keys and a main loop.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <SDL.h>
#include <instep/client.h>

#include "pong.h"

static void fail(const char *message, int status) {
    fprintf(stderr, "pong-client: %s\n", message);
    exit(status);
}

// Takes what `instep launch --client` passes, and returns the server's address.
static const char *read_arguments(char **words, instep_client_config *config, bool *headless) {
    const char *address = "127.0.0.1";
    for (; *words; words++) {
        if (strcmp(*words, "--seat") == 0 && words[1] && SDL_isdigit(*words[1])) {
            config->seat = (uint32_t)strtoul(*++words, NULL, 10);
        } else if (strcmp(*words, "--out") == 0 && words[1]) {
            config->logs = instep_store_folder(*++words);
        } else if (strcmp(*words, "--bot") == 0) {
            config->bot = true;
        } else if (strcmp(*words, "--headless") == 0) {
            *headless = true;
        } else if (**words != '-') {
            address = *words;
        } else {
            fail("give [HOST[:PORT]] [--seat 0|1] [--out DIR] [--bot] [--headless]", 2);
        }
    }
    return address;
}

static SDL_Renderer *open_window(uint32_t seat) {
    const int x = seat == 1 ? 2 * COURT_X + 60 : 20; // side by side
    SDL_Window *window = SDL_CreateWindow("Pong", x, 60, 2 * COURT_X, 2 * COURT_Y, 0);
    SDL_Renderer *screen = window ? SDL_CreateRenderer(window, -1, 0) : NULL;
    if (!screen) {
        fail(SDL_GetError(), 2);
    }
    return screen;
}

static void read_keys(instep_client *client) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT) {
            instep_client_leave(client);
        }
    }
    const Uint8 *pressed = SDL_GetKeyboardState(NULL);
    const pong_keys keys = {.up = pressed[SDL_SCANCODE_UP], .down = pressed[SDL_SCANCODE_DOWN]};
    instep_client_hold(client, &keys);
}

// Floats are fine here, since nothing that is drawn goes back into the state.
static float mix(instep_fix from, instep_fix to, float blend) {
    return (float)(instep_fix_to_double(from) * (1 - blend) + instep_fix_to_double(to) * blend);
}

static void fill(SDL_Renderer *screen, float x, float y, float half_x, float half_y) {
    const SDL_FRect box = {COURT_X + x - half_x, COURT_Y + y - half_y, 2 * half_x, 2 * half_y};
    SDL_RenderFillRectF(screen, &box);
}

static void draw_court(SDL_Renderer *screen, const instep_view *view, uint32_t our_seat) {
    const pong_state *was = view->previous;
    const pong_state *now = view->current;
    for (uint32_t seat = 0; seat < 2; seat++) {
        const float side = seat == 0 ? -1.0f : 1.0f;
        const float y = mix(was->paddle[seat], now->paddle[seat], view->blend);
        SDL_SetRenderDrawColor(screen, 255, 220, seat == our_seat ? 60 : 255, 255);
        fill(screen, side * (PADDLE_X + BALL_RADIUS + 4), y, 4, PADDLE_REACH);
        for (uint32_t point = 1; point <= now->score[seat] && point < 20; point++) {
            fill(screen, side * 14 * (float)point, 20 - COURT_Y, 3, 8);
        }
    }
    const bool served = memcmp(was->score, now->score, sizeof now->score) != 0;
    const float blend = served ? 1 : view->blend;
    SDL_SetRenderDrawColor(screen, 255, 255, 255, 255);
    fill(screen, mix(was->ball.x, now->ball.x, blend), mix(was->ball.y, now->ball.y, blend),
         BALL_RADIUS, BALL_RADIUS);
}

static void draw(SDL_Renderer *screen, const instep_client *client) {
    SDL_SetRenderDrawColor(screen, 16, 24, 40, 255);
    SDL_RenderClear(screen);
    const instep_view *view = instep_client_view(client);
    if (view) {
        draw_court(screen, view, instep_client_get_info(client)->seat);
    }
    SDL_RenderPresent(screen);
}

int main(int argc, char **argv) {
    (void)argc;
    bool headless = false;
    instep_error error;
    instep_client_config config = instep_client_config_default();
    config.game = &pong_game;
    config.predict = true; // our paddle answers at once, whatever the lag
    config.transport =
        instep_enet_connect(read_arguments(argv + 1, &config, &headless), NULL, &error);
    instep_client *client = config.transport ? instep_client_create(&config, &error) : NULL;
    if (!client) {
        fail(error.message, 3);
    }
    SDL_Renderer *screen = headless ? NULL : open_window(config.seat);

    const instep_client_info *info = instep_client_get_info(client);
    while (!instep_phase_is_over(info->phase)) {
        if (screen) {
            read_keys(client);
        }
        instep_client_update(client, instep_now_us());
        for (const instep_event *event; (event = instep_client_next_event(client));) {
            puts(event->text);
            fflush(stdout);
        }
        if (screen) {
            draw(screen, client);
        }
        instep_sleep_us(8000);
    }

    const int status = info->desyncs > 0 ? 1 : info->phase == INSTEP_PHASE_FAILED ? 3 : 0;
    instep_client_destroy(client);
    instep_transport_destroy(config.transport);
    if (screen) {
        SDL_DestroyRenderer(screen);
    }
    SDL_Quit();
    return status;
}
