// Inside a channel, for channel.c and its tests.
#ifndef PROTOCOL_CHANNEL_PARTS_H
#define PROTOCOL_CHANNEL_PARTS_H

#include "protocol/channel.h"
#include "protocol/packet.h"
#include "protocol/round_trip.h"

struct channel {
    channel_status status;
    outbox out[LANE_COUNT];
    inbox in[LANE_COUNT];

    fifo bulk_messages;  // of shared_bytes pointers, which join the bulk outbox a little at a time
    size_t bulk_taken;   // of the first of them
    size_t bulk_waiting; // bytes, in all of them

    uint32_t to_echo;   // the time in the packet that came last...
    int64_t to_echo_us; // ...and when it came

    loss_meter loss; // of what comes in
    recent_loss recent_loss;
    redundancy to_send; // as the peer asks
    round_trip trip;
    int64_t trip_sample_us; // the newest, until the next round takes it; negative for none

    int64_t bulk_rate, bulk_credit; // bytes a second, and bytes
    int64_t bulk_report_until_us, bulk_reported_us;
};

#endif
