// The course of a soak run: a start, a time of trouble, healing, and an end.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/soak/soak.h"

enum {
    BEAT_US = 100 * MS,
    START_US = 60 * SECOND,
    HEALING_US = 12 * SECOND,
    QUIET_US = 8 * SECOND,
    ENDING_US = 20 * SECOND,
    // What the allocator keeps for itself from one match to the next.
    LEAK_SLACK_BYTES = 512 * 1024
};

static bool is_sound(const soak *s) {
    return s->failure.status == INSTEP_OK;
}

static rig_config random_config(soak *s, uint64_t seed) {
    static const uint32_t rates[] = {10, 20, 30, 60, 60, 60, 120};
    const uint64_t seats = soak_between(s, 1, min_u64(MAX_SOAK_SEATS, s->rules->game.max_players));
    rig_config config =
        rig_config_default(s->options->game, (uint32_t)soak_between(s, 1, seats), seed);
    config.keep_logs = true;
    config.clock_start_us = soak_chance(s, 2) ? 0 - soak_between(s, 0, 30 * SECOND) : seed;
    instep_server_config *server = &config.server;
    server->max_players = (uint32_t)seats;
    server->max_spectators = SOAK_SPECTATORS;
    server->tick_rate = rates[soak_between(s, 0, sizeof rates / sizeof rates[0] - 1)];
    server->late = soak_chance(s, 3) ? INSTEP_LATE_WAIT : INSTEP_LATE_PROCEED;
    server->seat_hold_s = SEAT_HOLD_S;
    server->settings = s->options->settings;
    server->setting_count = s->options->setting_count;
    server->observer = (instep_observer){s, check_server_tick};
    return config;
}

static void run_for(soak *s, uint64_t duration_us, void (*each_beat)(soak *)) {
    for (uint64_t done_us = 0; done_us < duration_us && is_sound(s); done_us += BEAT_US) {
        if (each_beat) {
            each_beat(s);
        }
        rig_run(s->rig, BEAT_US);
        check_health(s);
    }
}

// A request to pause may still be on its way.
static void keep_playing(soak *s) {
    instep_server_pause(s->rig->server, false);
}

static void start(soak *s) {
    const instep_server_config *config = &s->rig->config.server;
    soak_note(s, "%" PRIu32 " of %" PRIu32 " seats at %" PRIu32 " Hz; late input: %s",
              config->players, config->max_players, config->tick_rate,
              config->late == INSTEP_LATE_WAIT ? "wait" : "proceed");
    for (uint32_t i = 0; i < config->players; i++) {
        actor_add(s, false, (instep_token){0});
    }
    s->giving_input = true;
    if (!rig_run_to_tick(s->rig, 1, START_US)) {
        check_health(s);
        soak_fail(s, "the match never started");
    }
}

static void play(soak *s) {
    const instep_server_info *server = instep_server_get_info(s->rig->server);
    start(s);
    run_for(s, s->options->trouble_us, faults_inject);
    faults_heal(s);
    run_for(s, HEALING_US, keep_playing);

    s->giving_input = false;
    run_for(s, QUIET_US / 2, keep_playing);
    const uint64_t tick = server->tick;
    run_for(s, QUIET_US / 2, NULL);
    check_progress(s, server->tick - tick, QUIET_US / 2);
    if (!is_sound(s)) {
        return;
    }
    instep_server_stop(s->rig->server);
    if (!rig_run_to_end(s->rig, ENDING_US)) {
        soak_fail(s, "the match did not end for everyone");
    }
    check_health(s);
    check_end(s);
}

static void clear_away(soak *s) {
    rig_destroy(s->rig);
    s->rig = NULL;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        bot_destroy(s->actors[i].player);
    }
    for (uint32_t seat = 0; seat < MAX_SOAK_SEATS; seat++) {
        fifo_free(&s->owed[seat].hashes);
    }
    buffer_free(&s->hashes);
    buffer_free(&s->encoded);
    rules_destroy(s->rules);
}

instep_status soak_run(const soak_options *options, uint64_t seed, soak_totals *totals,
                       instep_error *failure) {
    soak s = {.options = options,
              .rng = instep_rng_seed(~seed),
              .totals = *totals,
              .heap_at_start = process_heap_bytes()};
    s.rules = rules_create(options->game, &s.failure);
    if (s.rules) {
        const rig_config config = random_config(&s, seed);
        s.rig = rig_create(&config, &s.failure);
    }
    if (s.rig) {
        play(&s);
    }
    clear_away(&s);
    const uint64_t leaked = sub_or_zero(process_heap_bytes(), s.heap_at_start);
    if (leaked > LEAK_SLACK_BYTES && is_sound(&s)) {
        error_set(&s.failure, INSTEP_ERROR_DESYNC, "%" PRIu64 " kB were never freed",
                  leaked / 1000);
    }
    *totals = s.totals;
    *failure = s.failure;
    return s.failure.status;
}
