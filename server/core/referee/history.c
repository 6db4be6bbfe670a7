#include "server/core/referee/history.h"

#include <assert.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    KEPT_S = 10
};

bool history_open(history *h, uint32_t tick_rate, size_t budget_bytes) {
    *h = (history){.capacity = KEPT_S * tick_rate + 1, .budget_bytes = budget_bytes};
    h->ring = memory_allocate(h->capacity, sizeof *h->ring);
    return h->ring != NULL;
}

void history_close(history *h) {
    for (uint32_t i = 0; h->ring && i < h->capacity; i++) {
        buffer_free(&h->ring[i].frame);
        buffer_free(&h->ring[i].roster);
        buffer_free(&h->ring[i].state);
    }
    memory_free(h->ring);
}

static size_t bytes_of(const history_entry *m) {
    return m->roster.capacity + m->state.capacity;
}

// Frees the oldest states while another would not fit, passing the last one's memory on to `next`.
static void make_room(history *h, history_entry *next) {
    if (h->end - h->first_state == h->capacity) {
        h->state_bytes -= bytes_of(next);
        h->first_state++;
    }
    while (h->first_state < h->end && h->state_bytes + h->largest_bytes > h->budget_bytes) {
        history_entry *oldest = &h->ring[h->first_state++ % h->capacity];
        h->state_bytes -= bytes_of(oldest);
        buffer_free(&next->roster);
        buffer_free(&next->state);
        next->roster = oldest->roster;
        next->state = oldest->state;
        oldest->roster = oldest->state = (buffer){0};
    }
}

instep_status history_add(history *h, world *w, span frame, instep_error *error) {
    assert(world_tick(w) == h->end);
    history_entry *next = &h->ring[h->end % h->capacity];
    make_room(h, next);
    assert(h->first_state <= h->end && h->end - h->first_state < h->capacity);
    buffer_clear(&next->frame);
    put_bytes(&next->frame, frame.data, frame.size);
    world_encode_roster(w, &next->roster);
    const instep_status status = world_encode(w, &next->state, error);
    if (status != INSTEP_OK) {
        return status;
    }
    if (next->frame.failed || next->roster.failed) {
        return error_no_memory(error);
    }
    next->hash = hash_bytes(buffer_span(&next->state));
    h->state_bytes += bytes_of(next);
    if (h->largest_bytes < next->roster.size + next->state.size) {
        h->largest_bytes = next->roster.size + next->state.size;
    }
    h->end++;
    return INSTEP_OK;
}

const history_entry *history_at(const history *h, uint64_t tick) {
    return tick < h->end && h->end - tick <= h->capacity ? &h->ring[tick % h->capacity] : NULL;
}

snapshot history_snapshot(const history *h, uint64_t tick) {
    const history_entry *m = tick >= h->first_state ? history_at(h, tick) : NULL;
    return m ? (snapshot){tick, buffer_span(&m->roster), buffer_span(&m->state)}
             : (snapshot){.tick = tick};
}
