#include "tools/lab/window/stage.h"

#include "tools/lab/window/figures.h"

enum {
    ENCORE_AFTER_US = 1500 * MS,
    LABEL_SIZE = 13
};
#define LABEL_WIDTH 200.0F
#define LANE_DOT_RADIUS 2.2F
#define BODY_RADIUS 7.0F

uint32_t stage_slowdown(const demo *d) {
    return d->slowdown ? d->slowdown : 1;
}

uint64_t stage_length_us(const demo *d) {
    return (uint64_t)d->length_ms * MS * stage_slowdown(d);
}

static uint64_t virtual_us(const stage *s) {
    const uint64_t length_us = stage_length_us(s->demo);
    return (s->shown_us < length_us ? s->shown_us : length_us) / stage_slowdown(s->demo);
}

void stage_start(stage *s, const demo *d, uint32_t fps) {
    s->demo = d;
    s->fps = fps;
    s->shown_us = 0;
    for (uint32_t i = 0; i < d->runner_count; i++) {
        performer *p = &s->performers[i];
        p->runner = d->start(i, fps);
        p->trail[0] = runner_drawn(&p->runner);
        p->pictures = 1;
    }
}

static void perform(performer *p, const demo *d, uint64_t until_us, bool interpolate) {
    runner *r = &p->runner;
    const uint64_t hitch_us = (uint64_t)d->hitch_at_ms * MS;
    while (runner_frame(r, until_us)) {
        p->trail[p->pictures++ % TRAIL_DOTS] = interpolate ? runner_drawn(r) : r->current.pos;
        if (r->frame_us >= hitch_us && r->frame_us - r->gap_us < hitch_us) {
            r->frozen_until_us = r->frame_us + HITCH_US;
        }
    }
}

void stage_advance(stage *s, uint64_t passed_us, bool interpolate) {
    if (s->shown_us > stage_length_us(s->demo) + ENCORE_AFTER_US) {
        stage_start(s, s->demo, s->fps);
    }
    s->shown_us += passed_us;
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        perform(&s->performers[i], s->demo, virtual_us(s), interpolate);
    }
}

void stage_hitch(stage *s) {
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        s->performers[i].runner.frozen_until_us =
            virtual_us(s) + HITCH_US / stage_slowdown(s->demo);
    }
}

bool stage_blends(const stage *s) {
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        if (s->performers[i].runner.timestep.loop == INSTEP_LOOP_FIXED) {
            return true;
        }
    }
    return false;
}

// From metres to pixels.
typedef struct lens {
    vector middle;
    point centre;
    double scale;
} lens;

static lens lens_on(const demo *d, box area) {
    const double width = d->high.x - d->low.x, height = d->high.y - d->low.y;
    return (lens){{d->low.x + width / 2, d->low.y + height / 2},
                  box_centre(area),
                  fmin(area.w / width, height > 0 ? area.h / height : INFINITY)};
}

// An exploded spring is far enough away to overflow a float.
static point pixel_of(const lens *view, vector at) {
    const double x = (at.x - view->middle.x) * view->scale,
                 y = (at.y - view->middle.y) * view->scale;
    return (point){view->centre.x + (float)fmin(fmax(x, -1e5), 1e5),
                   view->centre.y - (float)fmin(fmax(y, -1e5), 1e5)};
}

static void draw_landmark(canvas *c, const lens *view, const demo *d) {
    if (d->landmark_radius > 0) {
        const point at = pixel_of(view, d->landmark);
        const float radius = (float)(d->landmark_radius * view->scale);
        draw_glow(c, at, 3 * radius, colour_faded(COLOUR_TEXT, 0.3F));
        draw_disc(c, at, radius, COLOUR_DIM);
    }
}

static void draw_exact(canvas *c, const lens *view, const stage *s) {
    if (s->demo->exact) {
        const point at = pixel_of(view, s->demo->exact(seconds(virtual_us(s))));
        draw_ring(c, at, BODY_RADIUS + 4, 1.5F, COLOUR_WHITE);
    }
}

