#include <stdlib.h>

#include "base/units.h"
#include "client/draw/module/keyboard.h"
#include "client/draw/module/module.h"

enum {
    USUAL_WIDTH = 640,
    USUAL_HEIGHT = 360,
    FOLLOW_LABEL_US = 2 * SECOND
};

typedef struct module_picture {
    painter painter;
    const rules *rules;
    instep_setup setup;

    uint32_t followed;
    uint64_t label_until_us; // whom we follow is said for a moment after it changes

    // As last drawn.
    instep_canvas given;
    instep_view view;
    placement place;
    bool inspecting;
    sketch shown, other;

    keyboard keyboard;
    void *held, *command;
    key_label key_names;
    key_help keys[2];
} module_picture;

// The first seat with a player, counting round from `first`; or `first` itself if there is none.
static uint32_t next_taken_seat(const instep_view *view, uint32_t first) {
    for (uint32_t i = 0; i < view->seat_count; i++) {
        const uint32_t seat = (first + i) % view->seat_count;
        if (view->seats[seat].status != INSTEP_SEAT_EMPTY) {
            return seat;
        }
    }
    return first < view->seat_count ? first : 0;
}

static uint32_t seat_to_show(const module_picture *p, const scene *s) {
    if (s->seat < p->setup.seat_count) {
        return s->seat;
    }
    return next_taken_seat(s->view, p->followed < p->setup.seat_count ? p->followed : 0);
}

static placement fit(const instep_canvas *given, box area) {
    const float zoom = greater(lesser(area.w / given->width, area.h / given->height), 0);
    const point size = {given->width * zoom, given->height * zoom};
    const point corner = point_minus(box_centre(area), point_times(size, 0.5F));
    return (placement){{corner.x, corner.y, size.x, size.y}, zoom};
}

static void record(const module_picture *p, sketch *into, instep_view view) {
    instep_canvas given = p->given;
    view.blend = clamped(view.blend, 0, 1);
    given.view = &view;
    sketch_record(into, p->rules->game.draw, given);
}

static void draw_follow_label(const module_picture *p, canvas *c, const scene *s) {
    char text[16 + INSTEP_MAX_NAME_BYTES];
    SDL_snprintf(text, sizeof text, "following %s", s->view->seats[p->given.seat].name);
    const box label = {s->area.x + 10, s->area.y + 10, text_width(13, text) + 18, 26};
    draw_panel(c, label);
    draw_label(c, label, (pen){13, colour_of_seat(p->given.seat), ALIGN_CENTRE}, "%s", text);
}

static void draw(void *self, canvas *c, const scene *s) {
    module_picture *p = self;
    p->given.seat = seat_to_show(p, s);
    p->given.spectating = s->seat == INSTEP_NO_SEAT;
    p->view = *s->view;
    p->place = fit(&p->given, s->area);
    p->inspecting = s->no_panels;
    record(p, &p->shown, p->view);

    draw_box(c, s->area, COLOUR_SPACE);
    draw_frame(c, box_inset(p->place.area, -1), COLOUR_EDGE);
    const box clip = canvas_clip(c, p->place.area);
    draw_box(c, p->place.area, 0xff000000U);
    draw_sketch(c, &p->place, &p->shown);
    canvas_unclip(c, clip);
    if (s->now_us < p->label_until_us) {
        draw_follow_label(p, c, s);
    }
}

static void draw_over(module_picture *p, canvas *c, const instep_view *view, colour ink) {
    record(p, &p->other, *view);
    const box clip = canvas_clip(c, p->place.area);
    draw_sketch_differences(c, &p->place, &p->shown, &p->other, ink, p->inspecting);
    canvas_unclip(c, clip);
}

static void ghost(void *self, canvas *c, const void *state, colour ink) {
    module_picture *p = self;
    instep_view view = p->view;
    view.previous = view.current = view.confirmed = state;
    view.tick = view.confirmed_tick;
    view.blend = 1;
    draw_over(p, c, &view, ink);
}

static void compare(void *self, canvas *c, const scene *s, const instep_view *server, colour ink,
                    box close_up) {
    (void)s;
    (void)close_up;
    draw_over(self, c, server, ink);
}

static void input(void *self, const SDL_Event *event, const scene *s, const controls *out) {
    (void)out;
    module_picture *p = self;
    keyboard_input(&p->keyboard, event, &p->place, s->view != NULL, s->now_us);
    if (s->view && s->seat == INSTEP_NO_SEAT && key_pressed(event) == SDLK_c) {
        p->followed = next_taken_seat(s->view, seat_to_show(p, s) + 1);
        p->label_until_us = s->now_us + FOLLOW_LABEL_US;
    }
}

static bool takes_key(const void *self, SDL_Scancode position) {
    return keyboard_was_asked(&((const module_picture *)self)->keyboard, position);
}

static size_t struct_size(const schema *type) {
    return type ? schema_struct_size(type) : 1;
}

static void steer(void *self, const scene *s, const controls *out) {
    module_picture *p = self;
    const rules *r = p->rules;
    if (!r->game.controls || s->seat == INSTEP_NO_SEAT || s->by_bot) {
        return;
    }
    const instep_controls given = {.seat = s->seat,
                                   .setup = &p->setup,
                                   .held = memset(p->held, 0, struct_size(r->held)),
                                   .command = memset(p->command, 0, struct_size(r->command))};
    const uint32_t asked_before = p->keyboard.asked_count;
    p->place = fit(&p->given, s->area);
    if (keyboard_call(&p->keyboard, r->game.controls, s->view->current, given, &p->place,
                      s->now_us)) {
        out->command(out->user, p->command);
    }
    if (r->held) {
        out->hold(out->user, p->held);
    }
    if (p->keyboard.asked_count != asked_before) {
        p->key_names = keyboard_asked_names(&p->keyboard);
        p->keys[0] = (key_help){p->key_names.text[0] ? p->key_names.text : NULL, "play"};
    }
}

static void destroy(void *self) {
    module_picture *p = self;
    sketch_free(&p->shown);
    sketch_free(&p->other);
    free(p->held);
    free(p->command);
    free(p);
}

void *module_picture_create(const rules *r, const instep_setup *setup, uint32_t followed) {
    static const key_help watcher_keys[] = {{"C", "follow"}, {NULL, NULL}};
    module_picture *p = calloc(1, sizeof *p);
    if (!p) {
        return NULL;
    }
    p->painter = (painter){.keys = p->keys,
                           .watcher_keys = watcher_keys,
                           .destroy = destroy,
                           .draw = r->game.draw ? draw : NULL,
                           .ghost = ghost,
                           .compare = compare,
                           .input = input,
                           .steer = steer,
                           .takes_key = takes_key};
    p->rules = r;
    p->setup = *setup;
    p->followed = followed;
    p->given = (instep_canvas){
        .width = (float)(r->game.canvas_width ? r->game.canvas_width : USUAL_WIDTH),
        .height = (float)(r->game.canvas_height ? r->game.canvas_height : USUAL_HEIGHT),
        .setup = &p->setup};
    p->keyboard.tick_us = SECOND / setup->tick_rate;
    p->held = malloc(struct_size(r->held));
    p->command = malloc(struct_size(r->command));
    if (!p->held || !p->command) {
        destroy(p);
        return NULL;
    }
    return p;
}

const painter *module_painter(const void *picture) {
    return &((const module_picture *)picture)->painter;
}
