// Modules that must not load, chosen by a definition.
#include <instep/game.h>

typedef struct wide {
    uint64_t count;
} wide;

#ifdef INVALID_SCHEMA
#define WIDE(FIELD, ARRAY, LIST) FIELD(instep_u32, count)
#else
#define WIDE(FIELD, ARRAY, LIST) FIELD(instep_u64, count)
#endif
INSTEP_DESCRIBE(wide, WIDE)

#ifdef NEWER_API
#define API (INSTEP_GAME_API + 1)
#else
#define API INSTEP_GAME_API
#endif

static void step(void *state, const instep_tick *tick) {
    ((wide *)state)->count = tick->number;
}

const instep_game refused = {
    .api = API, .name = "refused", .state = INSTEP_TYPE(wide), .step = step};

#ifndef NO_ENTRY_POINT
INSTEP_MODULE(refused)
#endif
