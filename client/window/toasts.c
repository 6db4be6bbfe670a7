#include "client/window/toasts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

enum {
    TOAST_US = 4 * SECOND,
    FADE_US = 400 * MS,
    SIZE = 12
};

void toasts_add(toasts *t, colour ink, const char *format, ...) {
    toast fresh = {.ink = ink};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.text, sizeof fresh.text, format, arguments);
    va_end(arguments);
    if (strncmp(fresh.text, t->items[0].text, strcspn(fresh.text, ":") + 1) != 0) {
        memmove(t->items + 1, t->items, sizeof t->items - sizeof fresh);
    }
    t->items[0] = fresh;
}

// A toast's time starts when it is first asked about, which is when it is first drawn.
static bool is_live(toast *item, uint64_t now_us) {
    if (item->until_us == 0) {
        item->until_us = now_us + TOAST_US;
    }
    return item->text[0] && now_us < item->until_us;
}

bool draw_toasts_in_row(canvas *c, box row, toasts *t, uint64_t now_us) {
    size_t count = 0;
    for (; count < MAX_TOASTS && is_live(&t->items[count], now_us); count++) {
        const toast *item = &t->items[count];
        const float width = text_width(SIZE, item->text);
        if (count == 0 || width + 14 <= row.w) {
            draw_disc(c, (point){row.x + 4, box_centre(row).y}, 3.5F, item->ink);
            box_cut_left(&row, 14);
            draw_label(c, row, (pen){SIZE, COLOUR_TEXT, ALIGN_LEFT}, "%s", item->text);
        }
        box_cut_left(&row, width + 16);
    }
    return count > 0;
}

void draw_toasts(canvas *c, box area, toasts *t, uint64_t now_us) {
    area = box_inset(area, 10);
    for (toast *item = t->items; item < t->items + MAX_TOASTS && is_live(item, now_us); item++) {
        const float opacity = (float)(item->until_us - now_us) / FADE_US;
        const pen style = {SIZE, colour_faded(COLOUR_TEXT, opacity), ALIGN_LEFT};
        const float width = lesser(text_width(SIZE, item->text), area.w * 0.75F - 30);
        const float height = draw_paragraph(NULL, (box){0, 0, width, 0}, style, item->text);
        box card = box_cut_bottom(&area, height + 8);
        card = box_cut_right(&card, width + 30);
        draw_round_box(c, card, 6, colour_faded(0xf0182038U, opacity));
        draw_disc(c, (point){card.x + 11, card.y + 12}, 3, colour_faded(item->ink, opacity));
        draw_paragraph(c, (box){card.x + 21, card.y + 4, width, height}, style, item->text);
        box_cut_bottom(&area, 4);
    }
}
