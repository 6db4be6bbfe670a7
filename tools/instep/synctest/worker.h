// Starting a worker process and watching over it.
#ifndef TOOLS_INSTEP_SYNCTEST_WORKER_H
#define TOOLS_INSTEP_SYNCTEST_WORKER_H

#include "platform/os/child.h"
#include "tools/instep/synctest/exchange.h"

typedef struct worker {
    const char *folder;
    uint64_t timeout_us; // how long one tick may take
    role role;
    child *child;
    finding finding;
} worker;

// Set `folder` first. If it cannot start, the finding says why.
void worker_start(worker *w, const char *game, const job *j);

// Waits until the file `awaited` exists, and returns true; or until the worker is done, and has a
// finding. `awaited` may be NULL.
bool worker_wait(worker *w, const char *awaited);

// Ends the process if it still runs. The finding stays.
void worker_stop(worker *w);

#endif
