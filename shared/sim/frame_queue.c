#include "sim/frame_queue.h"

#include "base/arithmetic.h"

void frame_queue_free(frame_queue *queue) {
    fifo_free(&queue->frames);
    fifo_free(&queue->bodies);
}

void frame_queue_reset(frame_queue *queue, uint64_t tick) {
    fifo_clear(&queue->frames);
    fifo_clear(&queue->bodies);
    queue->first = queue->end = queue->checked_end = tick;
    queue->dropped_bytes = 0;
}

bool frame_queue_push(frame_queue *queue, span body, int64_t seal_us) {
    const queued_frame entry = {.offset = queue->dropped_bytes + fifo_size(&queue->bodies),
                                .size = (uint32_t)body.size,
                                .seal_us = seal_us};
    put_bytes(&queue->bodies.bytes, body.data, body.size);
    put_bytes(&queue->frames.bytes, &entry, sizeof entry);
    if (queue->bodies.bytes.failed || queue->frames.bytes.failed) {
        return false;
    }
    queue->end++;
    return true;
}

void frame_queue_check(frame_queue *queue, uint32_t check, check_basis basis) {
    queued_frame *entry = frame_queue_entry(queue, queue->checked_end++);
    entry->check = check;
    entry->basis = (uint8_t)basis;
}

void frame_queue_drop_before(frame_queue *queue, uint64_t tick) {
    tick = min_u64(tick, queue->end);
    if (tick <= queue->first) {
        return;
    }
    const queued_frame *last = frame_queue_entry(queue, tick - 1);
    const uint64_t bytes = last->offset + last->size - queue->dropped_bytes;
    fifo_pop(&queue->bodies, (size_t)bytes);
    fifo_pop(&queue->frames, (size_t)(tick - queue->first) * sizeof *last);
    queue->dropped_bytes += bytes;
    queue->first = tick;
}
