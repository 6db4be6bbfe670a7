// The embedded font, and a cache of its rendered glyphs.
#ifndef CLIENT_DRAW_FONT_H
#define CLIENT_DRAW_FONT_H

#include <SDL.h>
#include <instep/base.h>

enum {
    FONT_MAX_SIZE = 255
};

typedef struct font font;

// Made by the build from the system's DejaVu Sans Mono.
extern const unsigned char font_file[];
extern const size_t font_file_size;

font *font_create(instep_error *error);
void font_destroy(font *f);

// A character as 32-bit pixels whose top byte is coverage, or NULL if it cannot be rendered. It
// lasts until the next call.
const SDL_Surface *font_glyph(font *f, uint32_t character, int size);

#endif
