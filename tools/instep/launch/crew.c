#include "tools/instep/launch/crew.h"

#include <stdlib.h>
#include <string.h>

#include "platform/os/console.h"
#include "platform/os/host.h"
#include "tools/instep/launch/arguments.h"
#include "tools/instep/launch/progress.h"

enum {
    MAX_MEMBERS = 1 + 2 * INSTEP_MAX_SEATS,
    SEPARATE_SEATS = 8, // with more players than this, ordinary bots share processes
    MAX_BOTS_A_PROCESS = 64,
    MAX_ADDRESS_BYTES = 300,
    POLL_US = 20000
};

typedef enum role {
    ROLE_SERVER,
    ROLE_CLIENT,
    ROLE_PROXY
} role;

typedef struct member {
    role job;
    uint32_t seat, count; // those that it plays, or is the proxy for
    bool listening;       // a server or proxy has said where
    bool signalled;
    bool complained; // its last words on standard error were one of our error messages
} member;

// Each stage lasts until the players' processes have ended, or until its time is up.
typedef enum stage {
    STAGE_RUNNING,
    STAGE_ENDING,    // the server has been asked to end the match, or has: clients follow it
    STAGE_LEAVING,   // everyone has been asked to stop
    STAGE_INSISTING, // and asked again, which makes our programs close their logs and exit
    STAGE_KILLED
} stage;

typedef struct crew {
    const plan *asked;
    const char *folder;
    results *heard;
    progress shown;

    member members[MAX_MEMBERS];  // the server is the first
    child *children[MAX_MEMBERS]; // NULL once ended
    uint32_t count;
    char yours_to[MAX_ADDRESS_BYTES]; // while seat 0 has yet to start, the server's address

    stage at;
    uint64_t deadline_us;
    int exit_status;
} crew;

// Stopping ------------------------------------------------------------------------------------

static uint64_t patience_us(const crew *c) {
    // Our client ends by itself once it has stepped its backlog. A user's may never.
    const bool ours = !c->asked->client || c->children[0];
    return (c->at == STAGE_ENDING && ours ? 120 : 10) * (uint64_t)IN_SECONDS;
}

static void signal_member(crew *c, uint32_t index) {
    if (c->children[index]) {
        c->members[index].signalled = true;
        (c->at == STAGE_KILLED ? child_kill : child_terminate)(c->children[index]);
    }
}

static void move_to(crew *c, stage next) {
    // Before the match, a client that has yet to get in would never hear of the end.
    next = next == STAGE_ENDING && !c->heard->started ? STAGE_LEAVING : next;
    if (next <= c->at || next > STAGE_KILLED) {
        return;
    }
    c->at = next;
    c->deadline_us = instep_now_us() + patience_us(c);
    for (uint32_t i = 0; i < (next == STAGE_ENDING ? 1 : c->count); i++) {
        signal_member(c, i);
    }
}

static void fail(crew *c, int exit_status, stage next) {
    c->exit_status = c->exit_status ? c->exit_status : exit_status;
    move_to(c, next);
}

// Starting ------------------------------------------------------------------------------------

static void start(crew *c, member who, command_line line) {
    if (c->at == STAGE_RUNNING) {
        const child_config config = {.arguments = (const char *const *)line.words};
        instep_error error;
        child *started = child_start(&config, &error);
        if (started) {
            c->members[c->count] = who;
            c->children[c->count++] = started;
        } else {
            progress_clear(&c->shown);
            fail(c, report_error(&error), STAGE_LEAVING);
        }
    }
    command_line_free(&line);
}

static void start_client(crew *c, const char *address, uint32_t seat, uint32_t count) {
    start(c, (member){.job = ROLE_CLIENT, .seat = seat, .count = count},
          client_arguments(c->asked, c->folder, address, seat, count));
}

// How many seats from this one on go in one process.
static uint32_t group_size(const plan *p, uint32_t seat) {
    const uint32_t share = (p->local + host_processors() - 1) / host_processors();
    const uint32_t most = share < MAX_BOTS_A_PROCESS ? share : MAX_BOTS_A_PROCESS;
    uint32_t count = 1;
    while (p->local > SEPARATE_SEATS && p->seats[seat].ordinary && count < most &&
           seat + count < p->local && p->seats[seat + count].ordinary) {
        count++;
    }
    return count;
}

