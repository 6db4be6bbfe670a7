// The things worth telling in a match: who joined, left or desynced, and when a link was in
// trouble.
#ifndef TOOLS_INSTEP_REPORT_INCIDENTS_H
#define TOOLS_INSTEP_REPORT_INCIDENTS_H

#include "tools/instep/report/story.h"

// From least to most important, which is also the order in which they are drawn over each other.
typedef enum incident_kind {
    INCIDENT_SEATED, // the time for which a seat was taken, which is drawn but not told
    INCIDENT_LINK_CHANGE,
    INCIDENT_JOIN,
    INCIDENT_LEAVE,
    INCIDENT_LAG, // a high round trip, heavy loss or a backlog of frames, without stalls
    INCIDENT_AWAY,
    INCIDENT_STALLS,
    INCIDENT_PAUSE, // of the whole match
    INCIDENT_OUTAGE,
    INCIDENT_RESYNC,
    INCIDENT_ABSENCE, // of a player who never got to play
    INCIDENT_DESYNC,
    INCIDENT_DEATH, // of a process
    INCIDENT_HANG,
    INCIDENT_FAILURE, // a step that crashed or overflowed
    INCIDENT_KINDS
} incident_kind;

typedef struct incident {
    incident_kind kind;
    uint32_t seat;             // INSTEP_NO_SEAT for a pause, the server, a spectator or a tie
    double from_s, to_s;       // equal for what takes no time
    uint64_t tick;             // of a join, leave, resync or desync
    const char *name;          // of whoever it befell
    const link_change *change; // the new link, or the one that injected an outage; or NULL
    const participant *victim; // of an absence, death or failed step; or NULL
    bool
        one_sided; // of an outage: only the client's log is at hand, so the server may have stopped
    bool tied;     // of a desync: the players differ, and none is to blame
    // Of trouble with a link; each is 0 unless it was out of the ordinary.
    float stalled_s, peak_rtt_ms, peak_loss, peak_behind_s;
    float usual_rtt_ms;
} incident;

typedef struct incident_list {
    const incident *items;
    size_t count;
} incident_list;

typedef struct incidents {
    buffer items;                        // by seat, then by time
    size_t starts[INSTEP_MAX_SEATS + 2]; // of each seat's items, then of those with no seat
} incidents;

// They point into the story.
void incidents_find(incidents *found, const story *s);
void incidents_free(incidents *found);

// The last step of incidents_find. It also takes out the incidents that those losses explain.
void incidents_add_losses(incidents *found, const story *s);

// `seat` may be INSTEP_NO_SEAT.
incident_list incidents_of_seat(const incidents *found, uint32_t seat);
incident_list incidents_all(const incidents *found);

// Stores the `most` most important of a list in `chosen`, by time, and returns how many it stored.
// `left_out` gets the number of others.
size_t incidents_choose(incident_list list, size_t most, const incident **chosen, size_t *left_out);

// For ranking: larger for a more important kind, and within a kind for what lasted longer.
double incident_weight(const incident *item);

// One word, which is also its class in the page's style sheet.
const char *incident_label(incident_kind kind);

typedef struct incident_words {
    char text[400];
} incident_words;

// Whom it befell.
short_text incident_subject(const story *s, const incident *item);

// What happened, as a sentence without its full stop.
incident_words incident_describe(const story *s, const incident *item);

#endif
