// Making a desync's bad tick again, from the state that both sides agreed on.
#ifndef TOOLS_INSTEP_DESYNC_RERUN_H
#define TOOLS_INSTEP_DESYNC_RERUN_H

#include "inspect/evidence.h"

// Tick 0 needs no agreed state, since `init` makes it.
static inline bool rerun_is_possible(const desync_record *record) {
    return record->tick == 0 || evidence_can_rerun(record);
}

// A new world on the agreed tick, or on tick 0.
world *rerun_begin(const desync_record *record, const rules *r, const instep_setup *setup,
                   instep_error *error);

// Steps that world to the bad tick.
instep_status rerun_finish(world *w, const desync_record *record, instep_error *error);

#endif
