// The heap may grow with the size of the state and with the rate of input, but not with time.
#include <inttypes.h>

#include "platform/os/host.h"
#include "tools/instep/soak/soak.h"

enum {
    FIXED_BYTES = 4 * 1024 * 1024, // a program's buffers and compressor
    WORLDS = 4,                    // the confirmed and the predicted, each with the tick before
    STATE_COPIES = 12,             // those, and encoded ones for snapshots and evidence
    HISTORY_S = 10,
    GROWTH = 2 // a buffer doubles when it is full
};

static uint64_t bytes_of_logs(const slow_disk *d) {
    uint64_t bytes = 0;
    for (const memory_log *log = d->files.first; log; log = log->next) {
        bytes += log->bytes.capacity;
    }
    return bytes;
}

// A world unpacks each command of a frame into a whole struct, and a predicted frame may hold all
// that have yet to land. Frames themselves pile up, at both ends, for as long as an outage lasts.
static uint64_t input_bytes(const soak *s) {
    const instep_setup *setup = &server_info(s)->setup;
    const uint64_t struct_bytes = s->rules->command ? schema_struct_size(s->rules->command) : 0;
    const uint64_t unpacked = (s->peaks.commands_in_tick + s->peaks.commands_owed) * struct_bytes;
    const uint64_t frame_bytes_per_s =
        s->peaks.bytes_in_second + s->rules->held_size * setup->seat_count * setup->tick_rate;
    return GROWTH * (WORLDS * unpacked + (LONGEST_FAULT_S + HISTORY_S) * frame_bytes_per_s);
}

void heap_check_bound(soak *s) {
    const instep_server_config *config = &s->rig->config.server;
    const uint64_t state_bytes =
        s->rules->state ? schema_struct_size(s->rules->state) : INSTEP_MAX_STATE_BYTES;
    const uint64_t program_bytes = FIXED_BYTES + STATE_COPIES * state_bytes +
                                   WORLDS * s->rules->game.scratch_size + input_bytes(s);
    const uint64_t history_bytes =
        min_u64(config->history_bytes, state_bytes * GROWTH * (HISTORY_S * config->tick_rate + 1));
    // A relay's players keep the states, and it keeps the frames for those who join.
    const uint64_t client_bytes = program_bytes + (config->relay ? history_bytes : 0);
    const uint64_t frame_bytes = GROWTH * GROWTH * relay_kept_frame_bytes(s);
    uint64_t most = program_bytes + history_bytes + frame_bytes + bytes_of_logs(&s->server_disk);
    for (uint32_t i = 0; i < s->actor_count; i++) {
        const actor *a = &s->actors[i];
        most += (a->machine->client ? client_bytes + frame_bytes : 0) + bytes_of_logs(&a->disk);
    }
    const uint64_t used = sub_or_zero(process_heap_bytes(), s->heap_at_start);
    if (used > most) {
        soak_fail(s, "%" PRIu64 " kB are in use, where %" PRIu64 " kB should do", used / 1000,
                  most / 1000);
    }
}
