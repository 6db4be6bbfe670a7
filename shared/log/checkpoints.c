#include "log/checkpoints.h"

#include "base/arithmetic.h"

enum {
    LEAST_SPACING_S = 2
};

void checkpoints_plan(checkpoints *c, uint64_t last_tick, uint32_t tick_rate) {
    c->slot_ticks =
        max_u64((uint64_t)LEAST_SPACING_S * tick_rate, last_tick / CHECKPOINT_SLOTS + 1);
    c->spacing = c->slot_ticks;
}

bool checkpoints_want(const checkpoints *c, uint64_t tick) {
    return c->spacing > 0 && tick > 0 && tick % c->spacing == 0 &&
           c->slots[tick / c->slot_ticks - 1].stored.snapshot.tick == 0;
}

static size_t size_of(const checkpoint *kept) {
    return kept->stored.roster.capacity + kept->stored.state.capacity;
}

static void empty(checkpoint *kept) {
    stored_state_free(&kept->stored);
    *kept = (checkpoint){0};
}

static void fill(checkpoint *kept, const world *w, span state, uint64_t hash) {
    stored_state *stored = &kept->stored;
    world_encode_roster(w, &stored->roster);
    buffer_clear(&stored->state);
    put_bytes(&stored->state, state.data, state.size);
    stored->snapshot =
        (snapshot){world_tick(w), buffer_span(&stored->roster), buffer_span(&stored->state)};
    kept->hash = hash;
    if (!state.data || stored->roster.failed || stored->state.failed) {
        empty(kept);
    }
}

static void thin_out(checkpoints *c) {
    c->spacing *= 2;
    for (size_t i = 0; i < CHECKPOINT_SLOTS; i++) {
        if (c->slots[i].stored.snapshot.tick % c->spacing != 0) {
            c->bytes -= size_of(&c->slots[i]);
            empty(&c->slots[i]);
        }
    }
}

void checkpoints_add(checkpoints *c, const world *w, span state, uint64_t hash) {
    checkpoint *slot = &c->slots[world_tick(w) / c->slot_ticks - 1];
    fill(slot, w, state, hash);
    c->bytes += size_of(slot);
    while (c->bytes > CHECKPOINT_BYTES) {
        thin_out(c);
    }
}

void checkpoints_set_bookmark(checkpoints *c, const world *w, span state, uint64_t hash) {
    fill(&c->bookmark, w, state, hash);
}

const checkpoint *checkpoints_before(const checkpoints *c, uint64_t tick) {
    const checkpoint *best = NULL;
    uint64_t best_tick = 0;
    for (size_t i = 0; i <= CHECKPOINT_SLOTS; i++) {
        const checkpoint *kept = i < CHECKPOINT_SLOTS ? &c->slots[i] : &c->bookmark;
        if (kept->stored.snapshot.tick > best_tick && kept->stored.snapshot.tick < tick) {
            best = kept;
            best_tick = kept->stored.snapshot.tick;
        }
    }
    return best;
}

void checkpoints_free(checkpoints *c) {
    empty(&c->bookmark);
    for (size_t i = 0; i < CHECKPOINT_SLOTS; i++) {
        empty(&c->slots[i]);
    }
}
