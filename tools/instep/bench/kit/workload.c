#include "tools/instep/bench/kit/workload.h"

static void workload_step(void *memory, const instep_tick *tick) {
    workload_state *state = memory;
    const workload_held *held = tick->held;
    *state = (workload_state){0};
    for (uint32_t seat = 0; seat < tick->setup->seat_count; seat++) {
        state->lanes[seat % WORKLOAD_LANES] += held[seat].value;
    }
}

const instep_game workload_game = {.api = INSTEP_GAME_API,
                                   .name = "workload",
                                   .rules_version = 1,
                                   .state = INSTEP_TYPE(workload_state),
                                   .held = INSTEP_TYPE(workload_held),
                                   .step = workload_step};

bool workload_play(instep_client *client, instep_rng *rng, workload_held *held) {
    const bool changes = instep_rng_below(rng, 10) == 0;
    if (changes) {
        held->value = (uint32_t)instep_rng_u64(rng);
        instep_client_hold(client, held);
    }
    return changes;
}

void workload_give_input(rig_client *c) {
    workload_held held;
    workload_play(c->client, &c->rig->rng, &held);
}

rig *workload_match(const rig_config *config, const char *profile) {
    rig *r = bench_match_open(config);
    const instep_link link = rig_link(profile);
    instep_client_config player = instep_client_config_default();
    player.game = config->server.relay ? &workload_game : config->server.game;
    for (uint32_t i = 0; i < config->server.players; i++) {
        match_add(r, player, &link)->before_update = workload_give_input;
    }
    match_await_start(r);
    return r;
}
