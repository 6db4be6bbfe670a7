#include "base/events.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include <instep/storage.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    MAX_EVENTS = 1024,
    SLOT_BYTES = sizeof(void *)
};

const char *instep_event_name(instep_event_kind kind) {
    static const char *const names[] = {
        "admitted",     "refused",     "dropped", "departed", "started", "joined",       "away",
        "back",         "left",        "paused",  "resumed",  "desync",  "desync-saved", "resynced",
        "reconnecting", "reconnected", "warning", "ended",    "failed",  "waiting"};
    return (size_t)kind < sizeof names / sizeof names[0] ? names[kind] : "unknown";
}

static const instep_event *take_oldest(event_queue *queue) {
    memory_free(queue->given);
    queue->given = NULL;
    if (fifo_size(&queue->waiting) > 0) {
        memcpy(&queue->given, fifo_front(&queue->waiting), SLOT_BYTES);
        fifo_pop(&queue->waiting, SLOT_BYTES);
    }
    return queue->given;
}

const instep_event *events_next(event_queue *queue) {
    static const instep_event loss = {.kind = INSTEP_EVENT_WARNING,
                                      .seat = INSTEP_NO_SEAT,
                                      .name = "",
                                      .path = "",
                                      .text = "an event was lost: out of memory"};
    if (queue->lost) {
        queue->lost = false;
        return &loss;
    }
    return queue->given || fifo_size(&queue->waiting) > 0 ? take_oldest(queue) : NULL;
}

void events_free(event_queue *queue) {
    while (take_oldest(queue)) {
    }
    fifo_free(&queue->waiting);
}

static const char *keep(char **room, const char *text) {
    const size_t size = strlen(text) + 1;
    *room += size;
    return memcpy(*room - size, text, size);
}

void events_add(event_queue *queue, instep_event event, const char *format, ...) {
    char text[INSTEP_MAX_PATH_BYTES + 1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_plain(text);

    if (fifo_size(&queue->waiting) == MAX_EVENTS * SLOT_BYTES) {
        take_oldest(queue);
    }
    const char *name = event.name ? event.name : "";
    const char *path = event.path ? event.path : "";
    instep_event *kept =
        memory_resize(NULL, sizeof event + strlen(name) + strlen(path) + strlen(text) + 3);
    uint8_t *slot = kept ? buffer_extend(&queue->waiting.bytes, SLOT_BYTES) : NULL;
    if (!slot) {
        memory_free(kept);
        queue->waiting.bytes.failed = false;
        queue->lost = true;
        return;
    }
    char *room = (char *)(kept + 1);
    *kept = event;
    kept->name = keep(&room, name);
    kept->path = keep(&room, path);
    kept->text = keep(&room, text);
    memcpy(slot, &kept, SLOT_BYTES);
}

void events_warn(event_queue *queue, uint64_t tick, const char *what, const instep_error *cause) {
    events_add(queue,
               (instep_event){.kind = INSTEP_EVENT_WARNING, .tick = tick, .seat = INSTEP_NO_SEAT},
               "%s: %s", what, cause->message);
}

void events_warn_of_memory(event_queue *queue, uint64_t tick, const char *what) {
    instep_error cause;
    error_no_memory(&cause);
    events_warn(queue, tick, what, &cause);
}

void events_add_waiting(event_queue *queue, uint32_t seat_index, const char *name, bool loading) {
    events_add(queue,
               (instep_event){.kind = INSTEP_EVENT_WAITING, .seat = seat_index, .name = name},
               "waiting for %s (seat %" PRIu32 "), who %s", name, seat_index,
               loading ? "is loading" : "has stopped answering");
}

void events_add_seat_change(event_queue *queue, uint64_t tick, instep_seat_event happened,
                            const char *name) {
    static const struct {
        instep_event_kind kind;
        const char *verb;
    } changes[] = {[INSTEP_SEAT_JOINED] = {INSTEP_EVENT_JOINED, "joined"},
                   [INSTEP_SEAT_WENT_AWAY] = {INSTEP_EVENT_AWAY, "went away"},
                   [INSTEP_SEAT_CAME_BACK] = {INSTEP_EVENT_BACK, "came back"},
                   [INSTEP_SEAT_LEFT] = {INSTEP_EVENT_LEFT, "left"}};
    events_add(queue,
               (instep_event){.kind = changes[happened.change].kind,
                              .tick = tick,
                              .seat = happened.seat,
                              .name = name},
               "%s (seat %" PRIu32 ") %s on tick %" PRIu64, name, happened.seat,
               changes[happened.change].verb, tick);
}
