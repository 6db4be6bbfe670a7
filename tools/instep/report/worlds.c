#include "tools/instep/report/worlds.h"

#include "client/draw/painter.h"
#include "tools/chart/picture.h"

enum {
    PANE_WIDTH = 530,
    PANE_HEIGHT = 320,
    PANE_GAP = 8,
    CAPTION_HEIGHT = 26,
    MOST_RINGS = 20
};

typedef struct both_worlds {
    const painter *painter;
    const instep_setup *setup;
    const state_diff *fields;
    uint64_t tick;
    world *server, *client;
} both_worlds;

static void draw_rings(canvas *c, const both_worlds *both, void *picture, side which) {
    const void *state = world_state(which == SIDE_SERVER ? both->server : both->client);
    for (uint32_t i = 0; i < both->fields->count && i < MOST_RINGS; i++) {
        const diff_entry *entry = &both->fields->entries[i];
        spot ring;
        if ((which == SIDE_CLIENT || entry->kind != DIFF_ONLY_CLIENT) &&
            both->painter->locate(picture, state,
                                  which == SIDE_SERVER ? entry->path : entry->client_path, &ring)) {
            draw_ring(c, ring.centre, ring.radius + 14, 2,
                      which == SIDE_SERVER ? COLOUR_WARN : COLOUR_BAD);
        }
    }
}

static void draw_caption(canvas *c, box area, const state_diff *fields, side which) {
    draw_box(c, area, COLOUR_EDGE);
    const pen style = {13, COLOUR_TEXT, ALIGN_CENTRE};
    if (fields->count == 0) {
        draw_label(c, area, style, "%s", side_name(which));
        return;
    }
    const diff_entry *first = &fields->entries[0];
    draw_label(c, area, style, "%s: %s = %s", side_name(which), first->path,
               which == SIDE_SERVER ? first->server : first->client);
}

// Both panes look at the same place, where the first differing object is.
static bool draw_pane(canvas *c, box area, const both_worlds *both, side which) {
    void *picture = both->painter->create(both->setup);
    if (!picture) {
        return false;
    }
    draw_caption(c, box_cut_top(&area, CAPTION_HEIGHT), both->fields, which);
    const world *w = which == SIDE_SERVER ? both->server : both->client;
    const void *state = world_state(w);
    const instep_view view = {.previous = state,
                              .current = state,
                              .blend = 1,
                              .tick = both->tick,
                              .confirmed = state,
                              .confirmed_tick = both->tick,
                              .seats = world_seats(w),
                              .seat_count = both->setup->seat_count};
    if (both->fields->count > 0) {
        const diff_entry *first = &both->fields->entries[0];
        both->painter->look_at(
            picture, world_state(first->kind == DIFF_ONLY_CLIENT ? both->client : both->server),
            first->path);
    }
    const box clip = canvas_clip(c, area);
    both->painter->draw(
        picture, c,
        &(scene){.view = &view, .seat = INSTEP_NO_SEAT, .area = area, .no_panels = true});
    draw_rings(c, both, picture, which);
    canvas_unclip(c, clip);
    both->painter->destroy(picture);
    return true;
}

static instep_status put_panes(FILE *out, const both_worlds *both, instep_error *error) {
    canvas *c = canvas_create(2 * PANE_WIDTH + PANE_GAP, PANE_HEIGHT, error);
    if (!c) {
        return error->status;
    }
    box area = canvas_box(c);
    draw_box(c, area, COLOUR_EDGE);
    const bool drawn = draw_pane(c, box_cut_left(&area, PANE_WIDTH), both, SIDE_SERVER) &&
                       draw_pane(c, box_cut_right(&area, PANE_WIDTH), both, SIDE_CLIENT);
    const instep_status status =
        drawn ? html_picture(out, c, "The server's world beside the client's", error)
              : error_no_memory(error);
    canvas_destroy(c);
    return status;
}

instep_status put_both_worlds(FILE *out, const inquiry *q, const verdict *v, instep_error *error) {
    const opened_log *log = &q->logs[0];
    both_worlds both = {.painter = log->rules ? painter_for(log->chosen.game) : NULL,
                        .setup = &log->file->header.setup,
                        .fields = &v->fields,
                        .tick = q->record.tick};
    if (!both.painter) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME, "only the built-in games can be drawn");
    }
    if (!v->compared) {
        return error_set(error, INSTEP_ERROR_FILE, "one side's state is missing");
    }
    const span server = v->server_rebuilt ? buffer_span(&v->rerun) : q->record.server_state;
    both.server = evidence_world(&q->record, server, log->rules, both.setup, error);
    if (both.server) {
        both.client =
            evidence_world(&q->record, q->record.client_state, log->rules, both.setup, error);
    }
    const instep_status status = both.client ? put_panes(out, &both, error) : error->status;
    world_destroy(both.server);
    world_destroy(both.client);
    return status;
}
