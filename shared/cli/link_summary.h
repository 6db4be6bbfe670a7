// One player's link over all of their play, for summary.json.
#ifndef CLI_LINK_SUMMARY_H
#define CLI_LINK_SUMMARY_H

#include <instep/match.h>

#include "cli/json.h"

// A mean in which each value counts for the time that it stood.
typedef struct timed_mean {
    double sum, weight;
} timed_mean;

// Starts from zero.
typedef struct link_summary {
    instep_link_stats last;
    timed_mean rtt_us, jitter_us, loss_up, loss_down, input_delay_us;
} link_summary;

// Call it at least once a second. Figures whose time played has gone back are another player's,
// and are ignored.
void link_summary_sample(link_summary *summary, const instep_link_stats *link);

// Adds the mean jitter and losses, and the bytes a second.
void link_summary_add_quality(const link_summary *summary, cJSON *object);
// Adds the time played, the mean delays and the totals, under the keys that a client's summary has
// for them.
void link_summary_add_play(const link_summary *summary, cJSON *object);

#endif
