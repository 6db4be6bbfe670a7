// A game without its code: all that a relay needs to carry it, and that two sides need to find how
// their games differ. docs/protocol.md gives its bytes.
#ifndef SIM_DESCRIPTION_H
#define SIM_DESCRIPTION_H

#include "sim/rules.h"

enum {
    DESCRIPTION_MAX_BYTES = 256 * 1024
};

// The result may be past DESCRIPTION_MAX_BYTES.
void description_put(buffer *out, const rules *r);
// Reads untrusted bytes. The game of the result has no functions, and its schemas are as those of
// schema_load.
rules *rules_from_description(span description, instep_error *error);

// What two sides must have in common, in a few bytes. Setting ranges, presets and `max_players` are
// left out, since only the server's count.
typedef struct game_summary {
    game_identity identity;
    bool cannot_save, hashes_itself;
    uint64_t content_digest;
} game_summary;

game_summary summary_of(const rules *r);
void summary_put(buffer *out, const game_summary *summary);
game_summary summary_get(reader *in);

#endif
