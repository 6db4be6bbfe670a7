// Key presses for the lab, as a US keyboard sends them.
#ifndef TESTS_LAB_KEYBOARD_H
#define TESTS_LAB_KEYBOARD_H

#include "tools/lab/window/lab.h"

static inline void press(lab *l, SDL_Keycode key) {
    SDL_Event event = {.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key}}};
    if (key >= SDLK_a && key <= SDLK_z) {
        event.key.keysym.scancode = (SDL_Scancode)(SDL_SCANCODE_A + (key - SDLK_a));
    }
    lab_input(l, &event);
}

static inline void press_times(lab *l, SDL_Keycode key, int times) {
    for (int i = 0; i < times; i++) {
        press(l, key);
    }
}

#endif
