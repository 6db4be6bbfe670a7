#include "log/disk_queue.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/spool.h"

typedef struct queued_file {
    struct queued_file *next;
    disk_queue *queue;
    file_label label;
    bool failure_returned;

    // The queue's thread writes these. Others may read `failure` once `failed` is set, and anything
    // once `closed` is.
    instep_sink sink;
    instep_error failure;
    atomic_bool failed, closed;
} queued_file;

struct disk_queue {
    instep_store store;
    spool *spool; // NULL until it is first needed
    disk_mode mode;
    size_t largest_write;
    file_label next_label;
    queued_file *files; // in the order of opening
};

// On the queue's thread -----------------------------------------------------------------------

static void keep_status(queued_file *file, instep_status status) {
    file->failure.status = status;
    atomic_store(&file->failed, status != INSTEP_OK);
}

static void open_now(void *target, span name) {
    queued_file *file = target;
    const instep_store *store = &file->queue->store;
    const instep_status status =
        store->open(store->user, (const char *)name.data, &file->sink, &file->failure);
    if (status != INSTEP_OK) {
        file->sink.close = NULL;
    }
    keep_status(file, status);
}

static void write_now(void *target, span bytes) {
    queued_file *file = target;
    if (!atomic_load(&file->failed)) {
        keep_status(file,
                    file->sink.write(file->sink.user, bytes.data, bytes.size, &file->failure));
    }
}

static void close_now(void *target, span nothing) {
    (void)nothing;
    queued_file *file = target;
    if (file->sink.close) {
        file->sink.close(file->sink.user);
    }
    atomic_store(&file->closed, true);
}

// On the caller's thread ----------------------------------------------------------------------

// When there is no thread or no memory to be had, waiting for the disk beats losing the log.
static void submit(queued_file *file, spool_task *task, span bytes) {
    disk_queue *queue = file->queue;
    if (queue->mode != DISK_DIRECT) {
        if (!queue->spool) {
            queue->spool = spool_create();
        }
        if (queue->spool && spool_post(queue->spool, task, file, bytes)) {
            return;
        }
        spool_wait(queue->spool, UINT64_MAX);
    }
    task(file, bytes);
}

static instep_status check_room(const disk_queue *queue, instep_error *error) {
    if (queue->mode == DISK_BOUNDED &&
        spool_backlog(queue->spool) > DISK_QUEUE_BYTES + queue->largest_write) {
        return error_set(error, INSTEP_ERROR_BUSY, "the disk is more than %d MiB behind",
                         DISK_QUEUE_BYTES >> 20);
    }
    return INSTEP_OK;
}

static instep_status write_file(void *user, const void *data, size_t size, instep_error *error) {
    queued_file *file = user;
    disk_queue *queue = file->queue;
    if (!atomic_load(&file->failed)) {
        if (!file->label.is_desync && check_room(queue, error) != INSTEP_OK) {
            return INSTEP_ERROR_BUSY;
        }
        if (size > queue->largest_write) {
            queue->largest_write = size;
        }
        submit(file, write_now, (span){data, size});
    }
    if (!atomic_load(&file->failed)) {
        return INSTEP_OK;
    }
    file->failure_returned = true;
    *error = file->failure;
    return error->status;
}

static void close_file(void *user) {
    submit(user, close_now, (span){0});
}

static instep_status open_file(void *user, const char *name, instep_sink *sink,
                               instep_error *error) {
    disk_queue *queue = user;
    if (queue->next_label.is_desync && check_room(queue, error) != INSTEP_OK) {
        return INSTEP_ERROR_BUSY;
    }
    queued_file *file = memory_allocate(1, sizeof *file);
    if (!file) {
        return error_no_memory(error);
    }
    file->queue = queue;
    file->label = queue->next_label;
    queued_file **last = &queue->files;
    while (*last) {
        last = &(*last)->next;
    }
    *last = file;
    submit(file, open_now, (span){(const uint8_t *)name, strlen(name) + 1});
    *sink = (instep_sink){.user = file, .write = write_file, .close = close_file};
    return INSTEP_OK;
}

disk_queue *disk_queue_create(instep_store store) {
    disk_queue *queue = memory_allocate(1, sizeof *queue);
    if (queue) {
        queue->store = store;
    }
    return queue;
}

void disk_queue_destroy(disk_queue *queue) {
    if (!queue) {
        return;
    }
    spool_destroy(queue->spool);
    for (closed_file ignored; disk_queue_take_closed(queue, &ignored);) {
    }
    assert(!queue->files);
    memory_free(queue);
}

instep_store disk_queue_store(disk_queue *queue, const file_label *label) {
    queue->next_label = *label;
    return (instep_store){.user = queue, .open = open_file};
}

void disk_queue_set_mode(disk_queue *queue, disk_mode mode) {
    if (queue) {
        assert(mode != DISK_DIRECT || spool_backlog(queue->spool) == 0);
        queue->mode = mode;
    }
}

bool disk_queue_take_closed(disk_queue *queue, closed_file *closed) {
    for (queued_file **link = queue ? &queue->files : NULL; link && *link; link = &(*link)->next) {
        queued_file *file = *link;
        if (atomic_load(&file->closed)) {
            *link = file->next;
            closed->label = file->label;
            snprintf(closed->path, sizeof closed->path, "%s", file->sink.path);
            closed->failure = file->failure;
            if (file->failure_returned) {
                closed->failure.status = INSTEP_OK;
                closed->path[0] = '\0';
            }
            memory_free(file);
            return true;
        }
    }
    return false;
}

bool disk_queue_has_files(const disk_queue *queue) {
    return queue && queue->files;
}

bool disk_queue_wait(const disk_queue *queue, uint64_t timeout_us) {
    return !queue || spool_wait(queue->spool, timeout_us);
}
