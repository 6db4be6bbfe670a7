// Several short matches on one server, and then on another that resumes one of them. They are of a
// game made for the purpose. Each file calls only those declared above it here.
#ifndef TOOLS_SOAK_SERIES_SERIES_H
#define TOOLS_SOAK_SERIES_SERIES_H

#include "base/arithmetic.h"
#include "base/error.h"
#include "tools/instep/soak/slow_disk.h"
#include "tools/instep/soak/story.h"

enum {
    MAX_GUESTS = 40,
    MAX_MATCHES = 16,
    MAX_LETTERS = 64,   // each has a bit in a word
    MOST_CHOICES = 200, // more than there are beats of trouble
    RACE_SEATS = 5,
    SEAT_HOLD_S = 10,
    SETTLED_US = 3 * SECOND, // after an outage or a death, by when the server knows
    MOST_START_DATA_BYTES = 20000,
    NO_MATCH = MAX_MATCHES
};

#define RACE_STATE(FIELD, ARRAY, LIST)                                                             \
    FIELD(instep_u64, sum)                                                                         \
    FIELD(instep_u64, taint) /* not zero once a fault has been planted */                          \
    FIELD(instep_u64, won_tick)                                                                    \
    FIELD(instep_u64, winner)
INSTEP_STRUCT(race_state, RACE_STATE)

#define RACE_INPUT(FIELD, ARRAY, LIST) FIELD(instep_u32, value)
INSTEP_STRUCT(race_input, RACE_INPUT)

typedef struct series series;

// One client. A person who comes again is another guest with the same name and address.
typedef struct guest {
    series *series;
    rig_client *machine;
    slow_disk disk;
    char name[INSTEP_MAX_NAME_BYTES + 1];
    uint64_t address;
    bool spectates;
    instep_token token;
    uint32_t number;   // its client number, or INSTEP_NO_SEAT until that is known
    uint32_t own_seat; // that a token or a resumed match is keeping for it, or INSTEP_NO_SEAT

    bool is_in, has_quit;
    bool is_excused;      // the server has said that it is out
    bool token_is_void;   // it was kicked
    bool is_banned;       //
    bool must_be_refused; // it comes with such a token, or from such an address
    bool has_come_again;
    uint64_t calm_from_us; // the end of its last outage, freeze or slow load
    bool is_cut_off;       // its link is dead until then
    uint64_t running_us;   // when its client was last seen to be running
    uint64_t load_us;      // how long its next world will take to make

    uint64_t planted_tick; // on which its game will go wrong; 0 for none
    bool has_had_fault;

    uint32_t match;                      // the index of the one that it is in, or NO_MATCH
    uint32_t first_match, endings;       // the server's when it came; its INSTEP_EVENT_ENDED so far
    uint64_t letters_heard, letters_due; // a bit for each
} guest;

// What is known of one match.
typedef struct match_record {
    buffer hashes; // of each tick from 0; zero where nobody with a sound state has stepped it
    uint64_t lobby_digest;
    race_state won; // a sound state in which the game is over, if there has been one
    bool has_started, has_ended;
    bool is_doubtful; // a relay's player had a fault, which the relay may have followed
    uint64_t last_tick;
    instep_result result;
} match_record;

// A message that was sent.
typedef struct letter {
    const guest *sender; // NULL for the server's program
    uint32_t from, to[2], to_count;
    uint32_t size;
    bool is_chat;
    uint64_t after; // the letters that anyone heard before it
} letter;

// Values that may stand for one of the host's choices. A player's request may be overtaken.
typedef struct host_choice {
    uint64_t by_server;
    uint64_t by_players[MOST_CHOICES];
    uint32_t count;
} host_choice;

