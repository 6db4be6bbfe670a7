// Measures how long our packets wait in a queue on their way, from the peer's reports on them.
//
// The round trip's rise over its floor is the queueing of both directions together. The change in
// the one-way delay says how much of that is ours. Only the least sample of each period counts,
// since a queue delays every packet and jitter does not.
#ifndef PROTOCOL_QUEUE_METER_H
#define PROTOCOL_QUEUE_METER_H

#include <stdbool.h>
#include <stdint.h>

// Starts from zero.
typedef struct queue_meter {
    // As of the last period.
    int64_t ours_us, theirs_us;
    int64_t noise_us; // how much of either may be jitter
    int64_t floor_us; // the round trip while nothing queues

    int64_t settled_rise_us; // the round trip's rise over that floor, as it was about a second ago

    int64_t one_way_floor_us; // includes the offset between the two clocks
    int64_t last_rtt_us, last_change_us, jitter_us;
    uint32_t periods;

    int64_t period_began_us;
    uint32_t samples;
    int64_t least_rtt_us, least_one_way_us;
} queue_meter;

// Returns whether that ended a period.
bool queue_meter_add(queue_meter *meter, int64_t rtt_us, int64_t one_way_us, int64_t now_us);
// What looked like a queue of ours is the new normal: the route has become longer.
void queue_meter_accept(queue_meter *meter);

#endif
