#include "broken.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    SETTING_FAULT,
    SETTING_FROM,
    WIND_TICKS = 50,
    LIFE_TICKS = 85,
    DAY_S = 24 * 60 * 60
};

static broken_fault fault_at(const instep_setup *setup, uint64_t tick) {
    return tick >= (uint64_t)setup->settings[SETTING_FROM]
               ? (broken_fault)setup->settings[SETTING_FAULT]
               : FAULT_NONE;
}

static void init(void *state, const instep_setup *setup) {
    broken_state *s = state;
    s->rng = instep_rng_seed(setup->seed);
    s->heat = 0.3f;
}

static instep_fix roll(broken_state *s) {
    return (instep_fix)instep_rng_below(&s->rng, 100 * INSTEP_FIX_ONE);
}

static instep_vec2 point_at(instep_fix x, instep_fix y) {
    return (instep_vec2){x, y};
}

static void spawn(broken_state *s, uint64_t tick, broken_fault fault) {
    static uint32_t spawned;
    broken_mote *mote = &s->motes[s->motes_count++];
    mote->id = ++s->last_id;
    mote->rank = 0;
    mote->pos.x = roll(s);
    mote->pos.y = roll(s);
    mote->born = (uint32_t)tick;
    if (fault != FAULT_UNSET_SLOT) {
        mote->age = 0;
    }
    if (fault == FAULT_GLOBAL) {
        mote->id = ++spawned;
    } else if (fault == FAULT_WALL_CLOCK) {
        mote->born = (uint32_t)(time(NULL) / DAY_S);
    } else if (fault == FAULT_RAND) {
        mote->pos.x = rand() % (100 * INSTEP_FIX_ONE);
    } else if (fault == FAULT_ARGUMENT_ORDER) {
        mote->pos = point_at(roll(s), roll(s));
    }
}

static void blow(broken_state *s, uint64_t tick, broken_fault fault) {
    static uint64_t cached_period = UINT64_MAX;
    static uint32_t cached_wind;
    const uint32_t wind = (uint32_t)(s->rng.state >> 54);
    if (fault == FAULT_STALE_CACHE) {
        if (cached_period != tick / WIND_TICKS) {
            cached_period = tick / WIND_TICKS;
            cached_wind = wind;
        }
        s->wind = cached_wind;
    } else if (tick % WIND_TICKS == 0) {
        s->wind = wind;
    }
}

static void drift(broken_state *s) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->motes_count; i++) {
        broken_mote mote = s->motes[i];
        mote.pos.y = (instep_fix)(((uint32_t)mote.pos.y + s->wind) % (100 * INSTEP_FIX_ONE));
        if (++mote.age != LIFE_TICKS && kept < BROKEN_MAX_MOTES - 1) {
            s->motes[kept++] = mote;
        }
    }
    s->motes_count = kept;
}

static void rank_by_address(broken_state *s) {
    void *nodes[BROKEN_MAX_MOTES];
    const uint32_t count = s->motes_count;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = malloc(sizeof(broken_mote));
    }
    for (uint32_t i = 0; i < count; i++) {
        s->motes[i].rank = 0;
        for (uint32_t other = 0; other < count; other++) {
            if ((uintptr_t)nodes[other] < (uintptr_t)nodes[i]) {
                s->motes[i].rank++;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        free(nodes[i]);
    }
}

static uint32_t sum_of(const void *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        sum += ((const uint8_t *)bytes)[i]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
    }
    return sum;
}

static void count_up(broken_state *s, const instep_tick *tick, broken_fault fault) {
    s->tally = s->motes_count;
    if (fault == FAULT_SCRATCH) {
        s->tally += sum_of(tick->scratch, sizeof(uint32_t));
    } else if (fault == FAULT_PADDING) {
        s->tally += sum_of(s->motes, s->motes_count * sizeof(broken_mote));
    } else if (fault == FAULT_UNSET_HEAP) {
        void *volatile block = malloc(sizeof(uint32_t)); // volatile hides the fault from compilers
        s->tally += sum_of(block, sizeof(uint32_t));
        free(block);
    }
}

static void take_input(broken_state *s, const instep_tick *tick) {
    const broken_held *held = tick->held;
    for (uint32_t i = 0; i < tick->event_count; i++) {
        if (tick->events[i].change == INSTEP_SEAT_JOINED) {
            s->score[tick->events[i].seat] = 0;
        }
    }
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        s->score[seat] += held[seat].push > 0;
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        const broken_command *command = tick->commands[i].data;
        s->score[tick->commands[i].seat] += command->points;
    }
}

static void fail_outright(broken_state *s, broken_fault fault) {
    if (fault == FAULT_LIST_OVERFLOW) {
        s->motes_count = BROKEN_MAX_MOTES + 1;
    } else if (fault == FAULT_OWN_STATE) {
        s->glow = UINT32_MAX;
    } else if (fault == FAULT_CRASH) {
        abort();
    }
    for (volatile bool stuck = fault == FAULT_HANG; stuck;) {
    }
}

static void step(void *state, const instep_tick *tick) {
    broken_state *s = state;
    const broken_fault fault = fault_at(tick->setup, tick->number);
    take_input(s, tick);
    blow(s, tick->number, fault);
    drift(s);
    if (tick->number % BROKEN_SPAWN_TICKS == 0) {
        spawn(s, tick->number, fault);
    }
    count_up(s, tick, fault);
    if (fault == FAULT_ADDRESS_ORDER) {
        rank_by_address(s);
    } else if (fault == FAULT_CONTRACTION) {
        s->heat = s->heat * 0.993f + 0.0137f;
    } else if (fault == FAULT_MATHS_LIBRARY) {
        s->swing = sinf((float)(tick->number % 1000) / 16);
    }
    if (tick->number == BROKEN_FATAL_TICK) {
        fail_outright(s, fault);
    }
}

static bool validate(const void *state, const instep_setup *setup) {
    (void)setup;
    return ((const broken_state *)state)->glow != UINT32_MAX;
}

void broken_draw(const broken_state *state, const instep_setup *setup, uint64_t tick) {
    if (fault_at(setup, tick) == FAULT_DRAWING_WRITES) {
        ((broken_state *)state)->glow++;
    }
}

static bool play(const void *state, const instep_bot *bot) {
    broken_draw(state, bot->setup, bot->tick);
    ((broken_held *)bot->held)->push = (int8_t)(bot->tick / 20 % 2);
    ((broken_command *)bot->command)->points = (uint8_t)instep_rng_below(bot->rng, 10);
    return bot->tick % 30 == 0;
}

static const instep_setting settings[] = {
    {"fault", "which fault to switch on; 0 for none", 0, FAULT_COUNT - 1, FAULT_NONE},
    {"from", "the first tick on which it acts", 0, INT32_MAX, 1}};

const instep_game broken_game = {.api = INSTEP_GAME_API,
                                 .name = "broken",
                                 .rules_version = 1,
                                 .max_players = BROKEN_SEATS,
                                 .state = INSTEP_TYPE(broken_state),
                                 .held = INSTEP_TYPE(broken_held),
                                 .command = INSTEP_TYPE(broken_command),
                                 .settings = settings,
                                 .setting_count = 2,
                                 .scratch_size = 64,
                                 .init = init,
                                 .step = step,
                                 .validate = validate,
                                 .bot = play};

INSTEP_MODULE(broken_game)
