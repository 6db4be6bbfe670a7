#include "client/window/desk.h"

#include <stdio.h>

#include "platform/os/files.h"

const key_help desk_keys[] = {
    {"F11", "full screen"}, {"F12", "save a picture"}, {"Esc", "quit"}, {NULL, NULL}};

desk desk_of(const window_options *options) {
    desk d = {.options = *options};
    d.options.width = options->width ? options->width : 1280;
    d.options.height = options->height ? options->height : 720;
    d.options.label = options->label ? options->label : "";
    d.options.folder = options->folder ? options->folder : ".";
    return d;
}

instep_status desk_open(desk *d, instep_error *error) {
    const window_options *o = &d->options;
    d->screen = screen_open(&(screen_config){.title = "Instep",
                                             .width = (int)o->width,
                                             .height = (int)o->height,
                                             .placed = o->placed,
                                             .x = o->x,
                                             .y = o->y},
                            error);
    if (!d->screen) {
        return INSTEP_ERROR_ARGUMENT;
    }
    d->options.fps = o->fps ? o->fps : screen_rate(d->screen);
    return INSTEP_OK;
}

void desk_close(desk *d) {
    screen_close(d->screen);
    d->screen = NULL;
}

bool desk_input(desk *d, const SDL_Event *event) {
    const SDL_Keycode key = key_pressed(event);
    if (key == SDLK_h || key == SDLK_F1 || (key == SDLK_ESCAPE && d->help)) {
        d->help = !d->help;
    } else if (event->type == SDL_QUIT || key == SDLK_ESCAPE) {
        d->quitting = true;
    } else if (key == SDLK_F11 && d->screen) {
        screen_toggle_full(d->screen);
    } else if (key == SDLK_F12) {
        d->wants_picture = true;
    } else {
        return false;
    }
    return true;
}

// Under the first number that is free.
static void save_picture(desk *d, const canvas *c) {
    file_path path;
    instep_error error;
    instep_status status = folder_make(d->options.folder, &error);
    for (unsigned number = 1; status == INSTEP_OK; number++) {
        char name[32];
        snprintf(name, sizeof name, "picture-%u.png", number);
        status = path_join(&path, d->options.folder, name, &error);
        if (status == INSTEP_OK && !path_exists(path.text)) {
            status = canvas_save_png(c, path.text, &error);
            break;
        }
    }
    if (status == INSTEP_OK) {
        toasts_add(&d->toasts, COLOUR_GOOD, "Saved: %s", path.text);
    } else {
        toasts_add(&d->toasts, COLOUR_BAD, "%s", error.message);
    }
}

void desk_present(desk *d, const canvas *c) {
    screen_present(d->screen);
    if (d->wants_picture) {
        d->wants_picture = false;
        save_picture(d, c);
    }
}
