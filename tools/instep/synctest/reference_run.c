#include "tools/instep/synctest/reference_run.h"

#include <instep/system.h>

#include "base/error.h"
#include "platform/os/files.h"
#include "tools/instep/synctest/players.h"

enum {
    STRETCH_TICKS = 97, // a prime, so that late joins fall on every phase of a game's own cycles
    STRETCH_BYTES = 16 * 1024 * 1024,
    POLL_US = 2000
};

typedef struct reference_run {
    harness *harness;
    players *players;
    buffer stretch, before;
} reference_run;

static bool record_tick(reference_run *r) {
    harness *h = r->harness;
    const uint64_t tick = world_tick(h->world);
    const buffer spare = r->before;
    r->before = h->state;
    h->state = spare;

    span frame;
    harness_note_progress(h, tick, true);
    if (!harness_succeeded(h,
                           players_make_frame(r->players, h->world, &frame, &h->finding.error)) ||
        !harness_expect_state(h, buffer_span(&r->before)) || !harness_step(h, frame) ||
        !harness_encode(h)) {
        return false;
    }
    put_span(&r->stretch, frame);
    put_span(&r->stretch, buffer_span(&h->state));
    return true;
}

// Waits until the stretch before has been checked and removed, so that the disk holds little.
static instep_status write_stretch(const reference_run *r, uint32_t number, instep_error *error) {
    const file_path earlier = stretch_path(r->harness->folder, number - 1);
    const file_path path = stretch_path(r->harness->folder, number);
    while (path_exists(earlier.text)) {
        instep_sleep_us(POLL_US);
    }
    return r->stretch.failed
               ? error_no_memory(error)
               : file_write_private(path.text, r->stretch.data, r->stretch.size, error);
}

static bool record_stretch(reference_run *r, uint32_t number) {
    harness *h = r->harness;
    const uint64_t first = world_tick(h->world);
    world_encode_roster(h->world, &h->roster);
    buffer_clear(&r->stretch);
    stretch_put_start(&r->stretch,
                      &(snapshot){first, buffer_span(&h->roster), buffer_span(&h->state)});
    do {
        if (!record_tick(r)) {
            return false;
        }
    } while (world_tick(h->world) < h->job.last_tick &&
             world_tick(h->world) < first + STRETCH_TICKS && r->stretch.size < STRETCH_BYTES);
    return harness_succeeded(h, write_stretch(r, number, &h->finding.error));
}

void reference_run_record(harness *h) {
    reference_run r = {.harness = h, .players = players_create(h->rules, &h->job.setup)};
    bool going = harness_new_world(h) && harness_encode(h);
    for (uint32_t number = 0; going && world_tick(h->world) < h->job.last_tick; number++) {
        going = record_stretch(&r, number);
    }
    players_destroy(r.players);
    buffer_free(&r.stretch);
    buffer_free(&r.before);
}
