#include "cli/printing.h"

#include <errno.h>
#include <stdatomic.h>

#include <instep/system.h>

#include "base/units.h"
#include "platform/os/console.h"
#include "platform/os/streams.h"
#include "platform/spool.h"

// At exit, the queue is given up after this many waits in which none of it was read.
enum {
    EXIT_WAIT_US = 100 * MS,
    PATIENT_WAITS = 100,
    HURRIED_WAITS = 8 // after a second stop signal
};

typedef struct line_queue {
    spool *spool; // NULL while lines are written directly
    atomic_uint_least64_t unreported_losses;
} line_queue;

static line_queue queues[2];
static line_queue *error_queue = &queues[1]; // standard output's, if both lead to one place
static void (*report_losses)(uint64_t count);
static atomic_bool is_bounded;
static atomic_uint_least64_t lost_lines;
static atomic_int output_failure; // the first errno from standard output

static void note_failure(FILE *out, int cause) {
    int none = 0;
    if (out == stdout) {
        atomic_compare_exchange_strong(&output_failure, &none, cause);
    }
}

static void write_queued(void *stream, span line) {
    note_failure(stream, stream_write(stream, line));
}

static void report_any_losses(line_queue *queue) {
    const uint64_t count = atomic_exchange(&queue->unreported_losses, 0);
    if (count > 0) {
        report_losses(count);
    }
}

static bool enqueue(line_queue *queue, FILE *out, span line) {
    // After a loss it waits for plenty of room, so that the report of that loss is not lost too.
    const size_t bound =
        queue->unreported_losses > 0 ? PRINTING_QUEUE_BYTES / 2 : PRINTING_QUEUE_BYTES;
    if (is_bounded && spool_backlog(queue->spool) > bound) {
        return false;
    }
    report_any_losses(queue);
    return spool_post(queue->spool, write_queued, out, line);
}

static void write_directly(FILE *out, span line) {
    if (out == stderr && !queues[0].spool && fflush(stdout) != 0) {
        note_failure(stdout, errno);
    }
    if (fwrite(line.data, 1, line.size, out) != line.size || fflush(out) != 0) {
        note_failure(out, errno);
    }
}

static void print_bytes(FILE *out, span bytes) {
    line_queue *queue = out == stdout ? &queues[0] : error_queue;
    if (!queue->spool || (out != stdout && out != stderr)) {
        write_directly(out, bytes);
    } else if (!enqueue(queue, out, bytes)) {
        queue->unreported_losses++;
        lost_lines++;
    }
}

void print_text(FILE *out, const char *text) {
    print_bytes(out, (span){(const uint8_t *)text, strlen(text)});
}

void print_line(FILE *out, const char *const *parts) {
    // It is written in one piece, so that it stays whole on a stream that other processes share.
    buffer line = {0};
    for (; *parts; parts++) {
        put_bytes(&line, *parts, strlen(*parts));
    }
    put_uint(&line, '\n', 1);
    if (line.failed) {
        note_failure(out, ENOMEM);
    } else {
        print_bytes(out, buffer_span(&line));
    }
    buffer_free(&line);
}

void printing_start_queue(void (*on_lost)(uint64_t count)) {
    fflush(stdout);
    report_losses = on_lost;
    is_bounded = true;
    error_queue = &queues[streams_are_joined() ? 0 : 1];
    for (line_queue *queue = queues; queue <= error_queue; queue++) {
        queue->spool = spool_create();
    }
}

void printing_lift_bound(void) {
    is_bounded = false;
}

uint64_t printing_lost_lines(void) {
    return lost_lines;
}

void printing_wait(uint64_t timeout_us) {
    spool_wait(queues[0].spool, timeout_us / 2);
    spool_wait(queues[1].spool, timeout_us / 2);
}

static size_t backlog(void) {
    return spool_backlog(queues[0].spool) + spool_backlog(queues[1].spool);
}

static void wait_while_being_read(void) {
    size_t left = backlog();
    for (int idle = 0; left > 0 && idle < (stop_requests() < 2 ? PATIENT_WAITS : HURRIED_WAITS);) {
        spool_wait(queues[spool_backlog(queues[0].spool) > 0 ? 0 : 1].spool, EXIT_WAIT_US);
        idle = backlog() < left ? 0 : idle + 1;
        left = backlog();
    }
}

const char *printing_finish(void) {
    printing_lift_bound();
    report_any_losses(&queues[0]);
    report_any_losses(&queues[1]);
    wait_while_being_read();
    // A stream that is stuck keeps its queue, so that nothing printed later waits for it either.
    for (size_t i = 0; i < 2; i++) {
        if (spool_backlog(queues[i].spool) == 0) {
            spool_destroy(queues[i].spool);
            queues[i].spool = NULL;
        }
    }
    if (queues[0].spool) {
        return "it is not being read";
    }
    if (fflush(stdout) != 0) {
        note_failure(stdout, errno);
    }
    if ((output_failure == 0 && !ferror(stdout)) || output_failure == EPIPE ||
        stream_is_abandoned(stdout)) {
        return NULL;
    }
    return output_failure != 0 ? strerror(output_failure) : "a write failed";
}
