// Whether a desync comes of a `save` or `load` that loses some of the game's state.
#ifndef TOOLS_INSTEP_DESYNC_LOSSY_H
#define TOOLS_INSTEP_DESYNC_LOSSY_H

#include "tools/instep/desync/sides.h"

typedef enum loss {
    LOSS_NONE,
    LOSS_ON_LOADING, // `load` refuses a saved state, or does not give it back
    LOSS_IN_HASH,    // the sides' saved states are the same, and their hashes are not
    LOSS_PROVED,     // the match from tick 0 gives the server's state, and a loaded state does not
    LOSS_LIKELY      // a loaded state does not, on the server's build; the match is not at hand
} loss;

// Call it before this process has run the game, whose globals may remember that. It runs the game
// only in copies of the process. For LOSS_ON_LOADING, `why` says what went wrong.
loss loss_find(const desync_record *record, const rerun_code *by, const side_checks *checks,
               instep_error *why);

#endif
