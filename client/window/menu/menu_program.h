// What the join screen needs of the program: everything that takes a socket, a thread or a file.
#ifndef CLIENT_WINDOW_MENU_MENU_PROGRAM_H
#define CLIENT_WINDOW_MENU_MENU_PROGRAM_H

#include <instep/search.h>

#include "client/window/window.h"

enum {
    MAX_SAVED_MATCHES = 8
};

typedef struct join_request {
    const char *name, *password;
    const char *address; // may end in "#FINGERPRINT"
    bool spectate;
} join_request;

typedef struct host_request {
    const char *name, *password;
    bool on_lan;
    const char *log; // of a match to resume, in place of the rest; or NULL
    const instep_game *game;
    uint32_t players;
    const int64_t *settings; // all of the game's
} host_request;

// An unfinished match.
typedef struct saved_match {
    char path[INSTEP_MAX_PATH_BYTES];
    char game[INSTEP_MAX_NAME_BYTES + 1];
    char players[256]; // "ann, bob"
    char when[32];     // it was last played
    uint64_t seconds;  // of play
} saved_match;

typedef struct menu_program {
    const char *name, *address, *password; // what the fields hold at first, or NULL
    const instep_game *const *games;       // to host; NULL-terminated
    bool in_browser;                       // so it cannot quit, and an address is a link
    bool has_ticket;                       // which names the player, so no name need be typed

    void *user;
    bool (*interrupted)(void *user); // true quits, as closing the window does
    instep_status (*join)(void *user, const join_request *request, window_match *match,
                          instep_error *error);
    // Called on each render frame after a match, until it returns true. It then fills in `error`
    // if a server of ours failed.
    bool (*close)(void *user, instep_error *error);

    // Without these two, there are no pages for hosting and resuming.
    instep_status (*host)(void *user, const host_request *request, window_match *match,
                          instep_error *error);
    // The newest first. They last until the next call.
    const saved_match *(*list_saved)(void *user, uint32_t *count);

    // Without these two, there is no list of matches. The first is called on each render frame that
    // shows it, and the second is as instep_search_get.
    instep_status (*search)(void *user, uint64_t now_us, instep_error *error);
    const instep_listing *(*listing)(void *user, uint32_t index);
} menu_program;

// Shows the join screen, and plays the matches that are chosen there, until it is closed. Fails as
// window_play does.
instep_status window_menu(const window_options *options, const menu_program *program,
                          instep_error *error);

#endif
