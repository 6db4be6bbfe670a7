// One state of a log, as JSON on standard output.
#ifndef TOOLS_INSTEP_REPLAY_DUMP_H
#define TOOLS_INSTEP_REPLAY_DUMP_H

#include "tools/instep/replay/opened_log.h"

// A state that the log stores needs no game code; any other is re-simulated. Fails with
// INSTEP_ERROR_DESYNC, having printed it, if that does not give the server's state.
instep_status dump_tick(const opened_log *log, uint64_t tick, instep_error *error);

// One of the states in a desync log.
instep_status dump_evidence(const opened_log *log, evidence_role role, instep_error *error);

#endif
