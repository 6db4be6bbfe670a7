// Puts a thread between the log writer and a store, so that no update waits for a disk. Files are
// opened, written and closed on that thread, in order. A failure there comes back from a later
// write, or with the closed file.
#ifndef LOG_DISK_QUEUE_H
#define LOG_DISK_QUEUE_H

#include <instep/storage.h>

enum {
    // The queue refuses writes while it holds more than this beyond its largest write so far.
    DISK_QUEUE_BYTES = 16 * 1024 * 1024
};

typedef struct disk_queue disk_queue;

// What a file is for. The queue only keeps this, to hand it back.
typedef struct file_label {
    bool is_desync;
    uint64_t tick;
    uint32_t seat;
    char name[INSTEP_MAX_NAME_BYTES + 1];
} file_label;

typedef struct closed_file {
    file_label label;
    // If a write has already returned the file's failure, the path is "" and the status INSTEP_OK.
    char path[INSTEP_MAX_PATH_BYTES];
    instep_error failure;
} closed_file;

typedef enum disk_mode {
    DISK_BOUNDED,   // a full queue answers INSTEP_ERROR_BUSY
    DISK_UNBOUNDED, // for a log's last write, which must not be lost
    DISK_DIRECT     // the caller's thread does the work, without allocating; the queue must be idle
} disk_mode;

// The store must suit any thread. Returns NULL if there is no memory.
disk_queue *disk_queue_create(instep_store store);
// Waits for the disk. Every sink must have been closed. NULL is ignored.
void disk_queue_destroy(disk_queue *queue);

// A store whose next file gets this label. Opening it fails with INSTEP_ERROR_BUSY if the queue is
// full, but a desync log that has been opened is never refused a write.
instep_store disk_queue_store(disk_queue *queue, const file_label *label);

// The rest take a NULL queue as one that is idle.

void disk_queue_set_mode(disk_queue *queue, disk_mode mode);
// Takes the next file that has been closed on disk, or returns false.
bool disk_queue_take_closed(disk_queue *queue, closed_file *closed);
// Whether any file has yet to be taken that way.
bool disk_queue_has_files(const disk_queue *queue);
// Returns whether the queue became idle in time. A signal handler may call it.
bool disk_queue_wait(const disk_queue *queue, uint64_t timeout_us);

#endif
