#include "client/draw/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/draw/font.h"
#include "client/draw/keys.h"
#include "client/draw/pixels.h"

enum {
    LINE_BYTES = 1024,
    REPLACEMENT = 0xfffd,
    ELLIPSIS = 0x2026,
    MAX_UNSTRETCHED_SIZE = 128 // in pixels; larger scalable text is stretched, to bound the cache
};

// Moves past one character. Bytes that are not UTF-8 and control characters show as a mark.
static uint32_t next_character(const char **text) {
    const uint8_t lead = (uint8_t) * (*text)++;
    if (lead < 0xc0) {
        return lead < ' ' || lead >= 0x7f ? REPLACEMENT : lead;
    }
    const unsigned more = lead >= 0xf0 ? 3 : lead >= 0xe0 ? 2 : 1;
    uint32_t character = lead & (0x3fU >> more);
    for (unsigned i = 0; i < more; i++) {
        if (((uint8_t) * *text & 0xc0) != 0x80) {
            return REPLACEMENT;
        }
        character = character << 6 | ((uint8_t) * (*text)++ & 0x3fU);
    }
    return character;
}

static size_t count_characters(const char *text) {
    size_t count = 0;
    for (; *text; count++) {
        next_character(&text);
    }
    return count;
}

float text_advance(int size) {
    return roundf((float)size * 0.602F);
}

float text_line_height(int size) {
    return roundf((float)size * 1.4F);
}

float text_width(int size, const char *text) {
    return (float)count_characters(text) * text_advance(size);
}

// `at` and `stretch` are in pixels.
static void draw_glyph(canvas *c, point at, uint32_t character, int size, float stretch,
                       colour ink) {
    const SDL_Surface *glyph = character == ' ' ? NULL : font_glyph(c->font, character, size);
    if (!glyph || glyph->w == 0 || glyph->h == 0) {
        return;
    }
    at = (point){roundf(at.x), roundf(at.y)};
    const extent columns = columns_touched(c, at.x, at.x + (float)glyph->w * stretch - 1);
    const extent rows = rows_touched(c, at.y, at.y + (float)glyph->h * stretch - 1);
    const uint32_t weight = weight_of(ink);
    const float shrink = 1 / stretch;
    for (int y = rows.first; y < rows.end && columns.first < columns.end; y++) {
        const int line = (int)clamped(((float)y - at.y) * shrink, 0, (float)glyph->h - 1);
        const uint32_t *from =
            (const uint32_t *)glyph->pixels + (ptrdiff_t)line * (glyph->pitch / 4);
        uint32_t *row = pixel_row(c, y);
        for (int x = columns.first; x < columns.end; x++) {
            const int column = (int)clamped(((float)x - at.x) * shrink, 0, (float)glyph->w - 1);
            row[x] = pixel_mixed(row[x], ink, weight_of(from[column]) * weight >> 8);
        }
    }
}

static void draw_character(canvas *c, point at, pen style, uint32_t character) {
    at.y += (float)style.size * 0.1F;
    draw_glyph(c, point_times(at, c->scale), character, (int)lroundf((float)style.size * c->scale),
               1, style.ink);
}

float scalable_text_width(float size, const char *text) {
    return (float)count_characters(text) * size * 0.6F;
}

void draw_scalable_text(canvas *c, point at, float size, colour ink, const char *text) {
    at = point_times(at, c->scale);
    size *= c->scale;
    const int rendered = (int)lroundf(clamped(size, 1, MAX_UNSTRETCHED_SIZE));
    const float stretch = greater(size / MAX_UNSTRETCHED_SIZE, 1);
    while (*text && at.x < (float)c->right) {
        draw_glyph(c, at, next_character(&text), rendered, stretch, ink);
        at.x += size * 0.6F;
    }
}

// The first `count` characters; if `cut`, the last of them gives way to an ellipsis.
static float draw_run(canvas *c, point at, pen style, const char *text, size_t count, bool cut) {
    const float advance = text_advance(style.size);
    const float width = (float)count * advance;
    at.x = floorf(at.x - width * (float)style.align / 2);
    for (size_t i = 0; i < count; i++) {
        const uint32_t character = next_character(&text);
        draw_character(c, at, style, cut && i + 1 == count ? ELLIPSIS : character);
        at.x += advance;
    }
    return width;
}

float draw_text(canvas *c, point at, pen style, const char *text) {
    return draw_run(c, at, style, text, count_characters(text), false);
}

float draw_textf(canvas *c, point at, pen style, const char *format, ...) {
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return draw_text(c, at, style, text);
}

static size_t columns_in(box area, int size) {
    return (size_t)clamped(area.w / text_advance(size), 1, LINE_BYTES);
}

static point anchor_in(box area, pen style) {
    return (point){area.x + area.w * (float)style.align / 2, area.y};
}

void draw_label(canvas *c, box area, pen style, const char *format, ...) {
    char text[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const size_t count = count_characters(text);
    const size_t room = columns_in(area, style.size);
    area.y += (area.h - text_line_height(style.size)) / 2;
    draw_run(c, anchor_in(area, style), style, text, count > room ? room : count, count > room);
}

// How many characters go on the next line; moves `text` to the line after it.
static size_t break_line(const char **text, size_t room) {
    const char *after_space = NULL;
    size_t before_space = 0;
    for (size_t count = 0;; count++) {
        if (**text == '\0' || **text == '\n') {
            *text += **text == '\n';
            return count;
        }
        if (**text == ' ') {
            after_space = *text + 1;
            before_space = count;
        }
        if (count == room) {
            *text = after_space ? after_space : *text;
            return after_space ? before_space : count;
        }
        next_character(text);
    }
}

float draw_paragraph(canvas *c, box area, pen style, const char *text) {
    point at = anchor_in(area, style);
    while (*text) {
        const char *line = text;
        const size_t count = break_line(&text, columns_in(area, style.size));
        if (c) {
            draw_run(c, at, style, line, count, false);
        }
        at.y += text_line_height(style.size);
    }
    return at.y - area.y;
}

float draw_keys(canvas *c, box area, int size, const key_help *keys) {
    const float gap = text_advance(size);
    const float row_height = text_line_height(size) + 5;
    point at = {area.x, area.y};
    for (; keys->key; keys++) {
        const key_label caps = key_caps(keys->key);
        const float cap_width = text_width(size, caps.text) + gap;
        const float width = cap_width + gap * 0.7F + text_width(size, keys->action);
        if (at.x > area.x && at.x + width > area.x + area.w) {
            at = (point){area.x, at.y + row_height};
        }
        if (c) {
            draw_round_box(c, (box){at.x, at.y + 1, cap_width, row_height - 4}, 4, COLOUR_EDGE);
            draw_text(c, (point){at.x + gap / 2 + 0.5F, at.y + 1},
                      (pen){size, COLOUR_TEXT, ALIGN_LEFT}, caps.text);
            draw_text(c, (point){at.x + width, at.y + 1}, (pen){size, COLOUR_DIM, ALIGN_RIGHT},
                      keys->action);
        }
        at.x += width + 2 * gap;
    }
    return at.x > area.x ? at.y + row_height - area.y : 0;
}
