// Naming the first thing in which two games differ. Each function fails with
// INSTEP_ERROR_OTHER_GAME, and calls the two sides `us` and `them`, as identity_compare does.
#ifndef SIM_MISMATCH_H
#define SIM_MISMATCH_H

#include "sim/description.h"

// A game's identity, and what its fingerprint was made from. A log holds this much.
typedef struct game_outline {
    const game_identity *identity;
    const schema *state, *held, *command;
    const setting_name *setting_names;
    uint32_t setting_count;
} game_outline;

// Like identity_compare, but names the field or setting.
instep_status outline_compare(const rules *ours, const char *us, const game_outline *theirs,
                              const char *them, instep_error *error);
// It can name neither a field nor a file.
instep_status summary_compare(const game_summary *ours, const char *us, const game_summary *theirs,
                              const char *them, instep_error *error);
// Fails just when summary_compare would, and names either.
instep_status rules_compare(const rules *ours, const char *us, const rules *theirs,
                            const char *them, instep_error *error);

#endif
