// A log, and a place in it. With the game's code every tick can be shown; without, only the states
// that the log stores.
#ifndef CLIENT_WINDOW_VIEWER_PLAYBACK_H
#define CLIENT_WINDOW_VIEWER_PLAYBACK_H

#include "inspect/diff.h"
#include "inspect/evidence.h"
#include "inspect/network_history.h"
#include "inspect/timeline.h"
#include "log/replay.h"

// The two states of a desync's bad tick.
typedef enum bad_side {
    BAD_SERVER,
    BAD_CLIENT,
    BAD_SIDES
} bad_side;

typedef struct log_playback {
    log_file *file;
    log_timeline timeline;
    network_history network;
    uint64_t first_tick, last_tick, tick;
    instep_error warning; // why some of the log cannot be shown, if its status is not INSTEP_OK

    const instep_game *game; // NULL if we lack the log's...
    instep_error no_game;    // ...for this reason
    rules *rules;
    bool replays;          // we have the game, and the log has a start to play from
    instep_replay *replay; // NULL if not, and while a `single_world` game shows its desync
    stored_state stored;   // shown when there is no replay

    // Of a desync log.
    evidence evidence;
    state_diff diff;
    bool lacks[BAD_SIDES];    // that side's state is missing or unusable, or the game is
    world *worlds[BAD_SIDES]; // made when asked for; a `single_world` game has one at a time
    instep_view desync_view;
} log_playback;

// Takes over the source. Close the playback even after a failure.
instep_status playback_open(log_playback *log, instep_source source,
                            const instep_game *const *games, instep_error *error);
void playback_close(log_playback *log);

// Whether it stands on the bad tick of a desync log.
bool playback_at_desync(const log_playback *log);

// "server", or whoever stands in for it under a relay.
static inline const char *playback_reference_name(const log_playback *log) {
    return log_reference_name(&log->file->header, log->file->is_desync && log->file->desync.tied);
}

// Goes to the nearest tick that the log has.
void playback_seek(log_playback *log, uint64_t tick);
// The same, but stops short after `deadline_us` if the way leads through every tick, as it does for
// a game that cannot save. Returns whether it is done.
bool playback_seek_until(log_playback *log, uint64_t tick, uint64_t deadline_us);
// Moves on one tick, or over a gap. Returns the effects of that tick, or NULL.
const instep_effects *playback_advance(log_playback *log);
// The next or the last tick that has a state of its own to show.
uint64_t playback_adjacent_tick(const log_playback *log, bool backwards);

// The world of one side of the desync, or NULL. For a `single_world` game, call it only at the
// desync; it then replaces every world and view that was handed out before.
const world *playback_bad_world(log_playback *log, bad_side which);
// NULL if there is no world at this place.
const instep_view *playback_view(log_playback *log, float blend);
// The state to list, whose data is NULL if there is none, and the tick that it is of.
span playback_encoded(const log_playback *log, uint64_t *tick);

#endif
