#include "tools/instep/report/worlds.h"

#include "client/draw/module/module.h"
#include "tools/chart/picture.h"

enum {
    PANE_WIDTH = 530,
    PANE_HEIGHT = 320,
    PANE_GAP = 8,
    CAPTION_HEIGHT = 26,
    MOST_RINGS = 20
};

typedef struct both_worlds {
    const painter *painter; // NULL for a module
    const rules *rules;
    const instep_setup *setup;
    const state_diff *fields;
    const desync_record *record;
    const char *reference; // what to call the server's side
    span server_state;
    world *server, *client; // one and the same for a module, whose game may have no second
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

static void draw_caption(canvas *c, box area, const both_worlds *both, side which) {
    const state_diff *fields = both->fields;
    const char *name = which == SIDE_SERVER ? both->reference : "client";
    draw_box(c, area, COLOUR_EDGE);
    const pen style = {13, COLOUR_TEXT, ALIGN_CENTRE};
    if (fields->count == 0) {
        draw_label(c, area, style, "%s", name);
        return;
    }
    const diff_entry *first = &fields->entries[0];
    draw_label(c, area, style, "%s: %s = %s", name, first->path,
               which == SIDE_SERVER ? first->server : first->client);
}

static void draw_world(canvas *c, box area, const both_worlds *both, const world *w,
                       const painter *by, void *picture) {
    const void *state = world_state(w);
    const instep_view view = {.previous = state,
                              .current = state,
                              .blend = 1,
                              .tick = both->record->tick,
                              .confirmed = state,
                              .confirmed_tick = both->record->tick,
                              .seats = world_seats(w),
                              .seat_count = both->setup->seat_count};
    by->draw(picture, c,
             &(scene){.view = &view, .seat = INSTEP_NO_SEAT, .area = area, .no_panels = true});
}

// Both panes look at the same place, where the first differing object is.
static instep_status draw_built_in(canvas *c, box area, const both_worlds *both, side which,
                                   instep_error *error) {
    void *picture = both->painter->create(both->setup);
    if (!picture) {
        return error_no_memory(error);
    }
    if (both->fields->count > 0) {
        const diff_entry *first = &both->fields->entries[0];
        both->painter->look_at(
            picture, world_state(first->kind == DIFF_ONLY_CLIENT ? both->client : both->server),
            first->path);
    }
    draw_world(c, area, both, which == SIDE_SERVER ? both->server : both->client, both->painter,
               picture);
    draw_rings(c, both, picture, which);
    both->painter->destroy(picture);
    return INSTEP_OK;
}

// Each pane has the other side's differing shapes outlined over its own.
static instep_status draw_module(canvas *c, box area, const both_worlds *both, side which,
                                 instep_error *error) {
    void *picture = module_picture_create(both->rules, both->setup, both->record->seat);
    if (!picture) {
        return error_no_memory(error);
    }
    const painter *by = module_painter(picture);
    const span states[] = {both->server_state, both->record->client_state};
    world *w = both->server;
    instep_status status = evidence_load(w, both->record, states[which == SIDE_CLIENT], error);
    if (status == INSTEP_OK) {
        draw_world(c, area, both, w, by, picture);
        status = evidence_load(w, both->record, states[which != SIDE_CLIENT], error);
    }
    if (status == INSTEP_OK) {
        by->ghost(picture, c, world_state(w), COLOUR_BAD);
    }
    by->destroy(picture);
    return status;
}

static instep_status draw_pane(canvas *c, box area, const both_worlds *both, side which,
                               instep_error *error) {
    draw_caption(c, box_cut_top(&area, CAPTION_HEIGHT), both, which);
    const box clip = canvas_clip(c, area);
    const instep_status status =
        (both->painter ? draw_built_in : draw_module)(c, area, both, which, error);
    canvas_unclip(c, clip);
    return status;
}

static instep_status put_panes(FILE *out, const both_worlds *both, instep_error *error) {
    canvas *c = canvas_create(2 * PANE_WIDTH + PANE_GAP, PANE_HEIGHT, error);
    if (!c) {
        return error->status;
    }
    box area = canvas_box(c);
    draw_box(c, area, COLOUR_EDGE);
    instep_status status = draw_pane(c, box_cut_left(&area, PANE_WIDTH), both, SIDE_SERVER, error);
    if (status == INSTEP_OK) {
        status = draw_pane(c, box_cut_right(&area, PANE_WIDTH), both, SIDE_CLIENT, error);
    }
    if (status == INSTEP_OK) {
        char description[64];
        snprintf(description, sizeof description, "The %s's world beside the client's",
                 both->reference);
        status = html_picture(out, c, description, error);
    }
    canvas_destroy(c);
    return status;
}

instep_status put_both_worlds(FILE *out, const inquiry *q, const verdict *v, instep_error *error) {
    const opened_log *log = &q->logs[0];
    both_worlds both = {.painter = log->rules ? painter_for(log->chosen.game) : NULL,
                        .rules = log->rules,
                        .setup = &log->file->header.setup,
                        .fields = &v->fields,
                        .record = &q->record,
                        .reference = log_reference_name(&log->file->header, q->record.tied),
                        .server_state =
                            v->server_rebuilt ? buffer_span(&v->rerun) : q->record.server_state};
    if (log_require_saving(log->file, "drawing both worlds", error) != INSTEP_OK) {
        return INSTEP_ERROR_GAME;
    }
    if (!both.painter && !(log->rules && log->rules->game.draw)) {
        return error_set(error, INSTEP_ERROR_OTHER_GAME,
                         "that takes a built-in game, or --game with a module that has `draw`");
    }
    if (!v->compared) {
        return error_set(error, INSTEP_ERROR_FILE, "one side's state is missing");
    }
    both.server = both.client =
        evidence_world(&q->record, both.server_state, log->rules, both.setup, error);
    if (both.server && both.painter) {
        both.client =
            evidence_world(&q->record, q->record.client_state, log->rules, both.setup, error);
    }
    const instep_status status = both.client ? put_panes(out, &both, error) : error->status;
    if (both.client != both.server) {
        world_destroy(both.client);
    }
    world_destroy(both.server);
    return status;
}
