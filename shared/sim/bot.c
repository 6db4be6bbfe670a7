#include "sim/bot.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "sim/layout.h"

// On average, a random player changes its held input and sends a command once in this many turns.
enum {
    HELD_TURNS = 10,
    COMMAND_TURNS = 20
};

struct bot {
    const rules *rules;
    instep_setup setup;
    instep_rng rng;
    bool random;
    size_t command_size;
    instep_bot turn;
};

// Returns mostly small numbers, since those are the ones that games give a meaning to. Sometimes it
// returns an extreme of the type, or any value at all.
static uint64_t random_integer(instep_rng *rng, instep_kind kind) {
    const uint64_t top_bit = UINT64_C(1) << (8 * kind_width(kind) - 1);
    const uint64_t extremes[] = {0, UINT64_MAX, top_bit, top_bit - 1};
    const uint32_t choice = instep_rng_below(rng, 8);
    if (choice == 0) {
        return extremes[instep_rng_below(rng, 4)];
    }
    if (choice < 3) {
        return instep_rng_u64(rng);
    }
    const uint32_t magnitude = choice < 6 ? 1 : 15;
    if (kind == INSTEP_KIND_FIX) {
        const uint32_t most = magnitude * INSTEP_FIX_ONE;
        return (uint64_t)instep_rng_below(rng, 2 * most + 1) - most;
    }
    return (uint64_t)instep_rng_below(rng, 2 * magnitude + 2) -
           (kind_is_signed(kind) ? magnitude : 0);
}

// Floats stay finite, as the bits of a NaN that passes through arithmetic are not portable.
static void fill_scalar(instep_rng *rng, instep_kind kind, uint8_t *place) {
    if (kind == INSTEP_KIND_BOOL) {
        *place = (uint8_t)instep_rng_below(rng, 2);
    } else if (kind == INSTEP_KIND_F32 || kind == INSTEP_KIND_F64) {
        const double wide = ((double)instep_rng_below(rng, 2049) - 1024) / 1024;
        const float narrow = (float)wide;
        memcpy(place, kind == INSTEP_KIND_F32 ? (const void *)&narrow : &wide, kind_width(kind));
    } else {
        const uint64_t bits = random_integer(rng, kind);
        const size_t width = kind_width(kind);
        for (size_t i = 0; i < width; i++) {
            place[machine_is_little_endian() ? i : width - 1 - i] = (uint8_t)(bits >> (8 * i));
        }
    }
}

// `room` is how many encoded bytes lists may still add.
static uint32_t random_count(instep_rng *rng, const schema_node *list, size_t *room) {
    const uint32_t usual_most = instep_rng_below(rng, 16) == 0 ? 64 : 4;
    const size_t fits = *room / list->min_size;
    const uint32_t most = (uint32_t)min_u64(min_u64(usual_most, list->length), fits);
    const uint32_t count = instep_rng_below(rng, most + 1);
    *room -= count * list->min_size;
    return count;
}

static void fill_element(instep_rng *rng, const schema_node *node, uint8_t *place, size_t *room) {
    if (node->kind != INSTEP_KIND_STRUCT) {
        fill_scalar(rng, node->kind, place);
    }
    for (uint32_t f = 0; f < node->field_count; f++) {
        const schema_node *field = &node->fields[f];
        uint32_t count = field->length;
        if (field->shape == INSTEP_SHAPE_LIST) {
            count = random_count(rng, field, room);
            memcpy(place + field->count_offset, &count, sizeof count);
        }
        for (uint32_t i = 0; i < count; i++) {
            fill_element(rng, field, place + field->offset + i * field->stride, room);
        }
    }
}

static bool maybe_fill(bot *b, const schema *s, uint32_t turns, void *object) {
    if (!s || instep_rng_below(&b->rng, turns) != 0) {
        return false;
    }
    size_t room = INSTEP_MAX_COMMAND_BYTES - s->nodes->min_size;
    fill_element(&b->rng, s->nodes, object, &room);
    return true;
}

bot *bot_create(const rules *r, const instep_setup *setup, uint32_t seat, uint64_t seed,
                bool random) {
    bot *b = memory_allocate(1, sizeof *b);
    if (!b) {
        return NULL;
    }
    // Seats that share a seed must not share a sequence.
    instep_rng mixer = instep_rng_seed(seed);
    mixer = instep_rng_seed(instep_rng_u64(&mixer) ^ seat);
    *b = (bot){.rules = r,
               .setup = *setup,
               .rng = instep_rng_seed(instep_rng_u64(&mixer)),
               .random = random || !r->game.bot,
               .command_size = r->command ? schema_struct_size(r->command) : 1};
    b->turn = (instep_bot){.seat = seat,
                           .setup = &b->setup,
                           .rng = &b->rng,
                           .memory = memory_allocate(1, r->game.bot_memory_size + 1),
                           .held = memory_allocate(1, r->held ? schema_struct_size(r->held) : 1),
                           .command = memory_allocate(1, b->command_size)};
    if (!b->turn.memory || !b->turn.held || !b->turn.command) {
        bot_destroy(b);
        return NULL;
    }
    return b;
}

void bot_destroy(bot *b) {
    if (b) {
        memory_free(b->turn.memory);
        memory_free(b->turn.held);
        memory_free(b->turn.command);
        memory_free(b);
    }
}

bot_turn bot_play(bot *b, const void *state, uint64_t tick) {
    const rules *r = b->rules;
    b->turn.tick = tick;
    memset(b->turn.command, 0, b->command_size);
    bool sends = false;
    if (b->random) {
        maybe_fill(b, r->held, HELD_TURNS, b->turn.held);
        sends = maybe_fill(b, r->command, COMMAND_TURNS, b->turn.command);
    } else {
        sends = r->game.bot(state, &b->turn);
    }
    return (bot_turn){r->held ? b->turn.held : NULL, sends && r->command ? b->turn.command : NULL};
}
