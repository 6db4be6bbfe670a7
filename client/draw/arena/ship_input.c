// Turns key presses into a ship's held input and commands.
#include "base/units.h"
#include "client/draw/arena/parts.h"

// By position, so that the letters form the same shape on any layout.
static const struct {
    SDL_Scancode key;
    int control;
} keys[] = {
    {SDL_SCANCODE_LEFT, CONTROL_LEFT},   {SDL_SCANCODE_A, CONTROL_LEFT},
    {SDL_SCANCODE_RIGHT, CONTROL_RIGHT}, {SDL_SCANCODE_D, CONTROL_RIGHT},
    {SDL_SCANCODE_UP, CONTROL_THRUST},   {SDL_SCANCODE_W, CONTROL_THRUST},
    {SDL_SCANCODE_SPACE, CONTROL_FIRE},
};

static bool is_down(const ship_input *p, int control) {
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        if (keys[i].control == control && p->keys_down >> i & 1) {
            return true;
        }
    }
    return false;
}

static void fire(ship_input *p, uint64_t now_us, const controls *out) {
    out->command(out->user, &(arena_command){.fire = true});
    p->next_shot_us = now_us + ARENA_FIRE_REPEAT_MS * MS;
}

// Works from events, because polling the keyboard misses a tap between two render frames. SDL
// releases every key when the window loses focus.
void ship_input_event(ship_input *p, const SDL_Event *event, uint64_t now_us, const controls *out) {
    if ((event->type != SDL_KEYDOWN && event->type != SDL_KEYUP) || event->key.repeat) {
        return;
    }
    for (size_t i = 0; i < SDL_arraysize(keys); i++) {
        if (keys[i].key != event->key.keysym.scancode) {
            continue;
        }
        p->keys_down &= ~(1U << i);
        if (event->type == SDL_KEYDOWN) {
            p->keys_down |= 1U << i;
            p->held_until_us[keys[i].control] = now_us + p->tick_us + p->tick_us / 2;
            if (keys[i].control == CONTROL_FIRE) {
                fire(p, now_us, out);
            }
        }
    }
}

static bool is_held(const ship_input *p, int control, uint64_t now_us) {
    return is_down(p, control) || now_us < p->held_until_us[control];
}

void ship_input_send(ship_input *p, uint64_t now_us, const controls *out) {
    const int turn = is_held(p, CONTROL_RIGHT, now_us) - is_held(p, CONTROL_LEFT, now_us);
    out->hold(out->user, &(arena_held){.turn = (int8_t)(turn * ARENA_FULL_TURN),
                                       .thrust = is_held(p, CONTROL_THRUST, now_us)});
    if (is_down(p, CONTROL_FIRE) && now_us >= p->next_shot_us) {
        fire(p, now_us, out);
    }
}
