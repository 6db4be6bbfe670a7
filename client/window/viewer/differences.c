// A desync: the fields that differ, and where their objects are.
#include <inttypes.h>
#include <stdio.h>

#include "client/window/viewer/viewer.h"
#include "client/window/widgets.h"

static void draw_difference(canvas *c, box area, const diff_entry *entry, const char *reference,
                            bool chosen) {
    box_cut_bottom(&area, 3);
    draw_round_box(c, area, 5, chosen ? colour_mixed(COLOUR_BAR, COLOUR_WARN, 0.16F) : 0xff131a30U);
    area = (box){area.x + 8, area.y + 2, area.w - 16, area.h};
    draw_label(c, box_cut_top(&area, 17), (pen){13, COLOUR_WARN, ALIGN_LEFT}, "%s", entry->path);
    const pen server = {12, COLOUR_TEXT, ALIGN_LEFT};
    const pen client = {12, COLOUR_BAD, ALIGN_LEFT};
    draw_label(c, box_cut_top(&area, 16), server, "%s  %s", reference, entry->server);
    draw_label(c, box_cut_top(&area, 16), client, "%-*s  %s", (int)strlen(reference), "client",
               entry->client);
}

static void draw_note(canvas *c, box *area, colour ink, const char *text) {
    box_cut_top(area, draw_paragraph(c, *area, (pen){12, ink, ALIGN_LEFT}, text) + 8);
}

static void draw_summary(canvas *c, box *area, const viewer *v) {
    const log_playback *log = &v->playback;
    const desync_record *record = &log->file->desync;
    char text[160];
    draw_label(c, box_cut_top(area, 24), (pen){16, COLOUR_BAD, ALIGN_LEFT},
               "Desync at tick %" PRIu64, record->tick);
    if (record->seat == INSTEP_NO_SEAT) {
        snprintf(text, sizeof text, "%s, a spectator", record->name);
    } else {
        snprintf(text, sizeof text, "%s, in seat %u", record->name, record->seat);
    }
    draw_note(c, area, COLOUR_TEXT, text);
    if (record->tied) {
        draw_note(c, area, COLOUR_WARN,
                  "The players differ, and there was no majority to say who is right.");
    }
    if (record->loop != INSTEP_LOOP_FIXED) {
        snprintf(text, sizeof text, "It ran the %s loop.", instep_loop_name(record->loop));
        draw_note(c, area, COLOUR_WARN, text);
    }
    if (!log->file->can_save) {
        snprintf(text, sizeof text, "Comparing states needs the game's `save` and `load`.");
    } else if (!log->evidence.record.server_state.data || !log->evidence.record.client_state.data) {
        snprintf(text, sizeof text, "The %s's state is missing, so there is nothing to compare.",
                 log->evidence.record.server_state.data ? "client" : playback_reference_name(log));
    } else {
        char summary[DIFF_TEXT_BYTES];
        diff_summarise(&log->diff, summary);
        snprintf(text, sizeof text, "%s%s", summary,
                 log->diff.total > log->diff.count ? "; the first are listed:" : ":");
    }
    draw_note(c, area, COLOUR_DIM, text);
}

static void draw_footnote(canvas *c, box *area, const char *text) {
    const pen style = {12, COLOUR_DIM, ALIGN_LEFT};
    draw_paragraph(c, box_cut_bottom(area, draw_paragraph(NULL, *area, style, text)), style, text);
    box_cut_bottom(area, 8);
}

// From the bottom up.
static void draw_legend(canvas *c, box *area, const viewer *v) {
    const build_info *server = &v->playback.file->desync.server_build;
    const build_info *client = &v->playback.file->desync.client_build;
    const char *reference = playback_reference_name(&v->playback);
    char text[256];
    draw_footnote(c, area, "'instep desync LOG' says which side went wrong.");
    if (strcmp(server->compiler, client->compiler) != 0 ||
        strcmp(server->processor, client->processor) != 0) {
        snprintf(text, sizeof text, "The builds differ.\n%s: %s, %s\nclient: %s, %s", reference,
                 server->processor, server->compiler, client->processor, client->compiler);
        draw_footnote(c, area, text);
    }
    if (!playback_at_desync(&v->playback)) {
        draw_footnote(c, area, "Click a field to go back to the bad tick.");
    } else if (game_view_paints(&v->game_view) && v->playback.file->can_save) {
        snprintf(text, sizeof text, "The %s's world is solid, and the client's is outlined in red.",
                 reference);
        draw_footnote(c, area, text);
    }
}

