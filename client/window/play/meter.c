#include "client/window/play/meter.h"

#include <stdio.h>

#include "base/units.h"

enum {
    SAMPLE_US = 100 * MS
};

static void add_sample(client_meter *m, const instep_client_info *status) {
    graph_add(&m->rtt_ms, (float)status->rtt_us / MS);
    graph_add(&m->buffered_ticks, (float)status->buffered_ticks);
    graph_add(&m->stalls, (float)(status->stalls - m->stalls_seen));
    graph_add(&m->late_inputs, (float)(status->late_inputs - m->late_inputs_seen));
    graph_add(&m->rollback_ticks, (float)m->deepest_rollback);
    m->stalls_seen = status->stalls;
    m->late_inputs_seen = status->late_inputs;
    m->deepest_rollback = 0;
}

static void end_second(client_meter *m, const instep_client_info *status, meter_totals now) {
    const meter_totals *then = &m->second;
    const float seconds = (float)(now.at_us - then->at_us) / SECOND;
    m->fps = (float)(now.render_frames - then->render_frames) / seconds;
    m->bytes_up_per_s = (float)(now.traffic.bytes_sent - then->traffic.bytes_sent) / seconds;
    m->bytes_down_per_s =
        (float)(now.traffic.bytes_received - then->traffic.bytes_received) / seconds;
    m->speed_known = m->played_throughout && now.resyncs == then->resyncs;
    if (m->speed_known) {
        m->speed = (float)(now.tick - then->tick) / seconds / (float)status->setup.tick_rate;
    }
    m->played_throughout = true;
    m->second = now;
}

bool meter_read(client_meter *m, const instep_client_info *status, uint32_t rollback_ticks,
                uint64_t now_us) {
    const meter_totals now = {now_us, m->render_frames++, status->tick, status->resyncs,
                              status->traffic};
    if (now.render_frames == 0) {
        m->second = now;
    }
    if (now_us > m->next_sample_us + GRAPH_SAMPLES * SAMPLE_US || now.render_frames == 0) {
        m->next_sample_us = now_us;
    }
    if (rollback_ticks > m->deepest_rollback) {
        m->deepest_rollback = rollback_ticks;
    }
    for (; m->next_sample_us <= now_us; m->next_sample_us += SAMPLE_US) {
        add_sample(m, status);
    }
    const bool ended = now_us >= m->second.at_us + SECOND;
    if (ended) {
        end_second(m, status, now);
    }
    m->played_throughout &= status->phase == INSTEP_PHASE_PLAYING && status->tick > 0;
    return ended;
}

verdict meter_verdict(const client_meter *m, const instep_client_info *status) {
    const float tick_s = 1 / greater((float)status->setup.tick_rate, 1);
    const float behind_s = (float)status->behind_ticks * tick_s;
    // Every client plays a little in the past: a frame's trip down, and its wait in the buffer.
    const bool behind = behind_s > (float)status->rtt_us / SECOND + 4 * tick_s + 0.4F;
    const bool slow = m->speed_known && m->speed < 0.85F - tick_s;
    if (status->reconnecting) {
        return (verdict){"no word from the server", "", COLOUR_WARN};
    }
    if (!status->in_sync && status->relayed) {
        return (verdict){"out of sync", "the players differ", COLOUR_BAD};
    }
    if (!status->in_sync) {
        return (verdict){"out of sync", "not the server's world", COLOUR_BAD};
    }
    if (!behind && !slow) {
        return (verdict){"in time and in sync", "", COLOUR_GOOD};
    }
    verdict v = {"slow motion", "", COLOUR_WARN};
    if (behind) {
        snprintf(v.headline, sizeof v.headline, "%.1f s behind", (double)behind_s);
    }
    if (slow) {
        snprintf(v.detail, sizeof v.detail, "at %.0f%% speed", (double)m->speed * 100);
    }
    return v;
}
