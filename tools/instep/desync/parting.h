// Where two logs of one match part, going by the hashes that their writers had.
#ifndef TOOLS_INSTEP_DESYNC_PARTING_H
#define TOOLS_INSTEP_DESYNC_PARTING_H

#include "log/reader.h"

typedef struct parting {
    uint64_t shared_ticks; // that both logs hold and agree on, before any parting
    bool found;
    uint64_t tick;
    uint32_t seat; // of a writer whose hash was not the server's
} parting;

// Fails with INSTEP_ERROR_DESYNC if they hold different frames for one tick.
instep_status parting_find(log_file *first, log_file *second, parting *out, instep_error *error);

#endif
