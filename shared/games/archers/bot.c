// A commander that gives about one order a second, to one squad at a time.
#include "games/archers/rules.h"

enum {
    LEAST_PAUSE_MS = 500,
    MOST_PAUSE_MS = 1200,
    FLANK = 90 // how far to one side of its target a squad may be sent, in whole units
};

static const archers_unit *nearest_enemy(const archers_state *state, uint32_t army,
                                         instep_vec2 from) {
    const archers_unit *nearest = NULL;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < state->units_count; i++) {
        const archers_unit *unit = &state->units[i];
        if (unit->health > 0 && unit->army != army) {
            const int64_t x = unit->pos.x - from.x;
            const int64_t y = unit->pos.y - from.y;
            if (x * x + y * y < least) {
                least = x * x + y * y;
                nearest = unit;
            }
        }
    }
    return nearest;
}

bool archers_plan_attack(const archers_state *state, uint32_t army, uint32_t squad,
                         archers_command *command) {
    const archers_army *a = &state->armies[army];
    const uint32_t skip = a->size * squad / SQUADS;
    const uint32_t take = a->size * (squad + 1) / SQUADS - skip;
    instep_vec2 centre = {0, 0};
    if (archers_centre(&state->units[a->first + skip], take, 0, &centre) == 0) {
        return false;
    }
    const archers_unit *enemy = nearest_enemy(state, army, centre);
    if (!enemy) {
        return false;
    }
    command->round = state->round;
    command->order = ARCHERS_ATTACK;
    command->x = archers_round_to_field(state, enemy->pos.x);
    command->y = archers_round_to_field(state, enemy->pos.y);
    archers_select_range(command, skip, take);
    return true;
}

bool archers_bot(const void *state, const instep_bot *bot) {
    archers_bot_memory *memory = bot->memory;
    archers_command *command = bot->command;
    if (bot->tick < memory->order_tick) {
        return false;
    }
    const uint32_t pause_ms = (uint32_t)instep_rng_range(bot->rng, LEAST_PAUSE_MS, MOST_PAUSE_MS);
    memory->order_tick = bot->tick + (pause_ms * bot->setup->tick_rate + 999) / 1000;
    for (uint32_t tries = 0; tries < SQUADS; tries++) {
        // Skipping the neighbouring squads makes the advance look ragged, as a person's would.
        memory->squad = (memory->squad + 3) % SQUADS;
        if (archers_plan_attack(state, bot->seat, memory->squad, command)) {
            command->x = (int16_t)(command->x + instep_rng_range(bot->rng, -FLANK, FLANK));
            command->y = (int16_t)(command->y + instep_rng_range(bot->rng, -FLANK, FLANK));
            return true;
        }
    }
    return false;
}
