#include "protocol/input_queue.h"

// Comes before the input's bytes, so it may be unaligned. Ticks never fall along the queue.
typedef struct entry {
    uint64_t tick;
    uint32_t size, size_before; // of this input and the one ahead of it
} entry;

void input_queue_free(input_queue *queue) {
    fifo_free(&queue->entries);
    *queue = (input_queue){0};
}

bool input_queue_push(input_queue *queue, span bytes) {
    const entry head = {NO_TARGET_TICK, (uint32_t)bytes.size, queue->newest_size};
    if (!buffer_grow(&queue->entries.bytes, sizeof head + bytes.size)) {
        return false;
    }
    put_bytes(&queue->entries.bytes, &head, sizeof head);
    put_bytes(&queue->entries.bytes, bytes.data, bytes.size);
    queue->count++;
    queue->bytes += bytes.size;
    queue->newest_size = head.size;
    return true;
}

bool input_queue_next(const input_queue *queue, size_t *cursor, queued_input *input) {
    if (*cursor >= fifo_size(&queue->entries)) {
        return false;
    }
    const uint8_t *at = queue->entries.bytes.data + queue->entries.head + *cursor;
    entry head;
    memcpy(&head, at, sizeof head);
    *input = (queued_input){head.tick, {at + sizeof head, head.size}};
    *cursor += sizeof head + input->bytes.size;
    return true;
}

// From the newest back, so that a long queue costs nothing but the entries that change.
void input_queue_set_target(input_queue *queue, uint64_t tick) {
    entry head = {.size_before = queue->newest_size};
    for (size_t at = fifo_size(&queue->entries); at > 0;) {
        at -= sizeof head + head.size_before;
        uint8_t *place = queue->entries.bytes.data + queue->entries.head + at;
        memcpy(&head, place, sizeof head);
        if (head.tick <= tick) {
            return;
        }
        memcpy(place, &tick, sizeof tick);
    }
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
