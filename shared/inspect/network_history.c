#include "inspect/network_history.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/units.h"

enum {
    MOST_FIGURES = 255,
    LEAST_SILENT_MS = 900
};

// About 35 years, which keeps every sum of times far from overflowing.
#define MOST_MS (UINT64_C(1) << 40)

const network_moment *network_moments(const network_history *history, size_t *count) {
    *count = history->moments.size / sizeof(network_moment);
    return (const network_moment *)(const void *)history->moments.data;
}

const network_sample *network_samples(const network_history *history, uint32_t seat,
                                      size_t *count) {
    *count = seat < INSTEP_MAX_SEATS ? history->samples[seat].size / sizeof(network_sample) : 0;
    return *count ? (const network_sample *)(const void *)history->samples[seat].data : NULL;
}

const link_change *network_link_changes(const network_history *history, size_t *count) {
    *count = history->changes.size / sizeof(link_change);
    return (const link_change *)(const void *)history->changes.data;
}

static uint64_t get_at_most(reader *in, uint64_t most) {
    const uint64_t value = get_varint(in);
    if (value > most) {
        reader_fail(in);
        return 0;
    }
    return value;
}

static bool is_before(network_moment a, network_moment b) {
    return a.tick < b.tick || a.time_us < b.time_us;
}

static float get_figure(reader *in, uint32_t figure) {
    switch (figure) {
    case NETWORK_RTT:
    case NETWORK_JITTER:
    case NETWORK_INPUT_DELAY:
        return (float)get_varint(in) * NETWORK_DELAY_UNIT_US / MS;
    case NETWORK_LOSS_UP:
    case NETWORK_LOSS_DOWN:
        return (float)get_bounded(in, NETWORK_LOSS_UNITS) * 100 / NETWORK_LOSS_UNITS;
    default:
        return (float)get_varint(in);
    }
}

// Reads the seats of one record, adding them to `history` unless that is NULL. Returns whether the
// record is sound.
static bool get_samples(reader in, network_moment at, network_history *history) {
    const uint32_t figure_count = get_bounded(&in, MOST_FIGURES);
    const uint32_t seat_count = get_bounded(&in, INSTEP_MAX_SEATS);
    uint32_t least_seat = 0;
    for (uint32_t i = 0; i < seat_count; i++) {
        const uint32_t seat = get_bounded(&in, INSTEP_MAX_SEATS - 1);
        network_sample sample = {.at = at};
        for (uint32_t figure = 0; figure < figure_count; figure++) {
            const float value = get_figure(&in, figure);
            if (figure < NETWORK_FIGURES) {
                sample.figures[figure] = value;
            }
        }
        if (in.failed || seat < least_seat || figure_count < NETWORK_FIGURES) {
            return false;
        }
        least_seat = seat + 1;
        if (history) {
            put_bytes(&history->samples[seat], &sample, sizeof sample);
        }
    }
    return !in.failed;
}

static void read_samples(network_history *history, reader in, network_moment at) {
    size_t count;
    const network_moment *moments = network_moments(history, &count);
    if ((count > 0 && is_before(at, moments[count - 1])) || !get_samples(in, at, NULL)) {
        return;
    }
    put_bytes(&history->moments, &at, sizeof at);
    get_samples(in, at, history);
}

static void read_link(network_history *history, reader in, network_moment at) {
    link_change change = {.at = at, .seat = get_bounded(&in, INSTEP_MAX_SEATS - 1)};
    change.began_us = (int64_t)at.time_us - (int64_t)get_at_most(&in, MOST_MS) * MS;
    change.injected = link_get(&in);
    size_t count;
    const link_change *changes = network_link_changes(history, &count);
    if (!in.failed && (count == 0 || !is_before(at, changes[count - 1].at))) {
        put_bytes(&history->changes, &change, sizeof change);
    }
}

instep_status network_history_read(network_history *history, log_file *file, instep_error *error) {
    *history = (network_history){0};
    span body;
    for (uint64_t position = 0; log_next_chunk(file, CHUNK_NETWORK, &position, &body);) {
        reader in = reader_of(body);
        const uint64_t kind = get_varint(&in);
        network_moment at = {.tick = get_at_most(&in, LOG_MAX_TICK)};
        at.time_us = get_at_most(&in, MOST_MS) * MS;
        if (kind == NETWORK_RECORD_SAMPLES) {
            read_samples(history, in, at);
        } else if (kind == NETWORK_RECORD_LINK) {
            read_link(history, in, at);
        }
    }
    bool failed = history->moments.failed || history->changes.failed;
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        failed = failed || history->samples[seat].failed;
    }
    return failed ? error_no_memory(error) : INSTEP_OK;
}

void network_history_free(network_history *history) {
    buffer_free(&history->moments);
    buffer_free(&history->changes);
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        buffer_free(&history->samples[seat]);
    }
}

static void count_back(network_moment *at, network_moment next, uint32_t tick_rate) {
    const uint64_t ticks = ticks_in(next.time_us - at->time_us, tick_rate);
    at->tick = max_u64(at->tick, sub_or_zero(next.tick, ticks));
}

void network_history_spread_outages(network_history *history, uint32_t tick_rate) {
    network_moment *moments = (network_moment *)(void *)history->moments.data;
    for (size_t i = history->moments.size / sizeof *moments; i > 1; i--) {
        count_back(&moments[i - 2], moments[i - 1], tick_rate);
    }
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        network_sample *samples = (network_sample *)(void *)history->samples[seat].data;
        for (size_t i = history->samples[seat].size / sizeof *samples; i > 1; i--) {
            count_back(&samples[i - 2].at, samples[i - 1].at, tick_rate);
        }
    }
}

bool network_sample_is_silent(const network_sample *sample, log_author author) {
    return sample->figures[NETWORK_PLAYED] >= LEAST_SILENT_MS &&
           sample->figures[author == LOG_BY_SERVER ? NETWORK_BYTES_UP : NETWORK_BYTES_DOWN] == 0;
}

bool network_sample_knows(const network_sample *sample, network_figure figure, log_author author) {
    const bool needs_answers =
        figure == NETWORK_RTT || figure == NETWORK_JITTER || figure == NETWORK_INPUT_DELAY;
    const bool is_told_by_client = figure == NETWORK_BUFFERED || figure == NETWORK_STALLS;
    return !(needs_answers || (is_told_by_client && author == LOG_BY_SERVER)) ||
           !network_sample_is_silent(sample, author);
}

uint64_t network_time_of_tick(const network_history *history, uint64_t tick, uint32_t tick_rate) {
    size_t count;
    const network_moment *moments = network_moments(history, &count);
    // Find the first sample that had reached the tick.
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (moments[middle].tick < tick) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const network_moment before = low > 0 ? moments[low - 1] : (network_moment){0};
    const uint64_t time_us = before.time_us + time_of_ticks(tick - before.tick, tick_rate);
    return low < count ? min_u64(time_us, moments[low].time_us) : time_us;
}
