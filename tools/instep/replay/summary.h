// What a log says of itself, which needs no game code.
#ifndef TOOLS_INSTEP_REPLAY_SUMMARY_H
#define TOOLS_INSTEP_REPLAY_SUMMARY_H

#include "cli/json.h"
#include "tools/instep/replay/opened_log.h"

void summary_print(const opened_log *log);

// Everything but the final tick and hash, which re-simulating may supply.
cJSON *summary_json(const opened_log *log);

cJSON *build_json(const build_info *build);

#endif
