// The course of a soak run: a start, a time of trouble, healing, and an end.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/soak/soak.h"

enum {
    START_US = 90 * SECOND,
    // Healing lasts until everyone has caught up, but at least until the server has given up
    // waiting for a player who was killed at the last moment.
    SHORTEST_HEALING_US = 4 * SECOND,
    LONGEST_HEALING_US = 16 * SECOND,
    LONGEST_DELIVERY_US = 20 * SECOND,
    MEASURED_US = 3 * SECOND,
    ENDING_US = 20 * SECOND,
    // What the allocator keeps for itself from one match to the next.
    LEAK_SLACK_BYTES = 512 * 1024
};

static rig_config random_config(soak *s, uint64_t seed) {
    static const uint32_t rates[] = {10, 20, 30, 60, 60, 60, 120};
    const uint64_t seats = soak_between(s, 1, min_u64(MAX_SOAK_SEATS, s->rules->game.max_players));
    rig_config config = rig_config_default(&s->game, (uint32_t)soak_between(s, 1, seats), seed);
    config.clock_start_us = soak_chance(s, 2) ? 0 - soak_between(s, 0, 30 * SECOND) : seed;
    instep_server_config *server = &config.server;
    server->max_players = (uint32_t)seats;
    server->max_spectators = MAX_ACTORS;
    server->logs = slow_disk_use(&s->server_disk, &s->rig);
    // Seldom, since each client then spends longer hashing it than playing the whole match.
    server->password = soak_chance(s, 40) ? "the password" : NULL;
    server->tick_rate = rates[soak_between(s, 0, sizeof rates / sizeof rates[0] - 1)];
    server->late = soak_chance(s, 3) ? INSTEP_LATE_WAIT : INSTEP_LATE_PROCEED;
    server->seat_hold_s = SEAT_TIMEOUT_S;
    server->settings = s->options->settings;
    server->setting_count = s->options->setting_count;
    server->observer = (instep_observer){s, check_server_tick};
    if (soak_chance(s, 2)) {
        server->relay = true;
        server->game = NULL;
    }
    return config;
}

// A game that holds its own state has its shape already.
static void choose_guise(soak *s) {
    if (!s->rules->game.create && !soak_chance(s, 3)) {
        s->guise = (guise)soak_between(s, GUISE_HASHES, GUISE_BOTH);
        s->single_worlds = soak_chance(s, 2);
        s->plants_faults = soak_chance(s, 2);
    }
    s->game = guise_put_on(s);
}

static void before_server_update(rig *r) {
    ((soak *)r->user)->updating = NULL;
}

static void after_server_update(rig *r) {
    soak *s = r->user;
    check_sealing(s);
    if (is_relayed(s)) {
        relay_follow(s, check_server_tick);
    }
    if (s->is_troubled) {
        faults_trouble_donor(s);
    }
}

static void run_beat(soak *s) {
    faults_retry_passwords(s);
    rig_run(s->rig, BEAT_US);
    check_health(s);
}

// Plays until `is_done`, which may be NULL, but for no longer than `limit_us`.
static void run_until(soak *s, bool (*is_done)(const soak *), uint64_t limit_us) {
    const uint64_t end_us = s->rig->now_us + limit_us;
    while (s->rig->now_us < end_us && soak_is_sound(s) && !(is_done && is_done(s))) {
        instep_server_pause(s->rig->server, false); // a request to pause may still be on its way
        run_beat(s);
    }
}

static bool has_started(const soak *s) {
    return server_info(s)->tick > 0;
}

static void start(soak *s) {
    const instep_server_config *config = &s->rig->config.server;
    soak_note(s, "%" PRIu32 " of %" PRIu32 " seats at %" PRIu32 " Hz; late input: %s",
              config->players, config->max_players, config->tick_rate,
              config->late == INSTEP_LATE_WAIT ? "wait" : "proceed");
    static const char *const guises[] = {"as it is", "with `hash` alone", "with `save` and `load`",
                                         "with `hash`, `save` and `load`"};
    soak_note(s, "the game is played %s%s%s", guises[s->guise],
              s->single_worlds ? ", as a `single_world`" : "",
              config->relay ? ", through a relay" : "");
    for (uint32_t i = 0; i < config->players; i++) {
        faults_add_newcomer(s, false);
    }
    s->giving_input = true;
    s->restless = soak_chance(s, 8);
    run_until(s, has_started, START_US);
    if (!has_started(s)) {
        soak_fail(s, "the match never started");
    }
}

