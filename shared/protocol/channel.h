// One end of a session between a server and a client: two streams each way, and what they reveal
// about the link. It does not care which connection carries it, so it survives a reconnect whole.
#ifndef PROTOCOL_CHANNEL_H
#define PROTOCOL_CHANNEL_H

#include "protocol/packet.h"
#include "protocol/round_trip.h"
#include "protocol/wire.h"

typedef struct channel {
    outbox out[LANE_COUNT];
    inbox in[LANE_COUNT];
    uint8_t tag;
    uint16_t sequence;

    bool heard;
    int64_t peer_us;  // the peer's clock in its newest packet
    int64_t heard_us; // ours when that arrived
    int64_t sent_us;  // ours at the last round

    uint32_t to_echo;   // the time in the packet that came last...
    int64_t to_echo_us; // ...and when

    loss_meter loss;    // of what comes in
    redundancy to_send; // as the peer asks
    round_trip trip;
    int64_t trip_sample_us; // the newest, until the next round takes it; negative for none

    int64_t bulk_rate, bulk_credit; // bytes a second, and bytes
    int64_t bulk_report_until_us, bulk_reported_us;
} channel;

typedef enum reception {
    RECEIVED_NOTHING, // not a packet of this channel's; nothing has changed
    RECEIVED_OLD,     // a twin, a duplicate, or one that was overtaken
    RECEIVED_NEWEST
} reception;

void channel_open(channel *c, uint8_t tag, int64_t now_us);
void channel_close(channel *c);
// Whether memory ran out, which breaks a stream for good.
bool channel_failed(const channel *c);

reception channel_receive(channel *c, span bytes, int64_t now_us);

// The longest that may pass between rounds: a tick, within bounds.
int64_t channel_beat_us(uint32_t tick_rate);
// False while a silent or narrow link is being spared.
bool channel_may_send(const channel *c, int64_t now_us);
// Sends a round: receipts, and a copy of each piece that is due. If it returns true, flush the wire
// and then call channel_send_twin.
bool channel_send(channel *c, wire *w, uint64_t peer, int64_t now_us);
void channel_send_twin(channel *c, wire *w, uint64_t peer, int64_t now_us);

#endif
