// Replaying a trace. As in Mahimahi, small datagrams share an opportunity, a large one spans
// several, and an opportunity that finds the queue empty is wasted.
#include "net/trace.h"

#include <assert.h>

#include "base/units.h"

static uint32_t period_ms(const trace_schedule *schedule) {
    return schedule->times_ms[schedule->count - 1];
}

static uint64_t time_us(const trace_schedule *schedule, const trace_cursor *cursor) {
    return (cursor->repeat * period_ms(schedule) + schedule->times_ms[cursor->index]) * MS;
}

static trace_cursor first_after(const trace_schedule *schedule, uint64_t now_us) {
    const uint64_t now_ms = now_us / MS, within_ms = now_ms % period_ms(schedule);
    uint32_t low = 0, high = schedule->count - 1;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (schedule->times_ms[middle] > within_ms) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return (trace_cursor){.repeat = now_ms / period_ms(schedule), .index = low};
}

uint64_t trace_deliver(const trace_schedule *schedule, trace_cursor *cursor, uint64_t now_us,
                       size_t size) {
    assert(cursor->index < schedule->count && period_ms(schedule) > 0);
    if (time_us(schedule, cursor) <= now_us) {
        *cursor = first_after(schedule, now_us);
    }
    size_t bytes = cursor->used_bytes + size;
    for (; bytes > TRACE_OPPORTUNITY_BYTES; bytes -= TRACE_OPPORTUNITY_BYTES) {
        if (++cursor->index == schedule->count) {
            cursor->index = 0;
            cursor->repeat++;
        }
    }
    cursor->used_bytes = (uint32_t)bytes;
    return time_us(schedule, cursor);
}