// Off a lane, dots are joined up, and earlier runners' are larger so that none is hidden.
static void draw_performer(canvas *c, const lens *view, const performer *p, bool joined,
                           float dot_radius) {
    const colour ink = p->runner.ink;
    const uint32_t first = p->pictures > TRAIL_DOTS ? p->pictures - TRAIL_DOTS : 0;
    point last = pixel_of(view, p->trail[first % TRAIL_DOTS]);
    for (uint32_t i = first; i < p->pictures; i++) {
        const point at = pixel_of(view, p->trail[i % TRAIL_DOTS]);
        if (joined) {
            draw_line(c, last, at, 1, colour_faded(ink, 0.6F));
        }
        draw_disc(c, at, dot_radius, colour_faded(ink, 0.8F));
        last = at;
    }
    draw_disc(c, last, BODY_RADIUS, ink);
}

static void draw_repeats(canvas *c, const lens *view, const performer *p) {
    float height = 0;
    for (uint32_t i = 1; i < p->pictures && i < TRAIL_DOTS; i++) {
        height = p->trail[i].x == p->trail[i - 1].x ? height + 6 : 0;
        draw_disc(c, point_minus(pixel_of(view, p->trail[i]), (point){0, height}), LANE_DOT_RADIUS,
                  p->runner.ink);
    }
}

static void draw_lanes(const stage *s, canvas *c, box area) {
    const float height = area.h / (float)s->demo->runner_count;
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        const performer *p = &s->performers[i];
        box lane = box_cut_top(&area, height);
        draw_label(c, box_cut_left(&lane, LABEL_WIDTH),
                   (pen){LABEL_SIZE, p->runner.ink, ALIGN_LEFT}, "%s", p->runner.label);
        const box clip = canvas_clip(c, lane);
        const lens view = lens_on(s->demo, (box){lane.x + 14, lane.y, lane.w - 28, lane.h});
        draw_box(c, (box){lane.x, view.centre.y, lane.w, 1}, COLOUR_EDGE);
        draw_landmark(c, &view, s->demo);
        draw_performer(c, &view, p, false, LANE_DOT_RADIUS);
        if (s->demo->stacks_repeats) {
            draw_repeats(c, &view, p);
        }
        draw_exact(c, &view, s);
        canvas_unclip(c, clip);
    }
}

static void draw_field(const stage *s, canvas *c, box area) {
    box legend = box_cut_left(&area, LABEL_WIDTH * 0.9F);
    const box clip = canvas_clip(c, area);
    const lens view = lens_on(s->demo, box_inset(area, 14));
    draw_landmark(c, &view, s->demo);
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        const performer *p = &s->performers[i];
        const bool sparse = (uint64_t)p->runner.fps * s->demo->length_ms < 60000;
        draw_performer(c, &view, p, true, sparse ? 5.5F - 0.9F * (float)i : 1.1F);
    }
    draw_exact(c, &view, s);
    canvas_unclip(c, clip);
    for (uint32_t i = 0; i < s->demo->runner_count; i++) {
        const runner *r = &s->performers[i].runner;
        draw_label(c, box_cut_top(&legend, 22), (pen){LABEL_SIZE, r->ink, ALIGN_LEFT}, "%s",
                   r->label);
    }
}

void stage_draw(const stage *s, canvas *c, box area) {
    draw_panel(c, area);
    area = box_inset(area, GAP + 4);
    box top = box_cut_top(&area, 18);
    const box foot = box_cut_bottom(&area, 18);
    const box corner =
        box_cut_right(&top, text_width(12, stage_slowdown(s->demo) > 1 ? " 00.00 s, slowed 00 times"
                                                                       : " 000.0 s"));
    draw_label(c, top, (pen){12, COLOUR_DIM, ALIGN_LEFT}, "A dot for each render frame%s",
               s->demo->exact ? "; the ring is where the body should be" : "");
    if (stage_slowdown(s->demo) > 1) {
        draw_label(c, corner, (pen){12, COLOUR_DIM, ALIGN_RIGHT}, "%.2f s, slowed %u times",
                   seconds(virtual_us(s)), stage_slowdown(s->demo));
    } else {
        draw_label(c, corner, (pen){12, COLOUR_DIM, ALIGN_RIGHT}, "%.1f s", seconds(virtual_us(s)));
    }
    draw_label(c, foot, (pen){14, COLOUR_TEXT, ALIGN_LEFT}, "%s", s->demo->caption);
    box_cut_top(&area, 4);
    if (s->demo->low.y == s->demo->high.y) {
        draw_lanes(s, c, area);
    } else {
        draw_field(s, c, area);
    }
}
