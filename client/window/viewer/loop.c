// The viewer's main loop, on the real clock.
#include "client/window/viewer/viewer.h"

static instep_status save_opening(viewer *v, instep_error *error) {
    const window_options *options = &v->desk.options;
    canvas *c = canvas_create((int)options->width, (int)options->height, error);
    if (!c) {
        return INSTEP_ERROR_MEMORY;
    }
    viewer_draw(v, c);
    const instep_status status = canvas_save_png(c, options->screenshot, error);
    canvas_destroy(c);
    return status;
}

static instep_status run(viewer *v, instep_error *error) {
    const instep_status status = desk_open(&v->desk, error);
    if (status != INSTEP_OK) {
        return status;
    }
    screen_set_title(v->desk.screen, "Instep: replay");
    pacer pace = {0};
    while (!v->desk.quitting) {
        viewer_advance(v, instep_now_us());
        canvas *c = screen_canvas(v->desk.screen);
        viewer_draw(v, c);
        desk_present(&v->desk, c);
        instep_sleep_us(pacer_wait_us(&pace, v->desk.options.fps, instep_now_us()));
        for (SDL_Event event; screen_poll(v->desk.screen, &event);) {
            viewer_input(v, &event);
        }
    }
    desk_close(&v->desk);
    return INSTEP_OK;
}

instep_status window_view(const window_options *options, const window_log *log,
                          instep_error *warning, instep_error *error) {
    instep_source source;
    instep_status status = instep_source_file(log->path, &source, error);
    if (status != INSTEP_OK) {
        return status;
    }
    const desk d = desk_of(options);
    viewer v;
    instep_error trouble;
    status = viewer_start(&v, &d, source, log, &trouble);
    if (status != INSTEP_OK) {
        error_set(error, status, "%s: %s", log->path, trouble.message);
    } else {
        status = options->screenshot ? save_opening(&v, error) : run(&v, error);
    }
    if (v.recording.warning.status != INSTEP_OK) {
        error_set(warning, v.recording.warning.status, "%s", v.recording.warning.message);
    }
    viewer_finish(&v);
    return status;
}
