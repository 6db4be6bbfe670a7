#include "client/core/simulation/effects.h"

#include "base/memory.h"

enum {
    SLOT_BITS = 13,
    SLOTS = 1 << SLOT_BITS,
    PROBES = 16,
    MOST_FRESH = 4096
};

struct seen_effect {
    uint64_t name;       // kind and key
    uint64_t until_tick; // 0 in a slot that was never used
};

void effects_free(effect_filter *filter) {
    memory_free(filter->seen);
    buffer_free(&filter->fresh);
}

void effects_begin(effect_filter *filter) {
    buffer_clear(&filter->fresh);
    filter->given = 0;
}

static bool is_new(struct seen_effect *seen, const instep_effect *effect, uint64_t tick,
                   uint64_t window_ticks) {
    const uint64_t name = (uint64_t)effect->kind << 32 | effect->key;
    const uint64_t home = name * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SLOT_BITS);
    struct seen_effect *stalest = &seen[home];
    for (uint64_t i = 0; i < PROBES; i++) {
        struct seen_effect *slot = &seen[(home + i) % SLOTS];
        if (slot->name == name && slot->until_tick > tick) {
            return false;
        }
        if (slot->until_tick < stalest->until_tick) {
            stalest = slot;
        }
    }
    *stalest = (struct seen_effect){name, tick + window_ticks};
    return true;
}

bool effects_take(effect_filter *filter, const instep_tick *step, uint64_t window_ticks) {
    if (step->effects->count == 0) {
        return true;
    }
    if (!filter->seen) {
        filter->seen = memory_allocate(SLOTS, sizeof *filter->seen);
    }
    for (uint32_t i = 0; filter->seen && i < step->effects->count; i++) {
        const instep_effect *effect = &step->effects->items[i];
        if (filter->fresh.size < MOST_FRESH * sizeof *effect &&
            is_new(filter->seen, effect, step->number, window_ticks)) {
            put_bytes(&filter->fresh, effect, sizeof *effect);
        }
    }
    return filter->seen && !filter->fresh.failed;
}

const instep_effect *effects_next(effect_filter *filter) {
    const instep_effect *fresh = (const void *)filter->fresh.data;
    return filter->given < filter->fresh.size / sizeof *fresh ? &fresh[filter->given++] : NULL;
}