// What lasts as long as one server.
typedef struct sitting {
    rig *rig;
    slow_disk disk;
    instep_store queued_store;
    guest guests[MAX_GUESTS];
    uint32_t guest_count;
    uint64_t first_seed, first_tick;
    instep_seat old_seats[RACE_SEATS]; // of a resumed match
    match_record matches[MAX_MATCHES];
    uint32_t matches_ended;
    uint64_t first_length;
    host_choice length, start_data; // the second by its hash
    letter letters[MAX_LETTERS];
    uint32_t letter_count;
    uint64_t letters_heard, letters_heard_by_anyone;
    uint64_t next_arrival_us;
    uint64_t closing_us; // when the server began to close; 0 until then
    bool was_locked;     // these two are as the server's update began
    uint32_t host;
    bool resume_was_asked;  // in this match, which may excuse those who are missing
    uint64_t paused_tick;   // from a pause's event to its end; otherwise UINT64_MAX
    uint64_t attended_tick; // the last on which no pause was due for missing players
} sitting;

struct series {
    instep_rng rng;
    instep_game game;
    guest *updating; // whose game is running; NULL for anyone else's
    uint32_t people;
    sitting now;
    soak_story story;
};

static inline bool series_is_sound(const series *s) {
    return s->story.failure.status == INSTEP_OK;
}

static inline uint32_t series_below(series *s, uint64_t end) {
    return instep_rng_below(&s->rng, (uint32_t)end);
}

static inline bool series_chance(series *s, uint32_t one_in) {
    return series_below(s, one_in) == 0;
}

static inline const instep_server_info *series_server(const series *s) {
    return instep_server_get_info(s->now.rig->server);
}

static inline const instep_client_info *guest_info(const guest *g) {
    return instep_client_get_info(g->machine->client);
}

// Whether it is running, and means to stay.
static inline bool guest_is_active(const guest *g) {
    return g->machine->client && !g->has_quit && guest_info(g)->phase < INSTEP_PHASE_ENDING;
}

#define EACH_GUEST(s, g)                                                                           \
    for (guest *g = (s)->now.guests; g < (s)->now.guests + (s)->now.guest_count; g++)

#define series_fail(s, ...) story_fail(&(s)->story, __VA_ARGS__)
#define series_note(s, ...) story_note(&(s)->story, __VA_ARGS__)

// race.c
// The game, in a random shape. Its one setting is "length", the tick from which it may be won.
instep_game race_game(series *s);
uint64_t race_lobby_digest(const instep_setup *setup);

// letters.c
// `sender` is NULL for the server's program, and so is `hearer`.
void letters_send(series *s, guest *sender);
void letters_hear(series *s, guest *hearer, const instep_event *event);
// Somebody who is still waiting for one, or NULL.
const guest *letters_awaited_by(series *s);

// records.c
match_record *record_of(series *s, const instep_setup *setup);
// Zero if it is not known.
uint64_t record_hash(const match_record *record, uint64_t tick);
bool record_has_result(const match_record *record, const instep_result *result);
// Checks a confirmed step against everyone else's.
void records_note_step(series *s, const instep_tick *tick, const race_state *state, uint64_t hash);
uint64_t start_data_hash(const instep_setup *setup);
void records_note_choice(host_choice *c, bool by_player, uint64_t value);
void records_note_start(series *s);
void records_note_end(series *s, const instep_event *event);

// pauses.c
// Whether the match is paused because somebody asked.
bool pause_was_asked_for(const series *s);
void pauses_note_event(series *s, const instep_event *event);
// For before each of the server's updates.
void pauses_check(series *s);

// logs.c
void logs_check(series *s);
// One of the sitting's logs, at a random tick, or NULL if it has none. `bytes` takes a copy of it.
instep_replay *logs_pick(series *s, buffer *bytes);

// guests.c
instep_link series_link(series *s);
// These return NULL if there is no room for another guest. `name` is NULL for a new one.
guest *guest_add(series *s, const char *name, bool spectates);
guest *guest_come_again(guest *earlier, bool with_token);
// For after a call that may have ended the client, since it is then updated no more.
void guest_take_events(guest *g);
void guests_note_server_event(series *s, const instep_event *event);

// mischief.c
void mischief_do(series *s);

// series.c
instep_status series_run(uint64_t seed, bool verbose, instep_error *failure);

#endif
