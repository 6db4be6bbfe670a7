#include "server/core/referee/simulator.h"

#include "base/error.h"
#include "base/memory.h"
#include "server/core/referee/history.h"

typedef struct simulator {
    referee referee;
    world *world;
    history history;
    instep_observer observer;
    recorder *recorder;
    span stepped_frame; // during frame_sealed
} simulator;

static instep_status remember(simulator *s, span frame, instep_error *error) {
    const instep_status status = history_add(&s->history, s->world, frame, error);
    if (status == INSTEP_OK) {
        s->referee.tick = world_tick(s->world);
        s->referee.hash = history_at(&s->history, s->referee.tick)->hash;
        s->referee.largest_snapshot_bytes = s->history.largest_bytes;
    }
    return status;
}

static snapshot state_before_step(void *user) {
    const simulator *s = user;
    return history_snapshot(&s->history, s->referee.tick);
}

static span stepped_frame(void *user, uint64_t tick) {
    (void)tick;
    return ((const simulator *)user)->stepped_frame;
}

static instep_status frame_sealed(referee *self, span body, instep_error *error) {
    simulator *s = (simulator *)self;
    instep_status status = world_feed(s->world, body, error);
    if (status != INSTEP_OK) {
        return status;
    }
    s->stepped_frame = body;
    const step_attempt attempt = {.from = self->tick,
                                  .tick = self->tick + 1,
                                  .user = s,
                                  .state_before = state_before_step,
                                  .frame_body = stepped_frame};
    recorder_step(s->recorder, s->world, &attempt);
    status = remember(s, body, error);
    if (status != INSTEP_OK && status != INSTEP_ERROR_MEMORY) {
        recorder_step_overflowed(s->recorder, &attempt);
    }
    if (status == INSTEP_OK && s->observer.tick) {
        s->observer.tick(s->observer.user, world_last_step(s->world), self->state, self->hash);
    }
    return status;
}

static bool checked_frame(const referee *self, uint64_t tick, sealed_frame *frame) {
    const history_entry *entry = history_at(&((const simulator *)self)->history, tick);
    if (entry) {
        *frame = (sealed_frame){buffer_span(&entry->frame), (uint32_t)entry->hash};
    }
    return entry != NULL;
}

static state_answer request_state(referee *self, uint64_t tick, snapshot *state) {
    *state = history_snapshot(&((simulator *)self)->history, tick);
    return state->state.data ? STATE_READY : STATE_GONE;
}

static void destroy(referee *self) {
    simulator *s = (simulator *)self;
    history_close(&s->history);
    world_destroy(s->world);
    memory_free(s);
}

referee *simulator_create(const rules *r, const instep_setup *setup, size_t history_bytes,
                          instep_observer observer, recorder *log, instep_error *error) {
    static const referee_kind kind = {frame_sealed, checked_frame, request_state, destroy};
    simulator *s = memory_allocate(1, sizeof *s);
    if (!s || !history_open(&s->history, setup->tick_rate, history_bytes)) {
        memory_free(s);
        error_no_memory(error);
        return NULL;
    }
    s->observer = observer;
    s->recorder = log;
    s->world = world_create(r, setup, error);
    if (!s->world || remember(s, (span){0}, error) != INSTEP_OK) {
        destroy(&s->referee);
        return NULL;
    }
    s->referee.kind = &kind;
    s->referee.state = world_state(s->world);
    s->referee.max_snapshot_bytes = rules_max_snapshot_size(r, setup->seat_count);
    return &s->referee;
}