static void start_players(crew *c, const char *address) {
    const plan *p = c->asked;
    // The window that opens last gets the keyboard, so yours waits for the others.
    const bool yours_last = p->windows > 1 && !p->client && p->remote == 0;
    snprintf(c->yours_to, sizeof c->yours_to, "%s", yours_last ? address : "");
    for (uint32_t seat = yours_last ? 1 : 0, count = 0; seat < p->local; seat += count) {
        count = group_size(p, seat);
        if (p->client && p->impaired) {
            start(c, (member){.job = ROLE_PROXY, .seat = seat}, proxy_arguments(p, address, seat));
        } else {
            start_client(c, address, seat, count);
        }
    }
}

// The first line of a server or proxy says where it listens, and its clients can then start.
static void hear_address(crew *c, member *who, const char *line) {
    static const char lead[] = "listening on ";
    char host[256], address[MAX_ADDRESS_BYTES];
    const char *rest = strncmp(line, lead, strlen(lead)) == 0
                           ? value_split(line + strlen(lead), ':', host, sizeof host)
                           : NULL;
    if (!rest) {
        return;
    }
    who->listening = true;
    const uint16_t port = (uint16_t)strtoul(rest, NULL, 10);
    snprintf(address, sizeof address, "%s:%u", strcmp(host, "0.0.0.0") ? host : "127.0.0.1", port);
    if (who->job == ROLE_PROXY) {
        start_client(c, address, who->seat, 1);
        return;
    }
    report_line("%s", line);
    if (c->asked->remote > 0) {
        server_print_invitation(&c->asked->server, port);
        report_line("waiting for %u from other machines%s", c->asked->remote,
                    is_terminal(stdin) ? "; Enter starts without them" : "");
    }
    start_players(c, address);
}

// Listening -----------------------------------------------------------------------------------

typedef struct member_name {
    char text[48];
} member_name;

static member_name name_of(const member *who) {
    member_name name = {"the server"};
    if (who->count > 1) {
        snprintf(name.text, sizeof name.text, "seats %u-%u", who->seat, who->seat + who->count - 1);
    } else if (who->job != ROLE_SERVER) {
        snprintf(name.text, sizeof name.text, "seat %u%s", who->seat,
                 who->job == ROLE_PROXY ? "'s proxy" : "");
    }
    return name;
}

static void hear_json(crew *c, const member *who, const cJSON *line) {
    if (who->job == ROLE_SERVER) {
        results_hear_server(c->heard, line);
        progress_hear_server(&c->shown, line);
        if (c->yours_to[0] && c->shown.admitted + 1 >= c->asked->local) {
            start_client(c, c->yours_to, 0, 1);
            c->yours_to[0] = '\0';
        }
    } else if (json_count(line, "bot") < who->count) {
        const uint32_t seat = who->seat + (uint32_t)json_count(line, "bot");
        results_hear_client(c->heard, seat, line);
        progress_hear_client(&c->shown, seat, line);
    }
}

static void hear_output(crew *c, member *who, const char *text) {
    if (who->job != ROLE_CLIENT && !who->listening) {
        hear_address(c, who, text);
    } else if (who->job != ROLE_PROXY) {
        cJSON *line = cJSON_Parse(text);
        if (json_text(line, "event")) {
            hear_json(c, who, line);
        } else { // a user's client, or a game that prints
            progress_clear(&c->shown);
            report_line("  %s: %s", name_of(who).text, text);
        }
        cJSON_Delete(line);
    }
}

static void listen_to(crew *c, uint32_t index) {
    member *who = &c->members[index];
    for (const char *text; (text = child_read_line(c->children[index], CHILD_OUTPUT));) {
        hear_output(c, who, text);
    }
    for (const char *text; (text = child_read_line(c->children[index], CHILD_ERRORS));) {
        const bool named = strncmp(text, "instep", 6) == 0 && strstr(text, ": ");
        who->complained = named && !strstr(text, ": warning: ");
        progress_clear(&c->shown);
        report_failure(EXIT_FINE, "%s: %s", name_of(who).text,
                       named ? strstr(text, ": ") + 2 : text);
    }
}

