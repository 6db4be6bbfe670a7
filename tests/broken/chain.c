#include "chain.h"

#include <stdlib.h>

typedef struct link {
    struct link *next;
    uint8_t value;
} link;

typedef struct chain {
    link *first;
    uint32_t count;
    uint8_t sum;
    chain_fault fault;
} chain;

static void cut(chain *c) {
    while (c->first) {
        link *next = c->first->next;
        free(c->first);
        c->first = next;
    }
    c->count = 0;
}

static void push(chain *c, uint8_t value) {
    link *added = malloc(sizeof *added);
    if (!added) {
        abort();
    }
    *added = (link){c->first, value};
    c->first = added;
    c->count++;
}

static void *create(const instep_setup *setup) {
    static chain shared;
    const chain_fault fault = (chain_fault)setup->settings[0];
    chain *c = fault == CHAIN_SHARED ? &shared : calloc(1, sizeof *c);
    if (c) {
        cut(c);
        *c = (chain){.sum = (uint8_t)setup->seed, .fault = fault};
    }
    return c;
}

static void destroy(void *state) {
    chain *c = state;
    cut(c);
    if (c->fault != CHAIN_SHARED) {
        free(c);
    }
}

static void step(void *state, const instep_tick *tick) {
    chain *c = state;
    const uint8_t *held = tick->held;
    c->sum++;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        c->sum = (uint8_t)(c->sum + held[seat]);
    }
    if (c->count == CHAIN_MAX_LINKS) {
        cut(c);
    }
    push(c, c->sum);
}

static void flatten(const chain *c, uint8_t *sum, uint8_t *values) {
    *sum = c->sum;
    for (const link *each = c->first; each; each = each->next) {
        *values++ = each->value;
    }
}

static void rebuild(chain *c, uint8_t sum, const uint8_t *values, size_t count) {
    cut(c);
    if (c->fault != CHAIN_FORGETS) {
        c->sum = sum;
    }
    while (count > 0) {
        push(c, values[--count]);
    }
}

static size_t save_struct(const void *state, void *bytes, size_t capacity) {
    chain_saved *saved = bytes;
    if (capacity >= sizeof *saved) {
        saved->links_count = ((const chain *)state)->count;
        flatten(state, &saved->sum, saved->links);
    }
    return sizeof *saved;
}

static bool load_struct(void *state, const void *bytes, size_t size) {
    const chain_saved *saved = bytes;
    rebuild(state, saved->sum, saved->links, saved->links_count);
    return size == sizeof *saved;
}

static size_t save_bytes(const void *state, void *bytes, size_t capacity) {
    const size_t size = 1 + (size_t)((const chain *)state)->count;
    if (capacity >= size) {
        flatten(state, bytes, (uint8_t *)bytes + 1);
    }
    return size;
}

static bool load_bytes(void *state, const void *bytes, size_t size) {
    const uint8_t *saved = bytes;
    if (size == 0 || size > 1 + CHAIN_MAX_LINKS) {
        return false;
    }
    rebuild(state, saved[0], saved + 1, size - 1);
    return true;
}

static const instep_setting fault = {"fault", "which fault to switch on", 0, CHAIN_SHARED, 0};

#define CHAIN_RULES                                                                                \
    .api = INSTEP_GAME_API, .name = "chain", .held = INSTEP_TYPE(instep_u8), .settings = &fault,   \
    .setting_count = 1, .step = step, .create = create, .destroy = destroy

const instep_game described_chain = {CHAIN_RULES, .state = INSTEP_TYPE(chain_saved),
                                     .save = save_struct, .load = load_struct};
const instep_game undescribed_chain = {CHAIN_RULES, .save = save_bytes, .load = load_bytes};

#ifdef MODULE_GAME
INSTEP_MODULE(MODULE_GAME)
#endif
