// What must hold in a soak run. These look from outside, at what the game's `step` was given and at
// the logs, and take nobody's word.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/soak/soak.h"

static uint64_t hash_of_command(soak *s, const void *command) {
    buffer_clear(&s->encoded);
    schema_encode(s->rules->command, command, &s->encoded, NULL);
    return hash_bytes(buffer_span(&s->encoded));
}

void owe_command(soak *s, uint32_t seat, const void *command) {
    const uint64_t hash = hash_of_command(s, command);
    put_bytes(&s->owed[seat].hashes.bytes, &hash, sizeof hash);
}

static void land_command(soak *s, const instep_command *command, uint64_t tick) {
    fifo *owed = &s->owed[command->seat].hashes;
    const uint64_t hash = hash_of_command(s, command->data);
    if (fifo_size(owed) == 0 || memcmp(fifo_front(owed), &hash, sizeof hash) != 0) {
        soak_fail(
            s, "tick %" PRIu64 " has a command of seat %" PRIu32 " that %s", tick, command->seat,
            fifo_size(owed) == 0 ? "has landed before, or was never given" : "is out of order");
        return;
    }
    fifo_pop(owed, sizeof hash);
    s->totals.commands++;
}

void check_server_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    soak *s = user;
    put_bytes(&s->hashes, &hash, sizeof hash);
    s->totals.ticks++;
    for (uint32_t i = 0; i < tick->command_count; i++) {
        land_command(s, &tick->commands[i], tick->number);
    }
}

void check_client_tick(void *user, const instep_tick *tick, const void *state, uint64_t hash) {
    (void)state;
    const actor *a = user;
    const buffer *hashes = &a->soak->hashes;
    if (tick->number > hashes->size / sizeof hash ||
        memcmp(hashes->data + (tick->number - 1) * sizeof hash, &hash, sizeof hash) != 0) {
        soak_fail(a->soak,
                  "client %" PRIu32 " and the server disagree about tick %" PRIu64
                  "; `instep synctest` looks for the cause in the game",
                  a->machine->index, tick->number);
    }
}

static uint64_t bytes_of_logs(const memory_store *store) {
    uint64_t bytes = 0;
    for (const memory_log *log = store->first; log; log = log->next) {
        bytes += log->bytes.capacity;
    }
    return bytes;
}

// The server's ten seconds of states, and for each program its worlds, buffers and compressor.
static void check_memory(soak *s) {
    enum {
        WORLDS = 12,
        FIXED_BYTES = 4 * 1024 * 1024
    };
    const instep_server_config *config = &s->rig->config.server;
    const uint64_t state_bytes =
        s->rules->state ? schema_struct_size(s->rules->state) : INSTEP_MAX_STATE_BYTES;
    const uint64_t program_bytes =
        WORLDS * state_bytes + FIXED_BYTES + 4 * s->rules->game.scratch_size;
    uint64_t most = min_u64(config->history_bytes, 2 * (10 * config->tick_rate + 1) * state_bytes) +
                    program_bytes + bytes_of_logs(&s->rig->server_logs);
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const rig_client *machine = s->actors[i].machine;
        most += (machine->client ? program_bytes : 0) + bytes_of_logs(&machine->logs);
    }
    const uint64_t used = sub_or_zero(process_heap_bytes(), s->heap_at_start);
    if (used > most) {
        soak_fail(s, "%" PRIu64 " kB are in use, where %" PRIu64 " kB should do", used / 1000,
                  most / 1000);
    }
}

void check_health(soak *s) {
    const instep_server_info *server = instep_server_get_info(s->rig->server);
    for (const instep_event *event; (event = instep_server_next_event(s->rig->server));) {
        soak_note(s, "server: %s", event->text);
        if (event->kind == INSTEP_EVENT_DROPPED || event->kind == INSTEP_EVENT_FAILED) {
            soak_fail(s, "%s", event->text);
        }
    }
    if (server->desyncs > 0) {
        soak_fail(s, "a client reported a desync");
    }
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (!a->gone && actor_status(a)->error.status != INSTEP_OK) {
            soak_fail(s, "client %" PRIu32 " failed: %s", i, actor_status(a)->error.message);
        }
    }
    check_memory(s);
}

void check_progress(soak *s, uint64_t ticks, uint64_t duration_us) {
    const instep_server_info *server = instep_server_get_info(s->rig->server);
    const uint64_t due = ticks_in(duration_us, server->setup.tick_rate);
    // A delay fixed too short for the link slows a waiting server, by the user's own choice.
    const uint64_t least = s->rig->config.server.late == INSTEP_LATE_WAIT ? due / 5 : due - 1;
    if (ticks < least) {
        soak_fail(s, "the healed match made %" PRIu64 " ticks in the time of %" PRIu64, ticks, due);
    }
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        const instep_client_info *status = a->gone ? NULL : actor_status(a);
        if (!status) {
            continue;
        }
        const uint64_t behind = server->tick - status->tick;
        if (status->phase != INSTEP_PHASE_PLAYING || behind > server->setup.tick_rate / 2) {
            soak_fail(s, "client %" PRIu32 " is still %" PRIu64 " ticks behind after healing", i,
                      behind);
        } else if (!a->spectates && server->seats[status->seat].status != INSTEP_SEAT_PLAYING) {
            soak_fail(s, "client %" PRIu32 " never got seat %" PRIu32 " back", i, status->seat);
        }
    }
    for (uint32_t seat = 0; seat < MAX_SOAK_SEATS; seat++) {
        const size_t count = fifo_size(&s->owed[seat].hashes) / sizeof(uint64_t);
        if (count > 0 && !s->owed[seat].may_lapse) {
            soak_fail(s, "%zu commands of seat %" PRIu32 " never landed", count, seat);
        }
    }
}

static void check_log(soak *s, const memory_store *store, const char *whose) {
    const memory_log *log = memory_store_find(store, "match");
    instep_replay_config config = instep_replay_config_default();
    config.game = s->options->game;
    instep_error error = {.message = "there is none"};
    instep_replay *replay =
        log ? instep_replay_open(memory_source(buffer_span(&log->bytes)), &config, &error) : NULL;
    if (!replay || instep_replay_verify(replay, UINT64_MAX, &error) != INSTEP_OK) {
        soak_fail(s, "%s log does not replay: %s", whose, error.message);
    } else if (instep_replay_get_info(replay)->hash !=
               instep_server_get_info(s->rig->server)->hash) {
        soak_fail(s, "%s log ends on another state", whose);
    }
    instep_replay_close(replay);
}

void check_end(soak *s) {
    const instep_server_info *server = instep_server_get_info(s->rig->server);
    const actor *most_resynced = NULL;
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        if (a->gone) {
            continue;
        }
        const instep_client_info *status = actor_status(a);
        if (status->tick != server->tick || status->hash != server->hash) {
            soak_fail(s,
                      "client %" PRIu32 " ended on tick %" PRIu64 ", and not on the server's state",
                      i, status->tick);
        }
        s->totals.resyncs += status->resyncs;
        if (!most_resynced || status->resyncs > actor_status(most_resynced)->resyncs) {
            most_resynced = a;
        }
    }
    check_log(s, &s->rig->server_logs, "the server's");
    if (most_resynced) {
        check_log(s, &most_resynced->machine->logs, "a client's");
    }
}
