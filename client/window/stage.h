// Where a game is shown: through its painter if it has one, or else as a table.
#ifndef CLIENT_WINDOW_STAGE_H
#define CLIENT_WINDOW_STAGE_H

#include "client/draw/painter.h"
#include "client/window/table.h"

// All zero is a table.
typedef struct stage {
    const painter *painter; // NULL if we cannot draw the game
    void *picture;          // the painter's own
    table table;
    bool prefers_table;
} stage;

static inline stage stage_open(const instep_game *game, const instep_setup *setup) {
    const painter *art = painter_for(game);
    void *picture = art ? art->create(setup) : NULL;
    return (stage){.painter = picture ? art : NULL, .picture = picture};
}

static inline void stage_close(stage *s) {
    if (s->painter) {
        s->painter->destroy(s->picture);
    }
}

static inline bool stage_paints(const stage *s) {
    return s->painter && !s->prefers_table;
}

static inline void stage_effect(stage *s, const instep_effect *effect) {
    if (stage_paints(s)) {
        s->painter->effect(s->picture, effect);
    }
}

static inline void stage_input(stage *s, const SDL_Event *event, const scene *shown,
                               const controls *out) {
    if (!stage_paints(s)) {
        table_input(&s->table, event);
    } else if (shown->view) {
        s->painter->input(s->picture, event, shown, out);
    }
}

#endif
