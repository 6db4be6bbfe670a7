// Frames of consecutive ticks.
#ifndef CLIENT_CORE_SIMULATION_FRAME_QUEUE_H
#define CLIENT_CORE_SIMULATION_FRAME_QUEUE_H

#include <assert.h>

#include "base/fifo.h"
#include "sim/frame.h"

typedef struct queued_frame {
    uint64_t offset; // of its body, counted from the last reset
    uint32_t size, check;
    int64_t seal_us; // by the server's clock
} queued_frame;

// Starts from zero.
typedef struct frame_queue {
    fifo frames, bodies;
    uint64_t first, end; // it holds the ticks from `first` to before `end`
    uint64_t dropped_bytes;
} frame_queue;

void frame_queue_free(frame_queue *queue);
// Empties it; the next frame pushed is that of `tick`.
void frame_queue_reset(frame_queue *queue, uint64_t tick);
// False if out of memory.
bool frame_queue_push(frame_queue *queue, sealed_frame frame, int64_t seal_us);
void frame_queue_drop_before(frame_queue *queue, uint64_t tick);

static inline bool frame_queue_has(const frame_queue *queue, uint64_t tick) {
    return tick >= queue->first && tick < queue->end;
}

static inline size_t frame_queue_bytes(const frame_queue *queue) {
    return fifo_size(&queue->frames) + fifo_size(&queue->bodies);
}

// These two need a tick that it has.
static inline const queued_frame *frame_queue_entry(const frame_queue *queue, uint64_t tick) {
    assert(frame_queue_has(queue, tick));
    return (const queued_frame *)fifo_front(&queue->frames) + (tick - queue->first);
}

// The body lasts until the queue changes.
static inline sealed_frame frame_queue_at(const frame_queue *queue, uint64_t tick) {
    const queued_frame *entry = frame_queue_entry(queue, tick);
    const uint8_t *bodies = queue->bodies.bytes.data + queue->bodies.head;
    return (sealed_frame){{bodies + (entry->offset - queue->dropped_bytes), entry->size},
                          entry->check};
}

#endif
