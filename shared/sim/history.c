#include "sim/history.h"

#include <assert.h>

#include "base/memory.h"

bool history_open(history *h, uint32_t tick_rate, size_t budget_bytes) {
    *h = (history){.capacity = HISTORY_S * tick_rate + 1, .budget_bytes = budget_bytes};
    h->ring = memory_allocate(h->capacity, sizeof *h->ring);
    return h->ring != NULL;
}

static void free_states(history *h) {
    for (uint32_t i = 0; h->ring && i < h->capacity; i++) {
        buffer_free(&h->ring[i].roster);
        buffer_free(&h->ring[i].state);
    }
    h->state_bytes = 0;
}

void history_close(history *h) {
    free_states(h);
    memory_free(h->ring);
    *h = (history){0};
}

static size_t bytes_of(const history_entry *m) {
    return m->roster.capacity + m->state.capacity;
}

// Frees the oldest states while another would not fit, passing the last one's memory on to `next`.
static void make_room(history *h, history_entry *next) {
    if (h->end - h->first == h->capacity) {
        h->state_bytes -= bytes_of(next);
        h->first++;
    }
    while (h->first < h->end && h->state_bytes + h->largest_bytes > h->budget_bytes) {
        history_entry *oldest = &h->ring[h->first++ % h->capacity];
        h->state_bytes -= bytes_of(oldest);
        buffer_free(&next->roster);
        buffer_free(&next->state);
        next->roster = oldest->roster;
        next->state = oldest->state;
        oldest->roster = oldest->state = (buffer){0};
    }
}

history_entry *history_begin(history *h, uint64_t tick) {
    if (tick != h->end) {
        free_states(h);
        h->first = h->end = tick;
    }
    history_entry *next = &h->ring[h->end % h->capacity];
    make_room(h, next);
    assert(h->first <= h->end && h->end - h->first < h->capacity);
    buffer_clear(&next->roster);
    buffer_clear(&next->state);
    return next;
}

bool history_commit(history *h) {
    const history_entry *next = &h->ring[h->end % h->capacity];
    if (next->roster.failed || next->state.failed) {
        return false;
    }
    h->state_bytes += bytes_of(next);
    if (h->largest_bytes < next->roster.size + next->state.size) {
        h->largest_bytes = next->roster.size + next->state.size;
    }
    h->end++;
    return true;
}

const history_entry *history_at(const history *h, uint64_t tick) {
    return tick >= h->first && tick < h->end ? &h->ring[tick % h->capacity] : NULL;
}

snapshot history_snapshot(const history *h, uint64_t tick) {
    const history_entry *m = history_at(h, tick);
    return m ? (snapshot){tick, buffer_span(&m->roster), buffer_span(&m->state)}
             : (snapshot){.tick = tick};
}
