// Where a game is shown: through its painter if it has one, or else as a table.
#ifndef CLIENT_WINDOW_GAME_VIEW_H
#define CLIENT_WINDOW_GAME_VIEW_H

#include "client/draw/painter.h"
#include "client/window/field_table.h"

// A zeroed view has no painter, and so shows the table.
typedef struct game_view {
    const painter *painter; // NULL if we cannot draw the game
    void *picture;          // the painter's own state
    field_table table;
    bool prefers_table;
} game_view;

static inline game_view game_view_open(const instep_game *game, const instep_setup *setup) {
    const painter *game_painter = painter_for(game);
    void *picture = game_painter ? game_painter->create(setup) : NULL;
    return (game_view){.painter = picture ? game_painter : NULL, .picture = picture};
}

static inline void game_view_close(game_view *view) {
    if (view->painter) {
        view->painter->destroy(view->picture);
    }
}

static inline bool game_view_paints(const game_view *view) {
    return view->painter && !view->prefers_table;
}

static inline void game_view_effect(game_view *view, const instep_effect *effect) {
    if (game_view_paints(view)) {
        view->painter->effect(view->picture, effect);
    }
}

static inline void game_view_input(game_view *view, const SDL_Event *event, const scene *shown,
                                   const controls *out) {
    if (!game_view_paints(view)) {
        field_table_input(&view->table, event);
    } else if (shown->view) {
        view->painter->input(view->picture, event, shown, out);
    }
}

#endif
