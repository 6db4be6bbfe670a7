// States for clients that join late or have fallen far behind.
#include "log/pack.h"
#include "server/core/core.h"

void snapshot_send(instep_server *server, session *s, down_kind kind, uint64_t tick) {
    if (server->packed.size == 0 || server->packed.failed || server->packed_tick != tick) {
        const snapshot state = history_snapshot(&server->history, tick);
        buffer_clear(&server->packed);
        put_varint(&server->packed, tick);
        pack_put(&server->packed, state.roster);
        pack_put(&server->packed, state.state);
        server->packed_tick = tick;
    }
    buffer *out = lane_of(&s->channel, LANE_BULK);
    message_put(out, kind, buffer_span(&server->packed));
    out->failed |= server->packed.failed;
}

void snapshot_owe(instep_server *server, session *s) {
    s->streaming = false;
    if (s->seat != INSTEP_NO_SEAT) {
        server->seats[s->seat].awaited = false;
    }
}

bool snapshot_serve(instep_server *server, session *s) {
    // Only once it has taken all that went before, so one that never acknowledges costs no more.
    if (s->streaming || s->ended || outbox_backlog(&s->channel.out[LANE_LIVE]) > 0 ||
        outbox_backlog(&s->channel.out[LANE_BULK]) > 0 || !session_may_have_state(server, s)) {
        return false;
    }
    const uint64_t from[] = {server->info.tick, (uint64_t)max_i64(s->commands_landed, 0)};
    message_put_numbers(lane_of(&s->channel, LANE_LIVE), DOWN_FROM, 2, from);
    match_describe(server, s);
    snapshot_send(server, s, DOWN_SNAPSHOT, server->info.tick);
    s->streaming = true;
    s->snapshots++;
    return true;
}

bool session_may_have_state(instep_server *server, session *s) {
    enum {
        SECONDS_PER_STATE = 3,
        STATE_BURST = 16
    };
    return token_bucket_take(&s->states, SECONDS_PER_STATE, 1, SECONDS_PER_STATE * STATE_BURST,
                             server->clock.now_us);
}
