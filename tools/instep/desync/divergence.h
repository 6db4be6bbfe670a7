// Where two logs of one match diverge, going by the hashes that their writers had.
#ifndef TOOLS_INSTEP_DESYNC_DIVERGENCE_H
#define TOOLS_INSTEP_DESYNC_DIVERGENCE_H

#include "log/reader.h"

typedef struct divergence {
    uint64_t shared_ticks; // that both logs hold and agree on, before they diverge
    bool found;
    uint64_t tick;
    uint32_t seat; // of a writer whose hash was not the server's
} divergence;

// Fails with INSTEP_ERROR_DESYNC if they hold different frames for one tick.
instep_status divergence_find(log_file *first, log_file *second, divergence *out,
                              instep_error *error);

#endif
