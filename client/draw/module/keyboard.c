// Works from events, because polling misses a tap between two render frames. SDL releases every key
// when the window loses focus.
#include "client/draw/module/keyboard.h"

enum {
    NO_KEY = 0,
    MAX_WAITING_PRESSES = 8,
    MAX_NAMES_BYTES = 36 // of a label's 48, since a cap can be longer than its name
};

// Every key but the letters and digits. One with two positions is listed twice in a row.
static const struct {
    SDL_Scancode position;
    int key;
    const char *name; // NULL for punctuation, which goes by its cap
} positions[] = {
    {SDL_SCANCODE_SPACE, ' ', "Space"},
    {SDL_SCANCODE_MINUS, '-', NULL},
    {SDL_SCANCODE_EQUALS, '=', NULL},
    {SDL_SCANCODE_LEFTBRACKET, '[', NULL},
    {SDL_SCANCODE_RIGHTBRACKET, ']', NULL},
    {SDL_SCANCODE_BACKSLASH, '\\', NULL},
    {SDL_SCANCODE_SEMICOLON, ';', NULL},
    {SDL_SCANCODE_APOSTROPHE, '\'', NULL},
    {SDL_SCANCODE_GRAVE, '`', NULL},
    {SDL_SCANCODE_COMMA, ',', NULL},
    {SDL_SCANCODE_PERIOD, '.', NULL},
    {SDL_SCANCODE_SLASH, '/', NULL},
    {SDL_SCANCODE_LEFT, INSTEP_KEY_LEFT, "←"},
    {SDL_SCANCODE_RIGHT, INSTEP_KEY_RIGHT, "→"},
    {SDL_SCANCODE_UP, INSTEP_KEY_UP, "↑"},
    {SDL_SCANCODE_DOWN, INSTEP_KEY_DOWN, "↓"},
    {SDL_SCANCODE_RETURN, INSTEP_KEY_ENTER, "Enter"},
    {SDL_SCANCODE_KP_ENTER, INSTEP_KEY_ENTER, "Enter"},
    {SDL_SCANCODE_TAB, INSTEP_KEY_TAB, "Tab"},
    {SDL_SCANCODE_BACKSPACE, INSTEP_KEY_BACKSPACE, "Backspace"},
    {SDL_SCANCODE_LSHIFT, INSTEP_KEY_SHIFT, "Shift"},
    {SDL_SCANCODE_RSHIFT, INSTEP_KEY_SHIFT, "Shift"},
    {SDL_SCANCODE_LCTRL, INSTEP_KEY_CTRL, "Ctrl"},
    {SDL_SCANCODE_RCTRL, INSTEP_KEY_CTRL, "Ctrl"},
    {SDL_SCANCODE_LALT, INSTEP_KEY_ALT, "Alt"},
    {SDL_SCANCODE_RALT, INSTEP_KEY_ALT, "Alt"},
    {SDL_SCANCODE_UNKNOWN, INSTEP_KEY_MOUSE_LEFT, "Click"},
    {SDL_SCANCODE_UNKNOWN, INSTEP_KEY_MOUSE_MIDDLE, "Middle-click"},
    {SDL_SCANCODE_UNKNOWN, INSTEP_KEY_MOUSE_RIGHT, "Right-click"},
};

typedef struct real_key {
    int key;
    uint8_t bit; // in its `down`
} real_key;

static real_key key_at(SDL_Scancode position) {
    if (position >= SDL_SCANCODE_A && position <= SDL_SCANCODE_0) {
        return (real_key){"ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890"[position - SDL_SCANCODE_A], 1};
    }
    for (size_t i = 0; position != SDL_SCANCODE_UNKNOWN && i < SDL_arraysize(positions); i++) {
        if (positions[i].position == position) {
            return (real_key){positions[i].key, i % 2 ? 2 : 1};
        }
    }
    return (real_key){NO_KEY, 0};
}

static void release(keyboard *k, real_key which) {
    k->keys[which.key].down &= (uint8_t)~which.bit;
}

// A press is held for a tick and a half, since the client samples once a tick.
static void press(keyboard *k, real_key which, bool is_new, uint64_t now_us) {
    key_state *state = &k->keys[which.key];
    state->down |= which.bit;
    if (is_new && which.key != NO_KEY) {
        state->held_until_us = now_us + k->tick_us + k->tick_us / 2;
        state->presses = (uint8_t)SDL_min(state->presses + 1, MAX_WAITING_PRESSES);
    }
}

