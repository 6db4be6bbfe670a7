// What `instep replay --verify` does, against the game's `step` and the hash alone.
#include <stdlib.h>

#include "games/archers/archers.h"
#include "log/replay.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/offline_match.h"

enum {
    ROUNDS = 7
};

// Every tick of a log as `step` wants it, so that the baseline decodes nothing.
typedef struct decoded_log {
    instep_tick *ticks;
    uint64_t count;
    buffer copies; // pointers, to be freed
} decoded_log;

static void *keep_copy(decoded_log *s, const void *data, size_t size) {
    void *copy = size > 0 ? memcpy(or_out_of_memory(malloc(size)), data, size) : NULL;
    if (copy) {
        put_bytes(&s->copies, (const void *)&copy, sizeof copy);
    }
    return copy;
}

static size_t size_of(const schema *type) {
    return type ? schema_struct_size(type) : 0;
}

static instep_tick keep_tick(decoded_log *s, const instep_tick *given, const rules *r) {
    instep_tick tick = *given;
    const uint32_t seats = given->setup->seat_count;
    tick.seats = keep_copy(s, given->seats, seats);
    tick.held = keep_copy(s, given->held, seats * size_of(r->held));
    tick.events = keep_copy(s, given->events, given->event_count * sizeof *given->events);
    instep_command *commands =
        keep_copy(s, given->commands, given->command_count * sizeof *commands);
    for (uint32_t i = 0; commands && i < given->command_count; i++) {
        commands[i].data = keep_copy(s, commands[i].data, size_of(r->command));
    }
    tick.commands = commands;
    return tick;
}

// The result borrows the replay's set-up, scratch memory and room for effects.
static decoded_log decode_log(instep_replay *replay, const rules *r) {
    const instep_replay_info *info = instep_replay_get_info(replay);
    decoded_log s = {.ticks =
                         or_out_of_memory(calloc(info->last_tick - info->tick, sizeof *s.ticks))};
    while (instep_replay_step(replay, NULL) == INSTEP_OK) {
        s.ticks[s.count++] = keep_tick(&s, instep_replay_last_step(replay), r);
    }
    return s;
}

static void free_decoded_log(decoded_log *s) {
    void **copies = (void **)(void *)s->copies.data;
    for (size_t i = 0; i < s->copies.size / sizeof *copies; i++) {
        free(copies[i]);
    }
    buffer_free(&s->copies);
    free(s->ticks);
}

static uint64_t time_bare_us(offline_match *match, instep_replay *replay, const decoded_log *s) {
    const uint64_t last_hash = hash_bytes(buffer_span(&match->state));
    instep_replay *fresh =
        open_replay_of_file(match->path.text, instep_replay_get_info(replay)->game);
    void *state = world_state(replay_world(fresh));
    uint64_t hash = 0;
    const uint64_t began_us = thread_cpu_us();
    for (const instep_tick *tick = s->ticks; tick < s->ticks + s->count; tick++) {
        tick->effects->count = 0;
        match->rules->game.step(state, tick);
        buffer_clear(&match->state);
        schema_encode(match->rules->state, state, &match->state, NULL);
        hash = hash_bytes(buffer_span(&match->state));
    }
    const uint64_t spent_us = thread_cpu_us() - began_us;
    require_that(hash == last_hash, "the baseline played another match than the log's");
    instep_replay_close(fresh);
    return spent_us;
}

static uint64_t time_verify_us(const offline_match *match) {
    instep_error error;
    const uint64_t began_us = thread_cpu_us();
    instep_replay *replay = open_replay_of_file(match->path.text, &match->rules->game);
    require(instep_replay_verify(replay, UINT64_MAX, &error) == INSTEP_OK, &error);
    instep_replay_close(replay);
    return thread_cpu_us() - began_us;
}

static void measure(sheet *s, const char *subject, offline_match *match, uint32_t seconds) {
    offline_match_record(match, (uint64_t)seconds * match->setup.tick_rate);
    instep_replay *replay = open_replay_of_file(match->path.text, &match->rules->game);
    decoded_log given = decode_log(replay, match->rules);
    uint64_t bare_us = UINT64_MAX, verify_us = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        bare_us = min_u64(bare_us, time_bare_us(match, replay, &given));
        verify_us = min_u64(verify_us, time_verify_us(match));
    }
    const double ticks = (double)given.count;
    sheet_add(s, (row){subject, "verifying, a tick", "us", 2,
                       .ours = figure_of((double)verify_us / ticks)});
    sheet_add(s, (row){subject, "step and hash alone", "us", 2,
                       .ours = figure_of((double)bare_us / ticks)});
    sheet_add(s, (row){subject, "ratio", "x", 2, figure_of((double)verify_us / (double)bare_us),
                       .target = figure_of(1.2)});
    free_decoded_log(&given);
    instep_replay_close(replay);
    offline_match_destroy(match);
}

static void run(sheet *s) {
    measure(s, "arena", offline_match_of_arena(), 600);
    measure(s, "archers", offline_match_of_battle(ARCHERS_MAX_UNITS), 15);
}

const benchmark verify_benchmark = {"verify", "verifying a log, against step and hash alone",
                                    .run = run};
