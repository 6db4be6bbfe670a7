// What the play window and the viewer both have: a place on the display, toasts, help and pictures.
#ifndef CLIENT_WINDOW_DESK_H
#define CLIENT_WINDOW_DESK_H

#include "client/draw/screen.h"
#include "client/window/toasts.h"
#include "client/window/window.h"

typedef struct desk {
    window_options options; // with the defaults filled in
    screen *screen;         // NULL when drawing only to memory
    toasts toasts;
    bool help;
    bool wants_picture;
    bool quitting;
} desk;

// The keys that desk_input handles.
extern const key_help desk_keys[];

// A desk with no window.
desk desk_of(const window_options *options);
instep_status desk_open(desk *d, instep_error *error);
void desk_close(desk *d);

// Returns whether the event was for the desk.
bool desk_input(desk *d, const SDL_Event *event);
// Shows the finished canvas, and saves it if that was asked for.
void desk_present(desk *d, const canvas *c);

#endif
