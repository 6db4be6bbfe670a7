// A log, and a place in it. With the game's code every tick can be shown; without, only the states
// that the log stores.
#ifndef CLIENT_WINDOW_VIEWER_RECORDING_H
#define CLIENT_WINDOW_VIEWER_RECORDING_H

#include "inspect/diff.h"
#include "inspect/evidence.h"
#include "inspect/timeline.h"
#include "log/replay.h"

typedef struct recording {
    log_file *file;
    log_timeline timeline;
    uint64_t first_tick, last_tick, tick;
    instep_error warning; // why some of the log cannot be shown, if its status is not INSTEP_OK

    const instep_game *game; // NULL if we lack the log's...
    instep_error no_game;    // ...for this reason
    rules *rules;
    instep_replay *replay; // NULL too if the log has no state to start from
    stored_state stored;   // shown when there is no replay

    // Of a desync log. A world is NULL if its state is missing, or the game is.
    evidence evidence;
    state_diff diff;
    world *server_world, *client_world;
    instep_view bad_view;
} recording;

// Takes over the source. Close the recording even after a failure.
instep_status recording_open(recording *r, instep_source source, const instep_game *const *games,
                             instep_error *error);
void recording_close(recording *r);

// Whether it stands on the bad tick of a desync log.
bool recording_at_desync(const recording *r);

// Goes to the nearest tick that the log has.
void recording_seek(recording *r, uint64_t tick);
// Moves on one tick, or over a gap. Returns the effects of that tick, or NULL.
const instep_effects *recording_advance(recording *r);
// The next or the last tick that has a state of its own to show.
uint64_t recording_neighbour(const recording *r, bool backwards);

// NULL if there is no world at this place.
const instep_view *recording_view(recording *r, float blend);
// The state to list, whose data is NULL if there is none, and the tick that it is of.
span recording_encoded(const recording *r, uint64_t *tick);

#endif
