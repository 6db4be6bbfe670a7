// The record in a desync log, read back, and worlds made from it.
#ifndef INSPECT_EVIDENCE_H
#define INSPECT_EVIDENCE_H

#include "log/reader.h"

// Starts from zero.
typedef struct evidence {
    desync_record record; // points into the rest; its states have not been checked
    stored_state agreed;
    buffer states[EVIDENCE_ROLES];
    buffer frames, bodies;
} evidence;

// Reads the record of a file whose `is_desync` is set. Parts that were cut off or damaged are left
// missing.
instep_status evidence_read(log_file *file, evidence *out, instep_error *error);
// Keeps a copy of the next frame in out->record.
void evidence_add_frame(evidence *out, uint64_t tick, sealed_frame frame);
void evidence_free(evidence *e);

// The frame of `tick`, or NULL.
const sealed_frame *evidence_frame(const desync_record *record, uint64_t tick);
// Whether the record has the agreed state and every frame from there to the bad tick.
bool evidence_can_rerun(const desync_record *record);

// A world on the bad tick that holds `state`, the record's server_state or client_state. Its seats
// are empty unless evidence_can_rerun.
world *evidence_world(const desync_record *record, span state, const rules *r,
                      const instep_setup *setup, instep_error *error);
// Puts the other side's state into such a world, for a caller that may have only one.
instep_status evidence_load(world *w, const desync_record *record, span state, instep_error *error);

#endif
