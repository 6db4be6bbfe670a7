// Telling what happens in a seeded run, and what went wrong first.
#ifndef TOOLS_SOAK_STORY_H
#define TOOLS_SOAK_STORY_H

#include "base/error.h"
#include "tools/rig/rig.h"

typedef struct soak_story {
    rig *const *rig;     // which has the time, while there is one
    const char *opening; // of a failure's message
    bool verbose;
    instep_error failure;
} soak_story;

PRINTF_LIKE(2, 3) void story_fail(soak_story *story, const char *format, ...);
// Prints only if the story is verbose.
PRINTF_LIKE(2, 3) void story_note(const soak_story *story, const char *format, ...);

#endif
