// One seat's held inputs, or its commands, waiting for their ticks. The server keeps them until it
// seals them, and the client until it sees them sealed.
#ifndef PROTOCOL_INPUT_QUEUE_H
#define PROTOCOL_INPUT_QUEUE_H

#include "base/fifo.h"

// The tick of an input that has yet to be given one.
#define NO_TARGET_TICK UINT64_MAX

// Starts from zero.
typedef struct input_queue {
    fifo entries;
    uint32_t count;
    size_t bytes; // of the inputs alone
    uint32_t newest_size;
} input_queue;

typedef struct queued_input {
    uint64_t tick;
    span bytes;
} queued_input;

void input_queue_free(input_queue *queue);

// Adds an input without a target tick. False if out of memory.
bool input_queue_push(input_queue *queue, span bytes);
// Gives `tick` to every input that has no target, or a later one.
void input_queue_set_target(input_queue *queue, uint64_t tick);

// Walks from the oldest; start with *cursor at 0. The bytes last until the queue changes.
bool input_queue_next(const input_queue *queue, size_t *cursor, queued_input *input);
// The oldest, if it is meant for `tick` or earlier.
bool input_queue_due(const input_queue *queue, uint64_t tick, queued_input *input);
// Removes the oldest, if there is one.
void input_queue_pop(input_queue *queue);

#endif
