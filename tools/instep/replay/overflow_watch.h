// Making gdb stop where a log's failed step takes a list past its capacity. Such a step returns
// normally, so a debugger would otherwise have nothing to stop for.
#ifndef TOOLS_INSTEP_REPLAY_OVERFLOW_WATCH_H
#define TOOLS_INSTEP_REPLAY_OVERFLOW_WATCH_H

#include "tools/instep/replay/opened_log.h"

// Writes gdb's commands to `script` and stops with SIGINT, so that `gdb -ex run -x SCRIPT` reads
// them. `replay` is the one that will then repeat the step. Where there is no count to watch, as
// in a game that has its own `save`, the commands stop on entering `step`.
instep_status overflow_watch_set(const opened_log *log, instep_replay *replay, const char *script,
                                 instep_error *error);

#endif
