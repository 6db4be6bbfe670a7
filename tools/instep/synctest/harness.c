#include "tools/instep/synctest/harness.h"

#include "tools/instep/synctest/fake_libc.h"

bool harness_succeeded(harness *h, instep_status status) {
    if (status != INSTEP_OK) {
        const bool ours = status == INSTEP_ERROR_FILE || status == INSTEP_ERROR_MEMORY;
        h->finding.outcome = ours ? OUTCOME_CANNOT_RUN : OUTCOME_ERROR;
    }
    return status == INSTEP_OK;
}

void harness_note_progress(harness *h, uint64_t tick, bool in_bot) {
    if (tick != h->progress.tick || in_bot != h->progress.in_bot) {
        h->progress = (progress){tick, h->progress.notes + 1, in_bot};
        progress_note(h->progress_file, h->progress);
    }
    h->finding.tick = tick;
}

static uint8_t fill_for(const harness *h, check c, uint64_t tick) {
    return poison_byte(check_is_in(h->job.checks, c), tick);
}

static void prepare(harness *h, uint64_t tick) {
    harness_note_progress(h, tick, false);
    fake_libc_begin_tick(tick, h->job.setup.tick_rate);
    poison_stack(fill_for(h, CHECK_UNSET_MEMORY, tick));
}

bool harness_new_world(harness *h) {
    world_destroy(h->world);
    prepare(h, 0);
    h->world = world_create(h->rules, &h->job.setup, &h->finding.error);
    return harness_succeeded(h, h->world ? INSTEP_OK : h->finding.error.status);
}

bool harness_load(harness *h, const snapshot *from) {
    prepare(h, from->tick);
    return harness_succeeded(h, world_load(h->world, from, &h->finding.error));
}

bool harness_load_second(harness *h, const snapshot *from) {
    if (!h->second) {
        h->second = world_create(h->rules, &h->job.setup, &h->finding.error);
    }
    return harness_succeeded(h, h->second ? world_load(h->second, from, &h->finding.error)
                                          : h->finding.error.status);
}

bool harness_step(harness *h, span frame) {
    const uint64_t tick = world_tick(h->world) + 1;
    if (!harness_succeeded(h, world_feed(h->world, frame, &h->finding.error))) {
        return false;
    }
    if (h->poisoner) {
        poison_state(h->poisoner, world_state(h->world), fill_for(h, CHECK_PADDING, tick),
                     fill_for(h, CHECK_DEAD_SLOTS, tick));
    }
    memset(world_last_step(h->world)->scratch, fill_for(h, CHECK_SCRATCH, tick),
           h->rules->game.scratch_size);
    prepare(h, tick);
    world_step(h->world, 0);
    return true;
}

bool harness_encode(harness *h) {
    prepare(h, world_tick(h->world));
    return harness_succeeded(h, world_encode(h->world, &h->state, &h->finding.error));
}

bool harness_expect_state(harness *h, span expected) {
    if (!harness_encode(h)) {
        return false;
    }
    if (span_equal(buffer_span(&h->state), expected)) {
        return true;
    }
    h->finding.outcome = OUTCOME_DESYNC;
    put_bytes(&h->finding.expected, expected.data, expected.size);
    put_bytes(&h->finding.actual, h->state.data, h->state.size);
    return false;
}
