#include "tools/instep/synctest/checker.h"

enum {
    RELOAD_TICKS = 7 // making a game anew can cost far more than a step
};

static bool step_to(harness *h, span frame, span expected) {
    return harness_step(h, frame) && harness_expect_state(h, expected);
}

static bool restore(harness *h, const snapshot *from) {
    return harness_load(h, from) && harness_expect_state(h, from->state);
}

static bool check_tick(harness *h, check_set checks, span before, span frame, span after) {
    world_encode_roster(h->world, &h->roster);
    const snapshot start = {world_tick(h->world), buffer_span(&h->roster), before};
    if (check_is_in(checks, CHECK_RELOAD) && start.tick % RELOAD_TICKS == 0 &&
        !(harness_new_world(h) && restore(h, &start))) {
        return false;
    }
    if (!step_to(h, frame, after)) {
        return false;
    }
    if (check_is_in(checks, CHECK_SECOND_COPY) && start.tick % RELOAD_TICKS == 0 &&
        !(harness_load_second(h, &start) && harness_expect_state(h, after))) {
        return false;
    }
    return !check_is_in(checks, CHECK_RESTORE) || (restore(h, &start) && step_to(h, frame, after));
}

static bool check_ticks(harness *h, check_set checks, span state, reader ticks) {
    bool same = true;
    while (same && ticks.left > 0) {
        const span before = state;
        const span frame = get_span(&ticks);
        state = get_span(&ticks);
        same = check_tick(h, checks, before, frame, state);
    }
    return same;
}

// As in a real match, a client that is there from the start makes tick 0 itself, and a late joiner
// loads a snapshot.
static bool join(harness *h, const snapshot *start) {
    return harness_new_world(h) &&
           (start->tick == 0 ? harness_expect_state(h, start->state) : restore(h, start));
}

void check_stretch(harness *h) {
    const file_path path = stretch_path(h->folder, h->job.stretch);
    buffer bytes = {0};
    if (harness_succeeded(h, file_read_whole(path.text, &bytes, &h->finding.error))) {
        reader ticks = reader_of(buffer_span(&bytes));
        const snapshot start = stretch_get_start(&ticks);
        if (join(h, &start) && check_ticks(h, h->job.checks, start.state, ticks) &&
            check_is_in(h->job.checks, CHECK_REWIND) && restore(h, &start)) {
            check_ticks(h, 0, start.state, ticks);
        }
    }
    buffer_free(&bytes);
}
