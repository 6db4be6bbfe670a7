// All that the logs at hand say about one match, gathered for its report. Times are in seconds
// since the match began, by the clock of the main log's writer.
#ifndef TOOLS_INSTEP_REPORT_STORY_H
#define TOOLS_INSTEP_REPORT_STORY_H

#include "inspect/network_history.h"
#include "tools/instep/launch/outcome.h"
#include "tools/instep/replay/opened_log.h"

typedef struct story_player {
    bool present;                         // somebody sat in this seat
    char name[INSTEP_MAX_NAME_BYTES + 1]; // of the last who did
    bool local;                           // the launch ran this seat's client
    outcome outcome;

    // From the player's own log if that was read, and otherwise from the main log.
    bool own_figures;
    bool rejoined;          // it has several logs of this match
    bool lacks_samples;     // its figures from while the server did not run have been left out
    buffer samples;         // network_sample
    buffer changes;         // link_change
    buffer resyncs;         // uint64_t: the ticks whose state it took from the server
    uint64_t own_last_tick; // of its own log; 0 if that was not read

    // Each level's mean over the time played, and each amount's total.
    double overall[NETWORK_FIGURES];
} story_player;

// A time for which the server did not run, though it went on afterwards.
typedef struct stoppage {
    double from_s, to_s;
} stoppage;

// Large, so allocate it. Starts from zero.
typedef struct story {
    opened_log log;          // the main log: the one given, or the server's in a folder
    network_history history; // the main log's, but for the samples, which the players have taken
    double begin_s, end_s;
    buffer stoppages; // stoppage; only a server's log shows them

    file_path launch_folder; // "" unless a launch's folder was given
    char *launch_command;    // these two are NULL unless the launch recorded them
    char *launch_table;
    launch_results results; // of one log, it has only the failed step

    story_player players[INSTEP_MAX_SEATS];
    uint32_t player_count;
    outcome_kind worst;
    match_verdict verdict;
} story;

// `game` is the value of --game, or NULL. Close the story whether or not this succeeds.
instep_status story_open(story *s, const char *path, const char *game, instep_error *error);
void story_close(story *s);

static inline uint32_t story_tick_rate(const story *s) {
    return s->log.file->header.setup.tick_rate;
}

// "server" or "relay".
static inline const char *story_host(const story *s) {
    return log_host_name(&s->log.file->header);
}

static inline double seconds_of(uint64_t time_us) {
    return (double)time_us / 1e6;
}

double story_time_of_tick(const story *s, uint64_t tick);

static inline log_author player_author(const story_player *p) {
    return p->own_figures ? LOG_BY_CLIENT : LOG_BY_SERVER;
}

static inline const stoppage *story_stoppages(const story *s, size_t *count) {
    *count = s->stoppages.size / sizeof(stoppage);
    return (const stoppage *)(const void *)s->stoppages.data;
}

static inline const network_sample *player_samples(const story_player *p, size_t *count) {
    *count = p->samples.size / sizeof(network_sample);
    return (const network_sample *)(const void *)p->samples.data;
}

static inline const link_change *player_link_changes(const story_player *p, size_t *count) {
    *count = p->changes.size / sizeof(link_change);
    return (const link_change *)(const void *)p->changes.data;
}

// Where the first log of a launch's client would be.
file_path story_client_log(const story *s, uint32_t seat);

#endif
