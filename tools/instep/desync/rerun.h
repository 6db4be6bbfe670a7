// Making a desync's bad tick again, from the state that both sides agreed on or from tick 0.
#ifndef TOOLS_INSTEP_DESYNC_RERUN_H
#define TOOLS_INSTEP_DESYNC_RERUN_H

#include "inspect/evidence.h"

// Whether the record has every frame from tick 1 to the bad one.
static inline bool rerun_can_start_afresh(const desync_record *record) {
    return record->tick == 0 || (evidence_frame(record, 1) && evidence_frame(record, record->tick));
}

static inline bool rerun_is_possible(const desync_record *record, const rules *r) {
    return record->tick == 0 ||
           (r->can_save ? evidence_can_rerun(record) : rerun_can_start_afresh(record));
}

// A new world on the agreed tick, or on tick 0. If the record has no agreed state, the world gets
// to the tick before the bad one by playing every frame.
world *rerun_begin(const desync_record *record, const rules *r, const instep_setup *setup,
                   instep_error *error);

// Steps that world to the bad tick.
instep_status rerun_finish(world *w, const desync_record *record, instep_error *error);

#endif
