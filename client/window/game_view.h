// Where a game is shown: through its painter if it has one, or else as a table.
#ifndef CLIENT_WINDOW_GAME_VIEW_H
#define CLIENT_WINDOW_GAME_VIEW_H

#include "client/draw/module/module.h"
#include "client/window/field_table.h"

// A zeroed view has no painter, and so shows the table.
typedef struct game_view {
    const painter *painter; // NULL if we can neither draw nor steer the game
    void *picture;          // the painter's own state
    field_table table;
    bool prefers_table;
} game_view;

// `r` holds the rules of `game`. See module_picture_create for `followed`.
static inline game_view game_view_open(const instep_game *game, const rules *r,
                                       const instep_setup *setup, uint32_t followed) {
    const painter *built_in = painter_for(game);
    void *picture = NULL;
    if (built_in) {
        picture = built_in->create(setup);
    } else if (r->game.draw || r->game.controls) {
        picture = module_picture_create(r, setup, followed);
    }
    if (!picture) {
        return (game_view){0};
    }
    return (game_view){.painter = built_in ? built_in : module_painter(picture),
                       .picture = picture};
}

static inline void game_view_close(game_view *view) {
    if (view->painter) {
        view->painter->destroy(view->picture);
    }
}

static inline bool game_view_paints(const game_view *view) {
    return view->painter && view->painter->draw && !view->prefers_table;
}

static inline bool game_view_takes_key(const game_view *view, SDL_Scancode position) {
    return view->painter && view->painter->takes_key &&
           view->painter->takes_key(view->picture, position);
}

static inline void game_view_effect(game_view *view, const instep_effect *effect) {
    if (game_view_paints(view) && view->painter->effect) {
        view->painter->effect(view->picture, effect);
    }
}

static inline void game_view_input(game_view *view, const SDL_Event *event, const scene *shown,
                                   const controls *out) {
    if (!game_view_paints(view)) {
        field_table_input(&view->table, event);
    }
    if (view->painter && !view->prefers_table && (shown->view || view->painter->takes_key)) {
        view->painter->input(view->picture, event, shown, out);
    }
}

#endif
