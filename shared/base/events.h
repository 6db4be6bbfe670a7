// The events that a server or a client has for its program.
#ifndef BASE_EVENTS_H
#define BASE_EVENTS_H

#include <instep/match.h>

#include "base/error.h"
#include "base/fifo.h"

// Starts from zero.
typedef struct event_queue {
    fifo waiting; // of pointers to events
    instep_event *given;
} event_queue;

void events_free(event_queue *queue);

// Adds a copy of `event`, whose name and path may be NULL, with this text.
PRINTF_LIKE(3, 4)
void events_add(event_queue *queue, instep_event event, const char *format, ...);
void events_warn(event_queue *queue, uint64_t tick, const char *what, const instep_error *cause);
// Adds a step's seat changes. Names are looked up after the step, or for a leave, before it.
void events_add_seats(event_queue *queue, const instep_tick *step, const instep_seat *before,
                      const instep_seat *after);

const instep_event *events_next(event_queue *queue);

#endif
