// Turns a client's totals into rates, a history, and a verdict in words.
#ifndef CLIENT_WINDOW_PLAY_METER_H
#define CLIENT_WINDOW_PLAY_METER_H

#include <instep/client.h>

#include "client/draw/graph.h"

typedef struct meter_totals {
    uint64_t at_us, render_frames, tick, resyncs;
    instep_traffic traffic;
} meter_totals;

// Start with a zeroed one.
typedef struct client_meter {
    // A sample every 100 ms.
    graph rtt_ms, buffered_ticks, stalls, late_inputs, rollback_ticks;
    // Over the last second.
    float fps, bytes_up_per_s, bytes_down_per_s;
    bool speed_known;
    float speed; // of our ticks; 1 is real time

    uint64_t render_frames, next_sample_us, stalls_seen, late_inputs_seen;
    uint32_t deepest_rollback;
    bool played_throughout;
    meter_totals second;
} client_meter;

// Call it after every update. Returns whether a second has ended.
bool meter_read(client_meter *m, const instep_client_info *status, uint32_t rollback_ticks,
                uint64_t now_us);

typedef struct verdict {
    char headline[32], detail[32]; // the detail may be empty
    colour ink;
} verdict;

// How this client is faring, such as "4.2 s behind" and "at 33% speed".
verdict meter_verdict(const client_meter *m, const instep_client_info *status);

#endif
