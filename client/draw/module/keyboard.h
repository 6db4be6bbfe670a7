// The keys and the pointer, as a game's `controls` sees them.
#ifndef CLIENT_DRAW_MODULE_KEYBOARD_H
#define CLIENT_DRAW_MODULE_KEYBOARD_H

#include <SDL.h>
#include <instep/window.h>

#include "client/draw/keys.h"
#include "client/draw/module/sketch.h"

enum {
    KEY_COUNT = INSTEP_KEY_MOUSE_RIGHT + 1
};

typedef struct key_state {
    uint8_t down;    // a bit for each real key of this name: there are two Shifts
    uint8_t presses; // those that `controls` has yet to see
    bool reported;   // the present call has seen one of them
    bool is_command; // the game has asked for its presses
    uint64_t held_until_us;
    uint32_t asked; // its place, from 1, among the keys that the game has asked about; or 0
} key_state;

// Starts from zero, but for `tick_us`.
typedef struct keyboard {
    uint64_t tick_us;
    key_state keys[KEY_COUNT];
    uint32_t asked_count;
    point pointer, clicked; // in layout units: where it is, and where a button last went down
} keyboard;

// Takes in an event. A press that comes while not `playing` is held, but is not kept for later.
void keyboard_input(keyboard *k, const SDL_Event *event, const placement *place, bool playing,
                    uint64_t now_us);
// Calls the game's `controls` with `given`, whose calls and pointer are filled in here.
bool keyboard_call(keyboard *k, bool (*game_controls)(const void *state, const instep_controls *c),
                   const void *state, instep_controls given, const placement *place,
                   uint64_t now_us);

// Whether the game has asked about the key in this position.
bool keyboard_was_asked(const keyboard *k, SDL_Scancode position);
// Those keys in the order of asking, as a key_help names them. Empty if there are too many.
key_label keyboard_asked_names(const keyboard *k);

#endif