void draw_differences(canvas *c, box *area, viewer *v) {
    const state_diff *diff = &v->playback.diff;
    box column = draw_side_bar(c, area, clamped(area->w * 0.3F, 220, 380));
    const box clip = canvas_clip(c, column);
    draw_summary(c, &column, v);
    if (column.h > 300) {
        draw_legend(c, &column, v);
    }
    const uint32_t room = (uint32_t)greater(column.h / DIFFERENCE_HEIGHT, 1);
    v->first_listed = SDL_min(v->first_listed, diff->count - SDL_min(room, diff->count));
    v->list = column;
    canvas_clip(c, column);
    for (uint32_t i = v->first_listed; i < diff->count && column.h > 0; i++) {
        draw_difference(c, box_cut_top(&column, DIFFERENCE_HEIGHT), &diff->entries[i],
                        playback_reference_name(&v->playback), i == v->chosen);
    }
    canvas_unclip(c, clip);
}

// Rings an object, and gives the place and size of the ring.
static bool draw_ring_round(canvas *c, const viewer *v, const world *w, const char *path,
                            colour ink, spot *ring) {
    if (!v->game_view.painter->locate(v->game_view.picture, world_state(w), path, ring)) {
        return false;
    }
    draw_ring(c, ring->centre, ring->radius + 2, 1.5F, COLOUR_WHITE); // picks it out of a crowd
    ring->radius += clamped(ring->radius * 2, 8, 32);
    draw_ring(c, ring->centre, ring->radius, 1.8F, ink);
    return true;
}

static void draw_callout(canvas *c, box area, spot ring, const char *path) {
    const point way = {ring.centre.x < box_centre(area).x ? 0.7F : -0.7F,
                       ring.centre.y < box_centre(area).y ? 0.7F : -0.7F};
    const point end = point_plus(ring.centre, point_times(way, ring.radius + 36));
    const float width = text_width(13, path) + 18;
    const box label = {way.x > 0 ? end.x : end.x - width, end.y - 13, width, 26};
    draw_disc(c, ring.centre, ring.radius - 1, colour_faded(COLOUR_WARN, 0.07F));
    draw_line(c, point_plus(ring.centre, point_times(way, ring.radius)), end, 1.4F, COLOUR_WARN);
    draw_panel(c, label);
    draw_label(c, label, (pen){13, COLOUR_WARN, ALIGN_CENTRE}, "%s", path);
}

void draw_both_worlds(canvas *c, viewer *v) {
    log_playback *log = &v->playback;
    const world *client = log->lacks[BAD_SERVER] ? NULL : playback_bad_world(log, BAD_CLIENT);
    if (client && v->ghost) {
        v->game_view.painter->ghost(v->game_view.picture, c, world_state(client), COLOUR_BAD);
    }
    if (!client || !v->game_view.painter->locate) {
        return;
    }
    const world *server = playback_bad_world(log, BAD_SERVER);
    spot chosen = {{0, 0}, 0};
    for (uint32_t i = 0; i < log->diff.count; i++) {
        const diff_entry *entry = &log->diff.entries[i];
        spot ring = {{0, 0}, 0};
        bool found = draw_ring_round(c, v, client, entry->client_path, COLOUR_BAD, &ring);
        if (entry->kind != DIFF_ONLY_CLIENT) {
            found |= draw_ring_round(c, v, server, entry->path, COLOUR_WARN, &ring);
        }
        if (found && i == v->chosen) {
            chosen = ring;
        }
    }
    if (chosen.radius > 0) {
        draw_callout(c, v->game_area, chosen, log->diff.entries[v->chosen].path);
    }
}
