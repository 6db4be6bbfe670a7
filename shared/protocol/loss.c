#include "protocol/loss.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/units.h"

enum {
    WATCHED_PACKETS = 32,
    OUTAGE_PACKETS = 16, // a longer run of losses is an outage, which no redundancy would bridge
    RECENT_PACKETS = 128,
    STEADY_PACKETS = 4096,
    FIRST_VERDICT_PACKETS = 48,
    WINDOW_US = 525 * MS,
    REORDERING_US = 40 * MS,
    SILENT_US = 750 * MS
};

// A repair stalls the receiver for a round trip, which may be over a hundred ticks.
static const float RESIDUAL_LOSS = 1e-6f;
// Duplicate rounds double the headers, so they are for links where a lost datagram would set the
// delay.
static const float DUPLICATE_ON_LOSS = 0.0085f;
static const float DUPLICATE_OFF_LOSS = 0.007f;

redundancy redundancy_at_first(void) {
    return (redundancy){.copies = 8, .duplicate = true};
}

static float share(loss_window window) {
    return (float)window.lost / (float)window.total;
}

static bool window_add(loss_window *window, uint32_t lost, uint32_t most) {
    window->lost += lost;
    window->total += lost + 1;
    if (window->total < most) {
        return false;
    }
    window->lost /= 2;
    window->total /= 2;
    return true;
}

static void choose_redundancy(loss_meter *meter) {
    const float recent = share(meter->recent);
    const float steady = share(meter->steady);
    if (recent > 2 * steady + 0.05f || (steady > 0.08f && recent < steady / 8)) {
        meter->steady = meter->recent; // the link has changed
    }
    const loss_window window = meter->steady;
    const float feared = (float)(window.lost + 2) / (float)(window.total + 2);
    int64_t copies = 1;
    for (float left = feared; left > RESIDUAL_LOSS && copies < MAX_COPIES; copies++) {
        left *= feared;
    }
    copies = max_i64(copies, (int64_t)meter->longest_run + 2);
    meter->wanted.copies = (uint8_t)clamp_i64(copies, MIN_COPIES, MAX_COPIES);
    meter->wanted.loss = share(window);
    // A handful of losses proves little.
    const float proven = ((float)window.lost - 3) / (float)window.total;
    meter->wanted.duplicate =
        meter->wanted.duplicate ? share(window) > DUPLICATE_OFF_LOSS : proven > DUPLICATE_ON_LOSS;
}

// Counts a packet that can no longer arrive merely out of order.
static void record_outcome(loss_meter *meter, bool arrived) {
    if (!arrived) {
        meter->run++;
        return;
    }
    const uint32_t lost = meter->run <= OUTAGE_PACKETS ? meter->run : 0;
    meter->run = 0;
    meter->longest_run = (uint32_t)max_u64(meter->longest_run, lost);
    window_add(&meter->recent, lost, RECENT_PACKETS);
    if (window_add(&meter->steady, lost, STEADY_PACKETS)) {
        meter->longest_run /= 2;
    }
    const uint32_t total = meter->steady.total;
    if (total >= FIRST_VERDICT_PACKETS && (lost > 0 || total % 16 == 0)) {
        choose_redundancy(meter);
    }
}

// A burst of packets can be reordered further than we watch. A packet that turns up after being
// counted as lost takes one loss back.
static void retract_loss(loss_meter *meter) {
    if (meter->run > 0) { // not yet charged
        meter->run--;
        return;
    }
    meter->recent.lost -= meter->recent.lost > 0;
    meter->steady.lost -= meter->steady.lost > 0;
    meter->longest_run -= meter->longest_run > 0;
}

void loss_count(loss_meter *meter, uint16_t sequence, bool is_newest) {
    const int64_t ahead = unwrap(sequence, 16, meter->newest) - meter->newest;
    if (meter->watched == 0 || (is_newest && abs_i64(ahead) > 2 * WATCHED_PACKETS)) {
        meter->newest = sequence;
        meter->seen = meter->watched = 1;
        meter->run = 0;
    } else if (ahead <= 0 && ahead > -WATCHED_PACKETS) {
        meter->seen |= 1u << -ahead;
    } else if (ahead <= 0 && ahead > -4 * WATCHED_PACKETS) {
        retract_loss(meter);
    } else if (ahead > 0 && ahead <= 2 * WATCHED_PACKETS) {
        for (int64_t i = 0; i < ahead; i++) {
            if (meter->watched >> (WATCHED_PACKETS - 1)) {
                record_outcome(meter, meter->seen >> (WATCHED_PACKETS - 1));
            }
            meter->seen <<= 1;
            meter->watched = meter->watched << 1 | 1;
        }
        meter->seen |= 1;
        meter->newest = sequence;
    }
}

static bool is_silent(const recent_loss *meter, int64_t now_us) {
    return now_us - meter->counted_us >
           SILENT_US + min_i64(min_i64(meter->gaps_us[0], meter->gaps_us[1]), SECOND);
}

static void age_tallies(recent_loss *meter, int64_t now_us) {
    if (now_us - meter->window_began_us > WINDOW_US) {
        memmove(meter->windows + 1, meter->windows,
                sizeof meter->windows - sizeof meter->windows[0]);
        meter->windows[0] = (packet_tally){0};
        meter->window_began_us = now_us;
    }
    if (now_us - meter->wait_began_us > REORDERING_US) {
        meter->windows[0].sent += meter->waiting[1].sent;
        meter->windows[0].received += meter->waiting[1].received;
        meter->waiting[1] = meter->waiting[0];
        meter->waiting[0] = (packet_tally){0};
        meter->wait_began_us = now_us;
    }
}

void recent_loss_count(recent_loss *meter, uint16_t sequence, int64_t now_us) {
    // A silence has been shown as a loss of 1 already, and is not charged again.
    if (!meter->started || is_silent(meter, now_us)) {
        memset(meter->waiting, 0, sizeof meter->waiting);
        memset(meter->windows, 0, sizeof meter->windows);
        meter->started = true;
        meter->wait_began_us = meter->window_began_us = now_us;
        meter->newest = (uint16_t)(sequence - 1);
    }
    age_tallies(meter, now_us);
    const int16_t ahead = (int16_t)(sequence - meter->newest);
    if (ahead > 0) {
        meter->waiting[0].sent += (uint16_t)ahead;
        meter->newest = sequence;
    }
    const uint32_t behind = (uint16_t)(meter->newest - sequence);
    if (behind < meter->waiting[0].sent) {
        meter->waiting[0].received++;
    } else if (behind < meter->waiting[0].sent + meter->waiting[1].sent) {
        meter->waiting[1].received++;
    } else {
        meter->windows[0].received++;
    }
    if (now_us - meter->counted_us > 5 * MS) {
        meter->gaps_us[1] = meter->gaps_us[0];
        meter->gaps_us[0] = now_us - meter->counted_us;
    }
    meter->counted_us = now_us;
}

float recent_loss_share(const recent_loss *meter, int64_t now_us) {
    if (is_silent(meter, now_us)) {
        return 1;
    }
    uint32_t sent = 0, received = 0;
    for (int i = 0; i < RECENT_LOSS_WINDOWS; i++) {
        sent += meter->windows[i].sent;
        received += meter->windows[i].received;
    }
    if (received >= sent) {
        return 0;
    }
    // Once the link is known to lose packets the latest count too, so that an overflow shows at
    // once.
    sent += meter->waiting[0].sent + meter->waiting[1].sent;
    received += meter->waiting[0].received + meter->waiting[1].received;
    return received < sent ? (float)(sent - received) / (float)sent : 0;
}
