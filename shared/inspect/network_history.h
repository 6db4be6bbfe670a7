// What a log remembers of the network: each seat's figures, second by second, and the links that
// were injected. An older log may have neither.
#ifndef INSPECT_NETWORK_HISTORY_H
#define INSPECT_NETWORK_HISTORY_H

#include "log/network_log.h"
#include "log/reader.h"

// One seat over about one second, which ends at `at`. Delays and NETWORK_PLAYED are in
// milliseconds, losses in percent and the buffer in ticks; the rest are counts.
typedef struct network_sample {
    network_moment at;
    float figures[NETWORK_FIGURES];
} network_sample;

typedef struct link_change {
    network_moment at;
    uint32_t seat;
    injected_link injected;
    int64_t began_us; // when the link carried its first datagram; negative if before the match
} link_change;

// Within each list, times and ticks never go down.
typedef struct network_history {
    buffer moments;                   // network_moment: every second that was sampled
    buffer samples[INSTEP_MAX_SEATS]; // network_sample
    buffer changes;                   // link_change
} network_history;

// Reads the whole log, skipping records that are malformed or out of order. Fails only with
// INSTEP_ERROR_MEMORY. Free the history even then.
instep_status network_history_read(network_history *history, log_file *file, instep_error *error);
void network_history_free(network_history *history);

const network_moment *network_moments(const network_history *history, size_t *count);
const network_sample *network_samples(const network_history *history, uint32_t seat, size_t *count);
const link_change *network_link_changes(const network_history *history, size_t *count);

// A client's tick stands still during an outage and leaps afterwards, so that all the ticks of the
// outage seem to pass at its end. This gives each moment and sample the tick that the match must
// have reached by then, counting back from the next.
void network_history_spread_outages(network_history *history, uint32_t tick_rate);

// Whether the log's author heard nothing from the other end for the whole of the sample's second.
bool network_sample_is_silent(const network_sample *sample, log_author author);
// False for a figure that is only left over from before such a silence.
bool network_sample_knows(const network_sample *sample, network_figure figure, log_author author);

// When the log's writer first reached `tick`. Between samples, and in a log that has none, ticks
// are taken to pass at `tick_rate`.
uint64_t network_time_of_tick(const network_history *history, uint64_t tick, uint32_t tick_rate);

#endif
