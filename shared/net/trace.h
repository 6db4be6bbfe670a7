// A recorded link in Mahimahi's format: the milliseconds at which it could deliver 1,500 bytes.
#ifndef NET_TRACE_H
#define NET_TRACE_H

#include <instep/link.h>

enum {
    TRACE_OPPORTUNITY_BYTES = 1500
};

// The delivery opportunities of one direction. There is at least one, and they never decrease. The
// last is above 0, and is also the period with which they repeat.
typedef struct trace_schedule {
    uint32_t *times_ms;
    uint32_t count;
} trace_schedule;

struct instep_trace {
    trace_schedule up, down; // they share their memory if one file serves both
    char name[INSTEP_MAX_NAME_BYTES + 1];
};

// The opportunity that the last datagram ended in. Starts from zero.
typedef struct trace_cursor {
    uint64_t repeat;
    uint32_t index, used_bytes;
} trace_cursor;

// Queues `size` bytes that are sent at `now_us`, behind those before them. Returns when their last
// byte is delivered. Times count from the start of the trace.
uint64_t trace_deliver(const trace_schedule *schedule, trace_cursor *cursor, uint64_t now_us,
                       size_t size);

#endif
