// The game of the logs in this folder, which lives in globals. Its rules must never change. The
// environment variable ODOMETER lists what else it has:
//   saves     `save` and `load`
//   forgets   a `load` that leaves out the distance
//   refuses   a `load` that takes nothing
//   slips     a `step` that goes wrong on tick 30
//   crashes   a `step` that aborts on tick 30
#include <instep/game.h>

#include <stdlib.h>
#include <string.h>

enum {
    FAULT_TICK = 30,
    SAVED_BYTES = 16
};

#define PEDAL(FIELD, ARRAY, LIST) FIELD(instep_u8, pressure)
INSTEP_STRUCT(pedal, PEDAL)

static uint64_t ticks, distance;

static bool has(const char *trait) {
    const char *traits = getenv("ODOMETER");
    return traits && strstr(traits, trait);
}

static void *create(const instep_setup *setup) {
    ticks = 0;
    distance = setup->seed;
    return &ticks;
}

static void destroy(void *state) {
    (void)state;
}

static void step(void *state, const instep_tick *tick) {
    (void)state;
    const pedal *pedals = tick->held;
    ticks++;
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        distance += pedals[seat].pressure + 1U;
    }
    if (ticks == FAULT_TICK && has("crashes")) {
        abort();
    }
    distance += ticks == FAULT_TICK && has("slips");
}

static uint64_t hash(const void *state) {
    (void)state;
    return distance * 1000003 + ticks;
}

static size_t save(const void *state, void *bytes, size_t capacity) {
    (void)state;
    for (size_t i = 0; capacity >= SAVED_BYTES && i < SAVED_BYTES; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)((i < 8 ? ticks : distance) >> i % 8 * 8);
    }
    return SAVED_BYTES;
}

static uint64_t number_at(const uint8_t *bytes) {
    uint64_t number = 0;
    for (size_t i = 0; i < 8; i++) {
        number |= (uint64_t)bytes[i] << i * 8;
    }
    return number;
}

static bool load(void *state, const void *bytes, size_t size) {
    (void)state;
    if (size != SAVED_BYTES || has("refuses")) {
        return false;
    }
    ticks = number_at(bytes);
    if (!has("forgets")) {
        distance = number_at((const uint8_t *)bytes + 8);
    }
    return true;
}

static bool drive(const void *state, const instep_bot *bot) {
    (void)state;
    if (bot->tick % 16 == 0) {
        ((pedal *)bot->held)->pressure = (uint8_t)instep_rng_below(bot->rng, 100);
    }
    return false;
}

static const instep_game *odometer(void) {
    static instep_game game;
    game = (instep_game){.api = INSTEP_GAME_API,
                         .name = "odometer",
                         .max_players = 4,
                         .held = INSTEP_TYPE(pedal),
                         .create = create,
                         .destroy = destroy,
                         .step = step,
                         .bot = drive,
                         .save = has("saves") ? save : NULL,
                         .load = has("saves") ? load : NULL,
                         .single_world = true,
                         .hash = hash};
    return &game;
}

INSTEP_MODULE(*odometer())
