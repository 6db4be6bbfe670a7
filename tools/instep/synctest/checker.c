// Plays one recorded stretch again, under the job's checks, and compares every state.
#include "tools/instep/synctest/subject.h"

enum {
    RELOAD_TICKS = 7 // making a game anew can cost far more than a step
};

static bool step_to(subject *s, span frame, span expected) {
    return subject_step(s, frame) && subject_expect(s, expected);
}

static bool restore(subject *s, const snapshot *from) {
    return subject_load(s, from) && subject_expect(s, from->state);
}

static bool check_tick(subject *s, check_set checks, span before, span frame, span after) {
    world_encode_roster(s->world, &s->roster);
    const snapshot start = {world_tick(s->world), buffer_span(&s->roster), before};
    if (check_is_in(checks, CHECK_RELOAD) && start.tick % RELOAD_TICKS == 0 &&
        !(subject_renew(s) && restore(s, &start))) {
        return false;
    }
    if (!step_to(s, frame, after)) {
        return false;
    }
    if (check_is_in(checks, CHECK_SECOND_COPY) && start.tick % RELOAD_TICKS == 0 &&
        !(subject_load_second(s, &start) && subject_expect(s, after))) {
        return false;
    }
    return !check_is_in(checks, CHECK_RESTORE) || (restore(s, &start) && step_to(s, frame, after));
}

static bool check_ticks(subject *s, check_set checks, span state, reader ticks) {
    bool same = true;
    while (same && ticks.left > 0) {
        const span before = state;
        const span frame = get_span(&ticks);
        state = get_span(&ticks);
        same = check_tick(s, checks, before, frame, state);
    }
    return same;
}

// Those who are there from the start make tick 0 themselves; others are sent a snapshot.
static bool join(subject *s, const snapshot *start) {
    return subject_renew(s) &&
           (start->tick == 0 ? subject_expect(s, start->state) : restore(s, start));
}

void check_stretch(subject *s) {
    const file_path path = stretch_path(s->folder, s->job.stretch);
    buffer bytes = {0};
    if (subject_accepts(s, file_read_whole(path.text, &bytes, &s->finding.error))) {
        reader ticks = reader_of(buffer_span(&bytes));
        const snapshot start = stretch_get_start(&ticks);
        if (join(s, &start) && check_ticks(s, s->job.checks, start.state, ticks) &&
            check_is_in(s->job.checks, CHECK_REWIND) && restore(s, &start)) {
            check_ticks(s, 0, start.state, ticks);
        }
    }
    buffer_free(&bytes);
}