void keyboard_input(keyboard *k, const SDL_Event *event, const placement *place, bool playing,
                    uint64_t now_us) {
    if (event->type == SDL_KEYDOWN) {
        press(k, key_at(event->key.keysym.scancode), playing && !event->key.repeat, now_us);
    } else if (event->type == SDL_KEYUP) {
        release(k, key_at(event->key.keysym.scancode));
    } else if (event->type == SDL_MOUSEMOTION) {
        k->pointer = (point){(float)event->motion.x, (float)event->motion.y};
    } else if ((event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) &&
               event->button.button >= SDL_BUTTON_LEFT &&
               event->button.button <= SDL_BUTTON_RIGHT) {
        const real_key button = {INSTEP_KEY_MOUSE_LEFT + event->button.button - SDL_BUTTON_LEFT, 1};
        k->pointer = (point){(float)event->button.x, (float)event->button.y};
        if (event->type == SDL_MOUSEBUTTONUP) {
            release(k, button);
        } else if (box_holds(place->area, k->pointer)) {
            k->clicked = k->pointer;
            press(k, button, playing, now_us);
        }
    }
}

typedef struct asking_controls {
    instep_controls given; // first, so that the game's pointer leads back here
    keyboard *keyboard;
    uint64_t now_us;
} asking_controls;

// A number that is no key gets a state that is never down.
static key_state *ask(const instep_controls *c, int key) {
    keyboard *k = ((const asking_controls *)c)->keyboard;
    if (key >= 'a' && key <= 'z') {
        key += 'A' - 'a';
    }
    if (key <= NO_KEY || key >= KEY_COUNT) {
        return &k->keys[NO_KEY];
    }
    if (k->keys[key].asked == 0) {
        k->keys[key].asked = ++k->asked_count;
    }
    return &k->keys[key];
}

static bool is_held(const instep_controls *c, int key) {
    const key_state *state = ask(c, key);
    return state->down || ((const asking_controls *)c)->now_us < state->held_until_us;
}

static bool is_pressed(const instep_controls *c, int key) {
    key_state *state = ask(c, key);
    state->is_command = true;
    state->reported = state->presses > 0;
    return state->reported;
}

// It stays under the canvas's size, so that a game can make an index of it.
static float canvas_position(float offset, float extent, float zoom) {
    return zoom > 0 ? clamped(offset, 0, extent * 0.99999F) / zoom : 0;
}

bool keyboard_call(keyboard *k, bool (*game_controls)(const void *state, const instep_controls *c),
                   const void *state, instep_controls given, const placement *place,
                   uint64_t now_us) {
    static const instep_controls_calls calls = {sizeof calls, is_held, is_pressed};
    // The pointer may have moved on since a click, within the same render frame.
    point pointer = k->pointer;
    for (int key = INSTEP_KEY_MOUSE_LEFT; key <= INSTEP_KEY_MOUSE_RIGHT; key++) {
        if (k->keys[key].presses > 0) {
            pointer = k->clicked;
        }
    }
    given.calls = &calls;
    given.pointer_x = canvas_position(pointer.x - place->area.x, place->area.w, place->zoom);
    given.pointer_y = canvas_position(pointer.y - place->area.y, place->area.h, place->zoom);
    const asking_controls asking = {given, k, now_us};
    const bool sends = game_controls(state, &asking.given);
    // A call that returned early with a command may not have got to a second key, whose press
    // waits.
    for (key_state *key = k->keys; key < k->keys + KEY_COUNT; key++) {
        if (key->reported) {
            key->presses--;
        } else if (!sends || !key->is_command) {
            key->presses = 0;
        }
        key->reported = false;
    }
    return sends;
}

bool keyboard_was_asked(const keyboard *k, SDL_Scancode position) {
    return k->keys[key_at(position).key].asked > 0;
}

// Empty for a number that is no key.
static key_label name_of(int key) {
    key_label name = {""};
    if ((key >= 'A' && key <= 'Z') || (key >= '0' && key <= '9')) {
        name.text[0] = (char)key;
    }
    for (size_t i = 0; i < SDL_arraysize(positions); i++) {
        if (positions[i].key != key) {
            continue;
        }
        // A letter in the place of punctuation stays small, or it would be taken for a position.
        const SDL_Keycode cap = SDL_GetKeyFromScancode(positions[i].position);
        name.text[0] = (char)(cap > ' ' && cap < 0x7f ? cap : key);
        if (positions[i].name) {
            SDL_strlcpy(name.text, positions[i].name, sizeof name.text);
        }
    }
    return name;
}

key_label keyboard_asked_names(const keyboard *k) {
    int in_order[KEY_COUNT] = {NO_KEY};
    for (int key = 1; key < KEY_COUNT; key++) {
        in_order[k->keys[key].asked] = key;
    }
    key_label names = {""};
    for (uint32_t i = 1; i <= k->asked_count; i++) {
        const key_label name = name_of(in_order[i]);
        if (names.text[0] && name.text[0]) {
            SDL_strlcat(names.text, " ", sizeof names.text);
        }
        if (SDL_strlcat(names.text, name.text, sizeof names.text) > MAX_NAMES_BYTES) {
            return (key_label){""};
        }
    }
    return names;
}
