// The way out for every line that a program prints. A server or client queues its lines, so that a
// reader who stops reading cannot stop the match.
#ifndef CLI_PRINTING_H
#define CLI_PRINTING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    PRINTING_QUEUE_BYTES = 1024 * 1024 // for each stream; a line that finds more waiting is lost
};

// Writes the parts, up to a NULL, and a newline, and flushes. Any thread may call it.
void print_line(FILE *out, const char *const *parts);

// The same for text that needs no newline.
void print_text(FILE *out, const char *text);

// From now on, lines for standard output and error are written by other threads. When a stream has
// lost lines and takes one again, `on_lost` is told how many.
void printing_start_queue(void (*on_lost)(uint64_t count));

// Lets the program's last few lines join the queue however long it is.
void printing_lift_bound(void);

// All the lines that have been lost.
uint64_t printing_lost_lines(void);

// Waits this long at most for the queue to empty. A signal handler may call it.
void printing_wait(uint64_t timeout_us);

// Waits for the queue for as long as it is being read, and ends queueing. Returns NULL if standard
// output was all written or its reader has left, and otherwise the reason.
const char *printing_finish(void);

#endif
