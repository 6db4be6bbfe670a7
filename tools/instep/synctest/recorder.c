// Plays the match once, undisturbed, and writes down every frame and state. A faulty game may never
// repeat them, so all evidence is kept the first time.
#include <instep/system.h>

#include "base/error.h"
#include "platform/os/files.h"
#include "tools/instep/synctest/cast.h"
#include "tools/instep/synctest/subject.h"

enum {
    STRETCH_TICKS = 97, // a prime, so that late joins fall on every phase of a game's own cycles
    STRETCH_BYTES = 16 * 1024 * 1024,
    POLL_US = 2000
};

typedef struct recorder {
    subject *subject;
    cast *cast;
    buffer stretch, before;
} recorder;

static bool record_tick(recorder *r) {
    subject *s = r->subject;
    const uint64_t tick = world_tick(s->world);
    const buffer spare = r->before;
    r->before = s->state;
    s->state = spare;

    span frame;
    subject_note(s, tick, true);
    if (!subject_accepts(s, cast_play(r->cast, s->world, &frame, &s->finding.error)) ||
        !subject_expect(s, buffer_span(&r->before)) || !subject_step(s, frame) ||
        !subject_encode(s)) {
        return false;
    }
    put_span(&r->stretch, frame);
    put_span(&r->stretch, buffer_span(&s->state));
    return true;
}

// Waits until the stretch before has been checked and removed, so that the disk holds little.
static instep_status hand_over(const recorder *r, uint32_t number, instep_error *error) {
    const file_path earlier = stretch_path(r->subject->folder, number - 1);
    const file_path path = stretch_path(r->subject->folder, number);
    while (path_exists(earlier.text)) {
        instep_sleep_us(POLL_US);
    }
    return r->stretch.failed
               ? error_no_memory(error)
               : file_write_private(path.text, r->stretch.data, r->stretch.size, error);
}

static bool record_stretch(recorder *r, uint32_t number) {
    subject *s = r->subject;
    const uint64_t first = world_tick(s->world);
    world_encode_roster(s->world, &s->roster);
    buffer_clear(&r->stretch);
    stretch_put_start(&r->stretch,
                      &(snapshot){first, buffer_span(&s->roster), buffer_span(&s->state)});
    do {
        if (!record_tick(r)) {
            return false;
        }
    } while (world_tick(s->world) < s->job.last_tick &&
             world_tick(s->world) < first + STRETCH_TICKS && r->stretch.size < STRETCH_BYTES);
    return subject_accepts(s, hand_over(r, number, &s->finding.error));
}

void record_match(subject *s) {
    recorder r = {.subject = s, .cast = cast_create(s->rules, &s->job.setup)};
    bool going = subject_renew(s) && subject_encode(s);
    for (uint32_t number = 0; going && world_tick(s->world) < s->job.last_tick; number++) {
        going = record_stretch(&r, number);
    }
    cast_destroy(r.cast);
    buffer_free(&r.stretch);
    buffer_free(&r.before);
}
