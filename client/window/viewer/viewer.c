// Moving through the log, by keys, mouse and time.
#include "client/window/viewer/viewer.h"

#include <inttypes.h>

#include "base/units.h"

enum {
    SLOWEST = -4,
    FASTEST = 6,
    WORK_US = 30 * MS // for one render frame; a heavy game then plays slower than asked
};

static void choose_difference(viewer *v, uint32_t index) {
    const recording *r = &v->recording;
    if (index >= r->diff.count) {
        return;
    }
    const diff_entry *entry = &r->diff.entries[index];
    const world *owner = entry->kind == DIFF_ONLY_CLIENT ? r->client_world : r->server_world;
    v->chosen = index;
    if (v->stage.painter && owner) {
        v->stage.painter->look_at(v->stage.picture, world_state(owner), entry->path);
    }
    table_look_at(&v->stage.table,
                  &(table_content){"", r->file->state, r->evidence.record.server_state, NULL},
                  entry->path);
}

instep_status viewer_start(viewer *v, const desk *d, instep_source source, const window_log *log,
                           instep_error *error) {
    *v = (viewer){.desk = *d, .path = log->path, .blend = 1, .ghost = true, .mouse = {-1, -1}};
    recording *r = &v->recording;
    const instep_status status = recording_open(r, source, log->games, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (log->has_start && (log->start_tick < r->first_tick || log->start_tick > r->last_tick)) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "there is no tick %" PRIu64 ": the log runs from %" PRIu64 " to %" PRIu64,
                         log->start_tick, r->first_tick, r->last_tick);
    }
    if (r->game) {
        v->stage = stage_open(r->game, &r->file->header.setup);
    }
    if (log->has_start || r->file->is_desync) {
        recording_seek(r, log->has_start ? log->start_tick : r->file->desync.tick);
    } else {
        recording_seek(r, 1); // nobody has joined on tick 0
        v->playing = r->replay && !d->options.screenshot;
    }
    choose_difference(v, 0);
    return INSTEP_OK;
}

void viewer_finish(viewer *v) {
    stage_close(&v->stage);
    recording_close(&v->recording);
}

scene viewer_scene(viewer *v) {
    return (scene){.view = recording_view(&v->recording, (float)v->blend),
                   .seat = INSTEP_NO_SEAT,
                   .area = v->stage_area,
                   .now_us = v->now_us,
                   .no_panels = recording_at_desync(&v->recording)};
}

static void seek(viewer *v, uint64_t tick) {
    v->seeking = true;
    v->sought_tick = tick;
}

static void settle(viewer *v) {
    if (v->seeking) {
        recording_seek(&v->recording, v->sought_tick);
        v->seeking = false;
        v->blend = 1;
    }
}

static void toggle_play(viewer *v) {
    v->playing = !v->playing;
    v->blend = 1;
    if (v->playing && v->recording.tick == v->recording.last_tick) {
        seek(v, v->recording.first_tick);
    }
}

// One tick and stop, or with Shift five seconds.
static void step(viewer *v, bool backwards, bool far) {
    const recording *r = &v->recording;
    const uint64_t leap = 5 * (uint64_t)r->file->header.setup.tick_rate;
    const uint64_t near = recording_neighbour(r, backwards);
    const uint64_t ahead = log_nearest_tick(r->file, r->tick + leap);
    v->playing &= far;
    seek(v, !far ? near : backwards ? r->tick - SDL_min(r->tick, leap) : SDL_max(near, ahead));
}

static void go_to_mark(viewer *v, bool backwards) {
    const recording *r = &v->recording;
    for (size_t i = 0; i < r->timeline.count; i++) {
        const uint64_t tick = r->timeline.marks[backwards ? r->timeline.count - 1 - i : i].tick;
        if (backwards ? tick < r->tick : tick > r->tick) {
            v->playing = false;
            seek(v, tick);
            return;
        }
    }
}

