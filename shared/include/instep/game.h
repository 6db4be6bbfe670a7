// The rules of a game, as Instep sees them. Header-only: a game imports no Instep symbol, so the
// same source can be linked into a program or built as a module for `--game PATH`.
#ifndef INSTEP_GAME_H
#define INSTEP_GAME_H

#include "schema.h"

INSTEP_BEGIN_C

// The version of this header's structs. Games that name an older one keep working.
#define INSTEP_GAME_API 2u

// A whole number that the host may choose, as in `--set units=20000`.
typedef struct instep_setting {
    const char *name;
    const char *help;
    int64_t min, max, preset;
} instep_setting;

#define INSTEP_MAX_CONTENT 256u // entries in a game's list and its config's, in all

// Data that must be the same for everyone, such as a level. It is known by the last part of `path`,
// so folders may differ. It is hashed once, as a server or client takes it, and is never sent.
typedef struct instep_content {
    const char *path; // of a file, which is opened as fopen would; with `data`, only a name
    const void *data; // NULL for a file
    size_t size;      // of `data`
} instep_content;

#define INSTEP_PLAYER_DATA_BYTES 16u
#define INSTEP_MAX_START_DATA_BYTES (16u * 1024u * 1024u)

// A seat in the lobby.
typedef struct instep_player {
    char name[INSTEP_MAX_NAME_BYTES + 1]; // "" if nobody has it
    bool ready;
    uint8_t data[INSTEP_PLAYER_DATA_BYTES]; // the player's own choices, such as a team and a colour
} instep_player;

// What was chosen in the lobby. Players chose it, so a game must survive any bytes in it.
typedef struct instep_lobby {
    const instep_player *players; // one for each seat
    const void *start_data;       // the host's choice, such as a map; NULL for none
    size_t start_data_size;
} instep_lobby;

// What everyone in a match agrees on before tick 1.
typedef struct instep_setup {
    uint64_t seed;
    uint32_t tick_rate;                    // ticks a second
    uint32_t players;                      // how many the server waits for
    uint32_t seat_count;                   // the most that can play at once
    int64_t settings[INSTEP_MAX_SETTINGS]; // in the order of instep_game.settings
    union {
        uint64_t reserved[8]; // space for later members; bytes that no member uses are zero
        // The lobby's choices, which never change during a match. NULL if the server had neither a
        // host nor start data.
        const instep_lobby *lobby;
    };
} instep_setup;

typedef enum instep_seat_status {
    INSTEP_SEAT_EMPTY = 0,
    INSTEP_SEAT_PLAYING = 1,
    INSTEP_SEAT_AWAY = 2
} instep_seat_status;

typedef enum instep_seat_change {
    INSTEP_SEAT_JOINED = 0,    // those present at the start join on tick 1
    INSTEP_SEAT_WENT_AWAY = 1, // silent for 3 s; the seat is kept
    INSTEP_SEAT_CAME_BACK = 2,
    INSTEP_SEAT_LEFT = 3 // quit, was dropped or stayed away too long; another may take the seat
} instep_seat_change;

typedef struct instep_seat_event {
    uint32_t seat;
    instep_seat_change change;
} instep_seat_event;

typedef struct instep_command {
    uint32_t seat;
    const void *data; // the game's command struct
} instep_command;

// Something to show or play once, such as an explosion. It is not state: see instep_emit.
typedef struct instep_effect {
    uint32_t kind; // the game's own numbering
    uint32_t key;  // tells it from others of its kind within a second or so: a shot's number, say
    instep_vec2 pos;
    int32_t value; // the game's to use
} instep_effect;

typedef struct instep_effects {
    instep_effect *items;
    uint32_t count, capacity;
} instep_effects;

#define INSTEP_MAX_RESULT_BYTES 123u // longer text is cut short

// How a match came out.
typedef struct instep_result {
    uint64_t tick;                          // on which `step` gave it
    uint32_t winner;                        // a seat, or INSTEP_NO_SEAT
    char text[INSTEP_MAX_RESULT_BYTES + 1]; // the game's own words, or ""; UTF-8, safe to print
} instep_result;

// All that `step` may read besides the state. Its pointers last for the call.
typedef struct instep_tick {
    uint64_t number; // of the tick being made; the first is 1
    const instep_setup *setup;
    instep_fix dt;  // seconds to simulate: 1 / tick rate, rounded, except in a delta-time loop
    uint32_t dt_us; // the same in microseconds; with floats, prefer 1.0f / tick rate
    const uint8_t *seats; // an instep_seat_status for each of setup->seat_count, after `events`
    const void *held;     // the game's held struct for each seat; all zero for an empty one
    const instep_seat_event *events;
    uint32_t event_count;
    const instep_command *commands; // each seat's are in the order that it gave them
    uint32_t command_count;
    void *scratch; // instep_game.scratch_size bytes, aligned for any type, holding anything
    instep_effects *effects;
    instep_result *result; // from game API 2 on: see instep_end_match
} instep_tick;

// Reports an effect from `step`. Prediction may run a tick many times; the client hands each
// (kind, key) to the program once. Effects past 1,024 in a tick are left out.
static inline void instep_emit(const instep_tick *tick, instep_effect effect) {
    if (tick->effects->count < tick->effects->capacity) {
        tick->effects->items[tick->effects->count++] = effect;
    }
}