static void make_trouble(soak *s) {
    const uint64_t end_us = s->rig->now_us + s->options->trouble_us;
    s->is_troubled = true;
    while (s->rig->now_us < end_us && soak_is_sound(s)) {
        faults_inject(s);
        run_beat(s);
    }
    s->is_troubled = false;
}

// Speed is measured soon after healing, while the clients' estimates still remember the bad links.
static void heal(soak *s) {
    faults_heal(s);
    run_until(s, NULL, SHORTEST_HEALING_US);
    run_until(s, all_caught_up, LONGEST_HEALING_US - SHORTEST_HEALING_US);
    s->giving_input = false;
    const checkpoint healed = checkpoint_now(s);
    run_until(s, NULL, MEASURED_US);
    check_speed(s, &healed);
    run_until(s, all_delivered, LONGEST_DELIVERY_US);
    check_recovery(s, &healed);
}

static void end(soak *s) {
    for (uint32_t i = 0; i < s->actor_count; i++) {
        s->actors[i].machine->step_cost_us = 0; // so that a client with a backlog finishes in time
    }
    instep_server_stop(s->rig->server);
    if (!rig_run_to_end(s->rig, ENDING_US)) {
        soak_fail(s, "the match did not end for everyone");
    }
    check_health(s);
    check_end(s);
}

static void play(soak *s) {
    start(s);
    make_trouble(s);
    heal(s);
    if (soak_is_sound(s) && soak_chance(s, 10)) {
        crowd_play(s);
    } else if (soak_is_sound(s) && soak_chance(s, 8)) {
        squeeze_play(s);
        heal(s);
    } else if (soak_is_sound(s) && soak_chance(s, 2)) {
        verdict_play(s);
    }
    if (soak_is_sound(s)) {
        end(s);
    }
}

static void free_match(soak *s) {
    rig *r = s->rig;
    s->rig = NULL; // logs are written as it is destroyed, and their disks must not look at it
    rig_destroy(r);
    world_destroy(s->reference);
    memory_store_free(&s->server_disk.files);
    for (uint32_t i = 0; i < s->actor_count; i++) {
        bot_destroy(s->actors[i].player);
        memory_store_free(&s->actors[i].disk.files);
    }
    for (uint32_t seat = 0; seat < MAX_SOAK_SEATS; seat++) {
        fifo_free(&s->owed[seat].hashes);
    }
    buffer_free(&s->hashes);
    buffer_free(&s->encoded);
    buffer_free(&s->saved);
    buffer_free(&s->bases);
    rules_destroy(s->played);
    rules_destroy(s->rules);
}

instep_status soak_run(const soak_options *options, uint64_t seed, soak_totals *totals,
                       instep_error *failure) {
    soak s = {.options = options,
              .rng = instep_rng_seed(~seed),
              .first_fault_tick = UINT64_MAX,
              .totals = *totals,
              .story = {.rig = &s.rig, .opening = "", .verbose = options->verbose},
              .heap_at_start = process_heap_bytes()};
    s.rules = rules_create(options->game, &s.story.failure);
    if (s.rules && s.rules->game.single_world) {
        error_set(&s.story.failure, INSTEP_ERROR_GAME,
                  "%s is a `single_world` game, and a soak has all its players in one process; use "
                  "`instep launch --net` and `instep synctest`, or have `create` make separate "
                  "worlds",
                  s.rules->identity.name);
    } else if (s.rules) {
        choose_guise(&s);
        s.played = rules_create(&s.game, &s.story.failure);
    }
    if (s.rules && s.played) {
        const rig_config config = random_config(&s, seed);
        s.rig = rig_create(&config, &s.story.failure);
    }
    if (s.rig) {
        s.rig->user = &s;
        s.rig->before_server_update = before_server_update;
        s.rig->after_server_update = after_server_update;
        play(&s);
    }
    free_match(&s);
    const uint64_t leaked = sub_or_zero(process_heap_bytes(), s.heap_at_start);
    if (leaked > LEAK_SLACK_BYTES && soak_is_sound(&s)) {
        error_set(&s.story.failure, INSTEP_ERROR_DESYNC, "%" PRIu64 " kB were never freed",
                  leaked / 1000);
    }
    *totals = s.totals;
    *failure = s.story.failure;
    return s.story.failure.status;
}
