#include "client/draw/canvas.h"

#include <png.h>
#include <stdlib.h>

#include "base/error.h"
#include "client/draw/font.h"

canvas *canvas_create(int width, int height, instep_error *error) {
    canvas *c = calloc(1, sizeof *c);
    if (!c || !canvas_resize(c, width, height)) {
        free(c);
        error_no_memory(error);
        return NULL;
    }
    c->font = font_create(error);
    if (!c->font) {
        canvas_destroy(c);
        return NULL;
    }
    return c;
}

void canvas_destroy(canvas *c) {
    if (c) {
        font_destroy(c->font);
        free(c->pixels);
        free(c);
    }
}

bool canvas_resize(canvas *c, int width, int height) {
    width = SDL_max(width, 1);
    height = SDL_max(height, 1);
    if (width != c->width || height != c->height) {
        uint32_t *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
        if (!pixels) {
            return false;
        }
        free(c->pixels);
        c->pixels = pixels;
        c->width = width;
        c->height = height;
    }
    canvas_unclip(c, canvas_box(c));
    return true;
}

instep_status canvas_save_png(const canvas *c, const char *path, instep_error *error) {
    const size_t count = (size_t)c->width * (size_t)c->height;
    uint8_t *rgb = malloc(count * 3);
    if (!rgb) {
        return error_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        rgb[3 * i] = (uint8_t)(c->pixels[i] >> 16);
        rgb[3 * i + 1] = (uint8_t)(c->pixels[i] >> 8);
        rgb[3 * i + 2] = (uint8_t)c->pixels[i];
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)c->width,
                       .height = (png_uint_32)c->height,
                       .format = PNG_FORMAT_RGB};
    const bool saved = png_image_write_to_file(&image, path, 0, rgb, 0, NULL);
    free(rgb);
    return saved ? INSTEP_OK
                 : error_set(error, INSTEP_ERROR_FILE, "cannot save the picture as %s: %s", path,
                             image.message);
}

box canvas_box(const canvas *c) {
    return (box){0, 0, (float)c->width, (float)c->height};
}

static int snapped(float position, int low, int high) {
    return (int)clamped(position + 0.5F, (float)low, (float)high);
}

box canvas_clip(canvas *c, box area) {
    const box old = {(float)c->left, (float)c->top, (float)(c->right - c->left),
                     (float)(c->bottom - c->top)};
    c->left = snapped(area.x, c->left, c->right);
    c->right = snapped(area.x + area.w, c->left, c->right);
    c->top = snapped(area.y, c->top, c->bottom);
    c->bottom = snapped(area.y + area.h, c->top, c->bottom);
    return old;
}

void canvas_unclip(canvas *c, box old) {
    c->left = c->top = 0;
    c->right = c->width;
    c->bottom = c->height;
    canvas_clip(c, old);
}