// Ends the match from `step`, with a winner or INSTEP_NO_SEAT, and any words or NULL. Only a
// confirmed tick ends it. Prediction and a relay both run a little past the end, so a game that is
// over should stay over, and say so again on every tick.
static inline void instep_end_match(const instep_tick *tick, uint32_t winner, const char *text) {
    size_t size = 0;
    for (; text && text[size] && size + 1 < sizeof tick->result->text; size++) {
        tick->result->text[size] = text[size];
    }
    tick->result->text[size] = '\0';
    tick->result->winner = winner;
    tick->result->tick = tick->number;
}

// A bot's turn. A bot is a player, outside the simulation, and need not be deterministic.
typedef struct instep_bot {
    uint32_t seat;
    uint64_t tick; // of the state that it is shown
    const instep_setup *setup;
    instep_rng *rng; // its own
    void *memory;    // instep_game.bot_memory_size bytes, zero at first, kept between turns
    void *held;      // its held struct, as it left it: change what should change
    void *command;   // a zeroed command struct, sent if the turn returns true
} instep_bot;

// Defined in <instep/window.h>.
typedef struct instep_canvas instep_canvas;
typedef struct instep_controls instep_controls;

// Start from zero and fill in what applies. A game's identity is its name, its rules version and a
// fingerprint of its three descriptions and setting names; joins and replays check all three.
typedef struct instep_game {
    uint32_t api;           // INSTEP_GAME_API
    const char *name;       // letters, digits, '-' and '_'
    uint32_t rules_version; // raise it whenever the same inputs would give another state
    uint32_t max_players;   // 0 for INSTEP_MAX_SEATS

    instep_describe state;   // as INSTEP_TYPE(world)
    instep_describe held;    // optional: sampled each tick, and stands until it changes; no lists
    instep_describe command; // optional: counts exactly once, so use it for taps and orders

    const instep_setting *settings;
    uint32_t setting_count;
    size_t scratch_size; // working memory for `step`

    // Makes tick 0 in a zeroed state. Optional.
    void (*init)(void *state, const instep_setup *setup);
    // Makes the next tick from `state` and `tick` alone: no clock, I/O or rand(), and no globals
    // unless it is `single_world`. It must survive any input that fits the descriptions.
    void (*step)(void *state, const instep_tick *tick);
    // Optional. Says whether a state from a file or the network is safe to step and draw. List
    // counts and bools have been checked already.
    bool (*validate)(const void *state, const instep_setup *setup);

    // Optional: without it a bot plays random inputs. Returns whether to send bot->command.
    bool (*bot)(const void *state, const instep_bot *bot);
    size_t bot_memory_size;

    // For a state that lives behind pointers or in globals, give `create` and `destroy` and no
    // `init`. Every `state` argument, and each state in a view, is then what `create` returned.
    // Such a game also gives `hash`, or `save` and `load`, or all three. Without `save` and `load`
    // there is no prediction and no repair, and a late joiner plays every tick from the first.
    //
    // `save` returns the size of the saved bytes, and writes them if `capacity` allows; it is
    // called again with more room if not. `load` replaces the state, or returns false if the bytes
    // make no sense. If `.state` is given, the saved bytes are that struct, and diffs name its
    // fields; otherwise diffs name byte offsets. Unless there is a `hash`, equal states must give
    // equal bytes on every machine.
    void *(*create)(const instep_setup *setup); // tick 0, or NULL if out of memory
    void (*destroy)(void *state);
    size_t (*save)(const void *state, void *bytes, size_t capacity);
    bool (*load)(void *state, const void *bytes, size_t size);

    // From game API 2 on.

    // The game keeps its world in globals, so Instep never has two at once in a process. `create`
    // must set all of them afresh, and returns any pointer but NULL. Every state in a view is then
    // that one world, at the view's `tick`.
    bool single_world;
    // Optional. A digest of all that must be the same for everyone, in place of Instep's own hash
    // of the state's bytes. A desync in anything that it leaves out is found late, or never.
    uint64_t (*hash)(const void *state);

    // Optional: with these the stock window plays the game; see <instep/window.h>. They are outside
    // the simulation, so they need not be deterministic, and must not change the state. `draw` may
    // be called several times a render frame, on different states.
    void (*draw)(const void *state, const instep_canvas *c);
    // Turns keys into input, and returns whether to send c->command.
    bool (*controls)(const void *state, const instep_controls *c);
    uint32_t canvas_width, canvas_height; // in the game's own units; 0 for 640 and 360

    // Optional. A player with another copy of any of this is refused, by its name.
    const instep_content *content;
    size_t content_count;
} instep_game;

// Write INSTEP_MODULE(my_game) once, at file scope, to make a shared object loadable with
// `--game PATH`. It exports the one entry point; the game's `api` field gives its version.
#define INSTEP_MODULE(game)                                                                        \
    INSTEP_BEGIN_C                                                                                 \
    INSTEP_EXPORT const instep_game *instep_module_entry(void);                                    \
    const instep_game *instep_module_entry(void) {                                                 \
        return &(game);                                                                            \
    }                                                                                              \
    INSTEP_END_C

INSTEP_END_C

#endif
