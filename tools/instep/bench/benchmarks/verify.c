// What `instep replay --verify` does, against the game's `step` and the hash with nothing round
// them.
#include <stdlib.h>

#include "games/archers/archers.h"
#include "log/replay.h"
#include "platform/os/host.h"
#include "tools/instep/bench/benchmark.h"
#include "tools/instep/bench/kit/recording.h"

enum {
    ROUNDS = 7
};

// Every tick of a log as `step` wants it, so that the baseline decodes nothing.
typedef struct script {
    instep_tick *ticks;
    uint64_t count;
    buffer copies; // pointers, to be freed
} script;

static void *keep(script *s, const void *data, size_t size) {
    void *copy = size > 0 ? memcpy(or_out_of_memory(malloc(size)), data, size) : NULL;
    if (copy) {
        put_bytes(&s->copies, (const void *)&copy, sizeof copy);
    }
    return copy;
}

static size_t size_of(const schema *type) {
    return type ? schema_struct_size(type) : 0;
}

static instep_tick keep_tick(script *s, const instep_tick *given, const rules *r) {
    instep_tick tick = *given;
    const uint32_t seats = given->setup->seat_count;
    tick.seats = keep(s, given->seats, seats);
    tick.held = keep(s, given->held, seats * size_of(r->held));
    tick.events = keep(s, given->events, given->event_count * sizeof *given->events);
    instep_command *commands = keep(s, given->commands, given->command_count * sizeof *commands);
    for (uint32_t i = 0; commands && i < given->command_count; i++) {
        commands[i].data = keep(s, commands[i].data, size_of(r->command));
    }
    tick.commands = commands;
    return tick;
}

// The script borrows the replay's set-up, scratch memory and room for effects.
static script read_script(instep_replay *replay, const rules *r) {
    const instep_replay_info *info = instep_replay_get_info(replay);
    script s = {.ticks = or_out_of_memory(calloc(info->last_tick - info->tick, sizeof *s.ticks))};
    while (instep_replay_step(replay, NULL) == INSTEP_OK) {
        s.ticks[s.count++] = keep_tick(&s, instep_replay_last_step(replay), r);
    }
    return s;
}

static void free_script(script *s) {
    void **copies = (void **)(void *)s->copies.data;
    for (size_t i = 0; i < s->copies.size / sizeof *copies; i++) {
        free(copies[i]);
    }
    buffer_free(&s->copies);
    free(s->ticks);
}

static uint64_t time_bare_us(recording *rec, instep_replay *replay, const script *s) {
    const uint64_t last_hash = hash_bytes(buffer_span(&rec->state));
    instep_replay *fresh = recording_replay(rec->path.text, instep_replay_get_info(replay)->game);
    void *state = world_state(replay_world(fresh));
    uint64_t hash = 0;
    const uint64_t began_us = thread_cpu_us();
    for (const instep_tick *tick = s->ticks; tick < s->ticks + s->count; tick++) {
        tick->effects->count = 0;
        rec->rules->game.step(state, tick);
        buffer_clear(&rec->state);
        schema_encode(rec->rules->state, state, &rec->state, NULL);
        hash = hash_bytes(buffer_span(&rec->state));
    }
    const uint64_t spent_us = thread_cpu_us() - began_us;
    insist_that(hash == last_hash, "the baseline played another match than the log's");
    instep_replay_close(fresh);
    return spent_us;
}

static uint64_t time_verify_us(const recording *rec) {
    instep_error error;
    const uint64_t began_us = thread_cpu_us();
    instep_replay *replay = recording_replay(rec->path.text, &rec->rules->game);
    insist(instep_replay_verify(replay, UINT64_MAX, &error) == INSTEP_OK, &error);
    instep_replay_close(replay);
    return thread_cpu_us() - began_us;
}

static void measure(sheet *s, const char *on, recording *rec, uint32_t seconds) {
    recording_play(rec, (uint64_t)seconds * rec->setup.tick_rate);
    instep_replay *replay = recording_replay(rec->path.text, &rec->rules->game);
    script given = read_script(replay, rec->rules);
    uint64_t bare_us = UINT64_MAX, verify_us = UINT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        bare_us = min_u64(bare_us, time_bare_us(rec, replay, &given));
        verify_us = min_u64(verify_us, time_verify_us(rec));
    }
    const double ticks = (double)given.count;
    sheet_add(s, (row){on, "verifying, a tick", "us", 2, .ours = is((double)verify_us / ticks)});
    sheet_add(s, (row){on, "step and hash alone", "us", 2, .ours = is((double)bare_us / ticks)});
    sheet_add(
        s, (row){on, "ratio", "x", 2, is((double)verify_us / (double)bare_us), .target = is(1.2)});
    free_script(&given);
    instep_replay_close(replay);
    recording_destroy(rec);
}

static void run(sheet *s) {
    measure(s, "arena", recording_of_arena(), 600);
    measure(s, "archers", recording_of_battle(ARCHERS_MAX_UNITS), 15);
}

const benchmark verify_benchmark = {"verify", "verifying a log, against step and hash alone",
                                    .run = run};
