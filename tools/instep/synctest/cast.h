// The players of a test match: bots and random players who come, go away, come back and leave.
#ifndef TOOLS_INSTEP_SYNCTEST_CAST_H
#define TOOLS_INSTEP_SYNCTEST_CAST_H

#include "sim/world.h"

typedef struct cast cast;

cast *cast_create(const rules *r, const instep_setup *setup);
void cast_destroy(cast *c);

// Makes the frame of the world's next tick, which lasts until the next call. Fails if a bot's
// command cannot be sent.
instep_status cast_play(cast *c, const world *w, span *frame, instep_error *error);

#endif
