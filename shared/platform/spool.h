// A queue of slow work, such as writes to a disk or a pipe, that a thread of its own carries out in
// order. Posting never waits for that work. Each user bounds the queue by looking at its backlog.
#ifndef PLATFORM_SPOOL_H
#define PLATFORM_SPOOL_H

#include "base/bytes.h"

typedef struct spool spool;

// Runs on the spool's thread. `bytes` is a copy of what was posted, and lasts for the call.
typedef void spool_task(void *target, span bytes);

// NULL if there is no memory or no thread.
spool *spool_create(void);
// Waits for all that was posted. NULL is ignored.
void spool_destroy(spool *s);

// Any thread may post. Returns false if there is no memory.
bool spool_post(spool *s, spool_task *task, void *target, span bytes);

// The next two take no lock, so a signal handler may call them. NULL counts as an empty spool.

// The bytes of memory that unfinished tasks take up; 0 only when all have finished.
size_t spool_backlog(const spool *s);
// Waits for the backlog to reach 0, for about `timeout_us` at most, and returns whether it did.
bool spool_wait(const spool *s, uint64_t timeout_us);

#endif
