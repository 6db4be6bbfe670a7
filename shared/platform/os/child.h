// Other programs, run as children of this one.
//
// A child has a process group of its own, so the terminal's Ctrl-C reaches only the parent. It gets
// SIGTERM if the thread that started it dies, and its standard input is empty.
//
// On Windows it is killed if this process dies, and each way to die is told as Linux's signal for
// it.
#ifndef PLATFORM_OS_CHILD_H
#define PLATFORM_OS_CHILD_H

#include <instep/base.h>

typedef struct child child;

typedef enum child_stream {
    CHILD_OUTPUT,
    CHILD_ERRORS
} child_stream;

typedef struct child_config {
    const char *const *arguments;   // ends with NULL; the first is a path, or a name on PATH
    const char *const *environment; // optional "KEY=VALUE" strings, then NULL, laid over our own
    bool merge_errors;              // its standard error arrives in CHILD_OUTPUT
} child_config;

typedef struct child_exit {
    int status; // what it returned, or 128 plus the signal
    int signal; // the signal that killed it, or 0
} child_exit;

// Returns NULL with INSTEP_ERROR_FILE if the program cannot be run.
child *child_start(const child_config *config, instep_error *error);

// Kills it if it still runs, and frees it. NULL is ignored.
void child_destroy(child *c);

// The next line without its LF or CR LF, or NULL if none is ready. Never blocks. The text is as the
// child wrote it, and lasts until the next call; a line over 16 kB comes in pieces. Read both
// streams, or the child will block, and read them once more after it has ended.
const char *child_read_line(child *c, child_stream stream);

// Whether it has ended, and if so how; `how` may be NULL. Never blocks.
bool child_ended(child *c, child_exit *how);

// Sleeps until one of them writes or closes its output, a signal comes, or the timeout passes.
// NULL entries are skipped.
void children_wait(child *const *children, size_t count, uint64_t timeout_us);

// Asks it to stop (SIGTERM), waking it if it is suspended.
void child_terminate(child *c);
// Stands for pressing Enter at its terminal (SIGUSR1); see enter_was_pressed.
void child_nudge(child *c);
// Ends it, and all that it started, at once (SIGKILL).
void child_kill(child *c);

long child_id(const child *c);

// Such as "Segmentation fault".
const char *child_signal_name(int signal);

#endif
