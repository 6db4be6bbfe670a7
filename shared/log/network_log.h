// Writing CHUNK_NETWORK: how each player's link fared, and what was injected into it.
// inspect/network_history.h reads it back, and docs/log-format.md specifies it.
#ifndef LOG_NETWORK_LOG_H
#define LOG_NETWORK_LOG_H

#include <instep/match.h>

#include "base/link_codec.h"
#include "log/writer.h"

typedef enum network_record {
    NETWORK_RECORD_SAMPLES = 0,
    NETWORK_RECORD_LINK = 1
} network_record;

// The numbers in one seat's sample, in the order of the file. New ones go at the end.
typedef enum network_figure {
    // Levels at the time of the sample.
    NETWORK_RTT,
    NETWORK_JITTER,
    NETWORK_LOSS_UP,
    NETWORK_LOSS_DOWN,
    NETWORK_INPUT_DELAY,
    NETWORK_BUFFERED,
    // Amounts since the seat's previous sample.
    NETWORK_PLAYED,
    NETWORK_STALLS,
    NETWORK_INPUTS,
    NETWORK_LATE_INPUTS,
    NETWORK_BYTES_UP,
    NETWORK_BYTES_DOWN,
    NETWORK_FIGURES
} network_figure;

// The file's units.
enum {
    NETWORK_DELAY_UNIT_US = 100,
    NETWORK_LOSS_UNITS = 1000 // to a loss of 1
};

// A point in the match. `time_us` is real time since the match began, so it runs on through pauses
// and outages. A client that joins late starts from the time that its first tick stands for.
typedef struct network_moment {
    uint64_t tick, time_us;
} network_moment;

#define NETWORK_LOG_LOSS "the log lacks some figures of the network"

// Starts from zero. It allocates only while its buffers grow, and a record for which there is no
// memory is left out. The functions that write return false then, and do nothing if `log` is NULL.
typedef struct network_log {
    buffer body;
    buffer previous;     // an instep_link_stats for each seat, as of the last sample
    uint64_t sampled_us; // the time of the last sample
} network_log;

// Whether the match has entered a new second since the last sample.
bool network_log_is_due(const network_log *writer, uint64_t time_us);

// Records `count` seats from `first_seat` on. A seat whose figures are the same as last time, such
// as an empty one, takes no room. Totals that have gone down are taken to have restarted from zero.
bool network_log_sample(network_log *writer, log_writer *log, network_moment now,
                        uint32_t first_seat, const instep_link_stats *links, uint32_t count);

// Records the link that is injected for `seat` from now on. `age_us` is how long ago the link
// carried its first datagram, which places its outage in the match.
bool network_log_link(network_log *writer, log_writer *log, network_moment now, uint32_t seat,
                      const injected_link *link, uint64_t age_us);

void network_log_free(network_log *writer);

#endif
