// Frames of consecutive ticks, and their checks. Under a relay a check comes after its frame.
#ifndef SIM_FRAME_QUEUE_H
#define SIM_FRAME_QUEUE_H

#include <assert.h>

#include "base/fifo.h"
#include "sim/frame.h"

// Who stands behind a check.
typedef enum check_basis {
    CHECK_SURE = 0,  // the server's own game, or more players than gave any other hash
    CHECK_ALONE = 1, // the only player who gave one
    CHECK_TIED = 2   // as many players gave another
} check_basis;

typedef struct queued_frame {
    uint64_t offset; // of its body, counted from the last reset
    uint32_t size, check;
    uint8_t basis; // a check_basis

    // For a client.
    bool has_own_check; // it has had a state of this tick
    uint32_t own_check;
    int64_t seal_us; // by the server's clock
} queued_frame;

// Starts from zero.
typedef struct frame_queue {
    fifo frames, bodies;
    uint64_t first, end;  // it holds the ticks from `first` to before `end`
    uint64_t checked_end; // those before this have their checks
    uint64_t dropped_bytes;
} frame_queue;

void frame_queue_free(frame_queue *queue);
// Empties it; the next frame pushed is that of `tick`.
void frame_queue_reset(frame_queue *queue, uint64_t tick);
// False if out of memory.
bool frame_queue_push(frame_queue *queue, span body, int64_t seal_us);
// Gives the oldest frame that has no check its check.
void frame_queue_check(frame_queue *queue, uint32_t check, check_basis basis);
void frame_queue_drop_before(frame_queue *queue, uint64_t tick);

static inline bool frame_queue_has(const frame_queue *queue, uint64_t tick) {
    return tick >= queue->first && tick < queue->end;
}

static inline bool frame_queue_has_check(const frame_queue *queue, uint64_t tick) {
    return tick >= queue->first && tick < queue->checked_end;
}

static inline size_t frame_queue_bytes(const frame_queue *queue) {
    return fifo_size(&queue->frames) + fifo_size(&queue->bodies);
}

// These two need a tick that it has.
static inline queued_frame *frame_queue_entry(const frame_queue *queue, uint64_t tick) {
    assert(frame_queue_has(queue, tick));
    return (queued_frame *)fifo_front(&queue->frames) + (tick - queue->first);
}

// The body lasts until the queue changes.
static inline sealed_frame frame_queue_at(const frame_queue *queue, uint64_t tick) {
    const queued_frame *entry = frame_queue_entry(queue, tick);
    if (entry->size == 0) {
        return (sealed_frame){.check = entry->check};
    }
    const uint8_t *bodies = queue->bodies.bytes.data + queue->bodies.head;
    return (sealed_frame){{bodies + (entry->offset - queue->dropped_bytes), entry->size},
                          entry->check};
}

#endif
