// Each command that a client accepted must reach the server's `step` once, and in order.
#include <inttypes.h>

#include "tools/instep/soak/soak.h"

// Leaves the command's bytes in s->encoded.
static uint64_t hash_of_command(soak *s, const void *command) {
    buffer_clear(&s->encoded);
    schema_encode(s->rules->command, command, &s->encoded, NULL);
    return hash_bytes(buffer_span(&s->encoded));
}

void owed_add(soak *s, uint32_t seat, const void *command) {
    const uint64_t hash = hash_of_command(s, command);
    put_bytes(&s->owed[seat].hashes.bytes, &hash, sizeof hash);
    s->peaks.commands_owed = max_u64(s->peaks.commands_owed, owed_count(s, seat));
}

static void land(soak *s, const instep_command *command, uint64_t tick) {
    fifo *owed = &s->owed[command->seat].hashes;
    const uint64_t hash = hash_of_command(s, command->data);
    if (fifo_size(owed) == 0 || memcmp(fifo_front(owed), &hash, sizeof hash) != 0) {
        soak_fail(
            s, "tick %" PRIu64 " has a command of seat %" PRIu32 " that %s", tick, command->seat,
            fifo_size(owed) == 0 ? "has landed before, or was never given" : "is out of order");
        return;
    }
    fifo_pop(owed, sizeof hash);
    s->owed[command->seat].landed_tick = tick;
    s->totals.commands++;
    s->peaks.bytes_this_second += s->encoded.size;
}

void owed_land(soak *s, const instep_tick *tick) {
    input_peaks *peaks = &s->peaks;
    if (tick->number % tick->setup->tick_rate == 0) {
        peaks->bytes_this_second = 0;
    }
    for (uint32_t i = 0; i < tick->command_count; i++) {
        land(s, &tick->commands[i], tick->number);
    }
    peaks->commands_in_tick = max_u64(peaks->commands_in_tick, tick->command_count);
    peaks->bytes_in_second = max_u64(peaks->bytes_in_second, peaks->bytes_this_second);
}

uint64_t owed_count(const soak *s, uint32_t seat) {
    const owed_commands *owed = &s->owed[seat];
    return owed->may_lapse ? 0 : fifo_size(&owed->hashes) / sizeof(uint64_t);
}
