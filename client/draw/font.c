#include "client/draw/font.h"

#include <SDL_ttf.h>
#include <stdlib.h>

#include "base/error.h"

// Each glyph has one slot, so that no amount of strange text grows the cache. The slots of ASCII at
// up to 64 sizes never collide.
enum {
    GLYPH_SLOTS = 64 * 128
};

typedef struct glyph {
    uint32_t character;
    int size;
    SDL_Surface *picture;
} glyph;

struct font {
    TTF_Font *sizes[FONT_MAX_SIZE + 1];
    glyph glyphs[GLYPH_SLOTS];
};

font *font_create(instep_error *error) {
    font *f = calloc(1, sizeof *f);
    if (!f || TTF_Init() != 0) {
        free(f);
        error_no_memory(error);
        return NULL;
    }
    return f;
}

void font_destroy(font *f) {
    if (!f) {
        return;
    }
    for (size_t i = 0; i < GLYPH_SLOTS; i++) {
        SDL_FreeSurface(f->glyphs[i].picture);
    }
    for (size_t i = 0; i <= FONT_MAX_SIZE; i++) {
        TTF_CloseFont(f->sizes[i]);
    }
    TTF_Quit();
    free(f);
}

static SDL_Surface *render(font *f, uint32_t character, int size) {
    if (!f->sizes[size]) {
        f->sizes[size] =
            TTF_OpenFontRW(SDL_RWFromConstMem(font_file, (int)font_file_size), 1, size);
        if (!f->sizes[size]) {
            return NULL;
        }
        TTF_SetFontHinting(f->sizes[size], TTF_HINTING_LIGHT);
    }
    return TTF_RenderGlyph32_Blended(f->sizes[size], character, (SDL_Color){255, 255, 255, 255});
}

const SDL_Surface *font_glyph(font *f, uint32_t character, int size) {
    size = SDL_clamp(size, 1, FONT_MAX_SIZE);
    glyph *slot = &f->glyphs[(character + (uint32_t)size * 128) % GLYPH_SLOTS];
    if (slot->character != character || slot->size != size) {
        SDL_FreeSurface(slot->picture);
        *slot = (glyph){character, size, render(f, character, size)};
    }
    return slot->picture;
}
