#include "protocol/input_queue.h"

// Followed by the input's bytes, so it may be unaligned.
typedef struct entry {
    uint64_t tick;
    uint64_t size;
} entry;

void input_queue_free(input_queue *queue) {
    fifo_free(&queue->entries);
    *queue = (input_queue){0};
}

bool input_queue_push(input_queue *queue, span bytes) {
    const entry head = {UNLABELLED, bytes.size};
    if (!buffer_grow(&queue->entries.bytes, sizeof head + bytes.size)) {
        return false;
    }
    put_bytes(&queue->entries.bytes, &head, sizeof head);
    put_bytes(&queue->entries.bytes, bytes.data, bytes.size);
    queue->count++;
    queue->bytes += bytes.size;
    queue->latest_tick = UNLABELLED;
    return true;
}

bool input_queue_next(const input_queue *queue, size_t *cursor, queued_input *input) {
    if (*cursor >= fifo_size(&queue->entries)) {
        return false;
    }
    const uint8_t *at = queue->entries.bytes.data + queue->entries.head + *cursor;
    entry head;
    memcpy(&head, at, sizeof head);
    *input = (queued_input){head.tick, {at + sizeof head, (size_t)head.size}};
    *cursor += sizeof head + input->bytes.size;
    return true;
}

void input_queue_label(input_queue *queue, uint64_t tick) {
    if (queue->latest_tick <= tick) {
        return;
    }
    queued_input input;
    for (size_t at = 0, next = 0; input_queue_next(queue, &next, &input); at = next) {
        if (input.tick > tick) {
            memcpy(queue->entries.bytes.data + queue->entries.head + at, &tick, sizeof tick);
        }
    }
    queue->latest_tick = tick;
}

bool input_queue_due(const input_queue *queue, uint64_t tick, queued_input *input) {
    size_t cursor = 0;
    return input_queue_next(queue, &cursor, input) && input->tick <= tick;
}

void input_queue_pop(input_queue *queue) {
    size_t cursor = 0;
    queued_input input;
    if (input_queue_next(queue, &cursor, &input)) {
        queue->count--;
        queue->bytes -= input.bytes.size;
        fifo_pop(&queue->entries, cursor);
    }
}
