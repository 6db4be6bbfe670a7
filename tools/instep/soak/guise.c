// A game whose state Instep holds, made to look like one that holds its own. Beside that state is a
// word that is zero until a fault is planted, so a desync never heals and never upsets the game.
#include <stdlib.h>

#include "tools/instep/soak/soak.h"

typedef struct guised_state {
    uint64_t taint;
    max_align_t inner[];
} guised_state;

// Global, as a game's functions take no user pointer.
static soak *current;

static void *create(const instep_setup *setup) {
    // With as much again, for a `step` that overfills a list.
    const size_t size = 2 * schema_struct_size(current->rules->state);
    guised_state *state = calloc(1, sizeof *state + size);
    if (state && current->rules->game.init) {
        current->rules->game.init(state->inner, setup);
    }
    return state;
}

static void step(void *state, const instep_tick *tick) {
    guised_state *guised = state;
    current->rules->game.step(guised->inner, tick);
    const actor *a = current->updating;
    if (a && a->planted_tick == tick->number) {
        guised->taint = 1 + a->machine->index;
    }
}

static span encode(const guised_state *state) {
    buffer *out = &current->saved;
    buffer_clear(out);
    instep_error error;
    if (schema_encode(current->rules->state, state->inner, out, &error) != INSTEP_OK) {
        soak_fail(current, "%s", error.message);
    }
    put_uint(out, state->taint, sizeof state->taint);
    return buffer_span(out);
}

static uint64_t hash(const void *state) {
    return ~hash_bytes(encode(state));
}

static size_t save(const void *state, void *bytes, size_t capacity) {
    const span saved = encode(state);
    if (saved.data && saved.size <= capacity) {
        memcpy(bytes, saved.data, saved.size);
    }
    return saved.size;
}

static bool load(void *state, const void *bytes, size_t size) {
    guised_state *guised = state;
    reader in = reader_of((span){bytes, size});
    const span inner = get_bytes(&in, sub_or_zero(size, sizeof guised->taint));
    guised->taint = get_uint(&in, sizeof guised->taint);
    return reader_done(&in) &&
           schema_decode_over(current->rules->state, inner, guised->inner, NULL) == INSTEP_OK;
}

static bool validate(const void *state, const instep_setup *setup) {
    const instep_game *game = &current->rules->game;
    return !game->validate || game->validate(((const guised_state *)state)->inner, setup);
}

instep_game guise_put_on(soak *s) {
    current = s;
    const instep_game *game = &s->rules->game;
    if (s->guise == GUISE_NONE) {
        return *game;
    }
    return (instep_game){.api = INSTEP_GAME_API,
                         .name = game->name,
                         .rules_version = game->rules_version,
                         .max_players = game->max_players,
                         .held = game->held,
                         .command = game->command,
                         .settings = game->settings,
                         .setting_count = game->setting_count,
                         .scratch_size = game->scratch_size,
                         .content = game->content,
                         .content_count = game->content_count,
                         .create = create,
                         .destroy = free,
                         .step = step,
                         .validate = validate,
                         .hash = s->guise & GUISE_HASHES ? hash : NULL,
                         .save = s->guise & GUISE_SAVES ? save : NULL,
                         .load = s->guise & GUISE_SAVES ? load : NULL};
}

// A process knows a `single_world` game by its `step`, so each such client needs its own. The count
// keeps a linker from folding them into one.
static volatile uint64_t single_steps[SINGLE_WORLDS];
#define SINGLE_STEP(n)                                                                             \
    static void step##n(void *state, const instep_tick *tick) {                                    \
        single_steps[n]++;                                                                         \
        step(state, tick);                                                                         \
    }
SINGLE_STEP(0)
SINGLE_STEP(1)
SINGLE_STEP(2)
SINGLE_STEP(3)
SINGLE_STEP(4)
SINGLE_STEP(5)
SINGLE_STEP(6)
SINGLE_STEP(7)

void guise_make_single(instep_game *game, uint32_t index) {
    static void (*const steps[SINGLE_WORLDS])(void *, const instep_tick *) = {
        step0, step1, step2, step3, step4, step5, step6, step7};
    game->single_world = true;
    game->step = steps[index];
}

const void *guise_inner(const soak *s, const void *state) {
    return s->guise == GUISE_NONE ? state : ((const guised_state *)state)->inner;
}

bool guise_is_tainted(const soak *s, const void *state) {
    return s->guise != GUISE_NONE && ((const guised_state *)state)->taint != 0;
}