static bool handle_key(viewer *v, const SDL_Event *event) {
    const SDL_KeyboardEvent *key = &event->key;
    const SDL_Keycode code = key_of(event);
    settle(v);
    if (code == SDLK_LEFT || code == SDLK_RIGHT) {
        step(v, code == SDLK_LEFT, key->keysym.mod & KMOD_SHIFT);
    } else if (key->repeat) {
        return code == SDLK_UP || code == SDLK_DOWN || code == SDLK_SPACE;
    } else if (code == SDLK_SPACE) {
        toggle_play(v);
    } else if (code == SDLK_UP || code == SDLK_DOWN) {
        v->speed_power = SDL_clamp(v->speed_power + (code == SDLK_UP ? 1 : -1), SLOWEST, FASTEST);
    } else if (code == SDLK_HOME || code == SDLK_END) {
        seek(v, code == SDLK_HOME ? v->recording.first_tick : v->recording.last_tick);
    } else if (code == SDLK_n || code == SDLK_p) {
        go_to_mark(v, code == SDLK_p);
    } else if (code == SDLK_TAB && !(key->keysym.mod & KMOD_ALT)) {
        v->stage.prefers_table = !v->stage.prefers_table;
    } else if (code == SDLK_g) {
        v->ghost = !v->ghost;
    } else {
        return false;
    }
    return true;
}

static bool handle_click(viewer *v) {
    if (box_holds(v->play_button, v->mouse)) {
        toggle_play(v);
    } else if (box_holds(box_inset(v->track, -12), v->mouse)) {
        v->dragging = true;
        seek(v, timeline_tick_at(v, v->mouse.x));
    } else if (box_holds(v->list, v->mouse)) {
        v->playing = false;
        seek(v, v->recording.file->desync.tick);
        choose_difference(v, v->first_listed +
                                 (uint32_t)((v->mouse.y - v->list.y) / DIFFERENCE_HEIGHT));
    } else {
        return false;
    }
    return true;
}

static bool handle(viewer *v, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
        return handle_key(v, event);
    case SDL_MOUSEBUTTONDOWN:
        v->mouse = (point){(float)event->button.x, (float)event->button.y};
        return event->button.button == SDL_BUTTON_LEFT && handle_click(v);
    case SDL_MOUSEBUTTONUP:
        v->dragging = false;
        return false;
    case SDL_MOUSEMOTION:
        v->mouse = (point){(float)event->motion.x, (float)event->motion.y};
        if (v->dragging) {
            seek(v, timeline_tick_at(v, v->mouse.x));
        }
        return v->dragging;
    case SDL_MOUSEWHEEL:
        if (box_holds(v->list, v->mouse)) {
            const int64_t first = (int64_t)v->first_listed - event->wheel.y;
            v->first_listed = (uint32_t)SDL_max(first, 0);
        }
        return box_holds(v->list, v->mouse);
    default:
        return false;
    }
}

static void ignore(void *user, const void *input) {
    (void)user;
    (void)input;
}

static const controls no_controls = {NULL, ignore, ignore};

void viewer_input(viewer *v, const SDL_Event *event) {
    if (!desk_input(&v->desk, event) && !handle(v, event)) {
        const scene s = viewer_scene(v);
        stage_input(&v->stage, event, &s, &no_controls);
    }
}

// Stops at the end, and at a desync.
static void play_on(viewer *v, uint64_t passed_us) {
    recording *r = &v->recording;
    const uint64_t deadline_us = instep_now_us() + WORK_US;
    v->blend += ldexp((double)passed_us / SECOND, v->speed_power) * r->file->header.setup.tick_rate;
    while (v->blend > 1 && v->playing) {
        const instep_effects *effects = recording_advance(r);
        for (uint32_t i = 0; effects && v->speed_power <= 2 && i < effects->count; i++) {
            stage_effect(&v->stage, &effects->items[i]);
        }
        v->playing = r->tick < r->last_tick && !recording_at_desync(r);
        v->blend -= 1;
        if (!v->playing || (v->blend > 8 && instep_now_us() > deadline_us)) {
            v->blend = 1;
        }
    }
}

void viewer_advance(viewer *v, uint64_t now_us) {
    const uint64_t passed_us = v->now_us ? SDL_min(now_us - v->now_us, SECOND) : 0;
    v->now_us = now_us;
    settle(v);
    if (v->playing && !v->dragging) {
        play_on(v, passed_us);
    }
    const scene s = viewer_scene(v);
    if (s.view && stage_paints(&v->stage)) {
        v->stage.painter->steer(v->stage.picture, &s, &no_controls);
    }
}
