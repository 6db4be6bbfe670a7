// What each seat gave to a desync's bad tick, read without the game's code.
#ifndef TOOLS_INSTEP_DESYNC_INPUTS_H
#define TOOLS_INSTEP_DESYNC_INPUTS_H

#include "cli/json.h"
#include "inspect/evidence.h"

// A list of objects with "seat", "name", "kind" ("held", "command" or "event") and "text", by seat.
// It is empty if the record lacks that frame; without the agreed state, it has only those held
// inputs that the record's frames set.
cJSON *inputs_of_tick(const log_file *file, const desync_record *record);

// A line for each. Of a long list it keeps the desynced seat's and the first few.
void inputs_print(const cJSON *inputs, uint32_t desynced_seat);

#endif
