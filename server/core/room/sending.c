// A round of packets, to every session that should have one.
#include "server/core/room/parts.h"

enum {
    SLOWEST_PROBE_US = 2 * SECOND
};

// A packet for a vanished host can sit in the socket's buffer for seconds, at everyone's expense.
// So probes thin out as a silence goes on. A client that is still there keeps calling, and is
// answered.
static bool may_send(const session *s, int64_t now_us) {
    const channel_status *link = channel_get_status(s->channel);
    const int64_t silence_us = now_us - link->heard_us;
    const bool is_too_soon =
        silence_us > AWAY_US && now_us - link->sent_us < min_i64(silence_us / 16, SLOWEST_PROBE_US);
    return !is_too_soon && channel_may_send(s->channel, now_us);
}

void send_round(room *r) {
    const int64_t now_us = r->config.clock->now_us;
    bool duplicates = false;
    r->round_us = now_us;
    sessions_take_broadcast(r);
    EACH_SESSION(r, s) {
        if (s->late_inputs > 0 && session_follows_match(s)) {
            down_put(channel_stream(s->channel, LANE_LIVE),
                     &(down_message){DOWN_LATE, .late = {s->late_inputs}});
            s->late_inputs = 0;
        }
        channel_set_tick_rate(s->channel, r->match->config.header.setup.tick_rate);
        s->duplicate_due = session_is_reachable(s) && may_send(s, now_us) &&
                           channel_send(s->channel, session_route(r, s), now_us);
        duplicates |= s->duplicate_due;
    }
    packet_io_flush(&r->io);
    if (duplicates) {
        EACH_SESSION(r, s) {
            if (s->duplicate_due) {
                channel_send_duplicate(s->channel, session_route(r, s), now_us);
            }
        }
        packet_io_flush(&r->io);
    }
}

// Packets keep flowing when frames do not, but give way to a frame that is about to be sealed.
int64_t next_round_us(const room *r) {
    const int64_t beat_us = channel_beat_us(match_tick_rate(r->match));
    const int64_t due_us = r->round_us + beat_us;
    const int64_t seal_us = match_next_us(r->match);
    return seal_us > r->config.clock->now_us && seal_us - beat_us / 2 <= due_us ? seal_us : due_us;
}