// Ending --------------------------------------------------------------------------------------

static bool any_running(const crew *c, role job) {
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->children[i] && c->members[i].job == job) {
            return true;
        }
    }
    return false;
}

static bool ends_the_match(const crew *c, const member *who) {
    const plan *p = c->asked;
    const bool yours = p->seats[who->seat].window && (who->seat == 0 || p->lesson);
    return who->job != ROLE_CLIENT || yours || !c->heard->started ||
           (p->remote == 0 && !any_running(c, ROLE_CLIENT));
}

static bool is_failure(const crew *c, const member *who, child_exit how) {
    if (who->signalled && how.signal != 0) {
        return c->at == STAGE_KILLED;
    }
    // Before the match there is no desync to report, and only a window can have been closed.
    const bool early = who->job == ROLE_CLIENT && !c->heard->started && c->at == STAGE_RUNNING;
    return how.status > EXIT_DESYNC ||
           (early && (how.status != EXIT_FINE || !c->asked->seats[who->seat].window));
}

static void note_failure(crew *c, const member *who, child_exit how) {
    progress_clear(&c->shown);
    if (how.signal != 0) {
        report_failure(EXIT_CONNECTION, "%s died (%s); ending the match", name_of(who).text,
                       child_signal_name(how.signal));
    } else if (!who->complained) {
        report_failure(EXIT_CONNECTION, "%s exited with status %d%s", name_of(who).text, how.status,
                       c->heard->started ? "; ending the match" : " before the match began");
    }
    fail(c, how.status == EXIT_USAGE ? EXIT_USAGE : EXIT_CONNECTION,
         who->job == ROLE_CLIENT ? STAGE_ENDING : STAGE_LEAVING);
}

static void note_end(crew *c, const member *who, child_exit how) {
    for (uint32_t i = 0; i < who->count; i++) {
        c->heard->seats[who->seat + i].exit = how;
    }
    if (is_failure(c, who, how)) {
        note_failure(c, who, how);
    } else if (ends_the_match(c, who)) {
        move_to(c, STAGE_ENDING);
    }
    if (who->job == ROLE_SERVER && c->at == STAGE_ENDING) {
        c->deadline_us = instep_now_us() + patience_us(c);
    }
}

static void attend(crew *c, uint32_t index) {
    child_exit how;
    const bool ended = child_ended(c->children[index], &how);
    listen_to(c, index);
    if (ended) {
        child_destroy(c->children[index]);
        c->children[index] = NULL;
        note_end(c, &c->members[index], how);
    }
}

static void watch(crew *c) {
    for (int requests = 0; c->children[0] || any_running(c, ROLE_CLIENT);) {
        children_wait(c->children, c->count, POLL_US);
        for (uint32_t i = 0; i < c->count; i++) {
            if (c->children[i]) {
                attend(c, i);
            }
        }
        const bool urged = stop_requests() > requests;
        requests += urged;
        if (urged || (c->at != STAGE_RUNNING && instep_now_us() > c->deadline_us)) {
            move_to(c, (stage)(c->at + 1));
        }
        if (!c->heard->started && c->asked->remote > 0 && c->members[0].listening &&
            c->children[0] && enter_was_pressed()) {
            child_nudge(c->children[0]);
        }
    }
}

int crew_run(const plan *p, const char *folder, results *heard) {
    crew *c = or_out_of_memory(calloc(1, sizeof *c));
    c->asked = c->shown.asked = p;
    c->folder = folder;
    c->heard = heard;
    process_allow_many_files();
    start(c, (member){.job = ROLE_SERVER}, server_arguments(p, folder));
    watch(c);
    for (uint32_t i = 0; i < c->count; i++) {
        child_destroy(c->children[i]); // the proxies, which have nothing to save
    }
    progress_clear(&c->shown);
    const int exit_status = c->exit_status;
    free(c);
    return exit_status;
}
