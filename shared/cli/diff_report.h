// The fields in which two states differ, for a person or as JSON.
#ifndef CLI_DIFF_REPORT_H
#define CLI_DIFF_REPORT_H

#include "cli/json.h"
#include "inspect/diff.h"

// One indented line a field, in columns: "ships[2].pos.x  server 104.25  client 104.2500153". The
// two names stand for the diff's server and client sides. A last line counts any that are left out.
void diff_print(const state_diff *diff, uint32_t most, const char *server, const char *client);

// A list of objects with the keys "path", `server` and `client`. An element that one side lacks is
// null there.
cJSON *diff_json(const state_diff *diff, const char *server, const char *client);

// A number or a bool, or a string where JSON would lose something: see value_is_json_literal.
cJSON *value_json(field_value value);

#endif
