#include "tools/instep/launch/processes.h"

#include <stdlib.h>
#include <string.h>

#include "cli/output.h"
#include "platform/os/console.h"
#include "platform/os/host.h"
#include "tools/instep/launch/arguments.h"
#include "tools/instep/launch/progress.h"

enum {
    MAX_PROCESSES = 1 + 2 * INSTEP_MAX_SEATS,
    SEPARATE_SEATS = 8, // with more players than this, ordinary bots share processes
    MAX_BOTS_A_PROCESS = 64,
    MAX_ADDRESS_BYTES = 300,
    POLL_US = 20000,
    HUNG_SERVER_TIMEOUT_S = 10 // from its warning that it is not responding, until we end the match
};

typedef enum process_role {
    ROLE_SERVER,
    ROLE_CLIENT,
    ROLE_PROXY
} process_role;

typedef struct process {
    process_role role;
    uint32_t seat, count; // the seats that it plays, or is the proxy for
    bool listening;       // a server or proxy has printed its address
    bool signalled;
    bool explained_error; // its last line on standard error was one of our error messages
} process;

// Each stage lasts until the players' processes have ended, or until its time is up.
typedef enum shutdown_stage {
    STAGE_RUNNING,
    STAGE_ENDING,   // the server has been asked to end the match, or has: clients follow it
    STAGE_STOPPING, // everyone has been asked to stop
    STAGE_FORCING,  // and asked again, which makes our programs close their logs and exit
    STAGE_KILLED
} shutdown_stage;

typedef struct process_group {
    const launch_plan *plan;
    const char *folder;
    launch_results *results;
    progress_display progress;

    process processes[MAX_PROCESSES]; // the server is the first
    child *children[MAX_PROCESSES];   // NULL once ended
    uint32_t count;
    char deferred_address[MAX_ADDRESS_BYTES]; // the server's, while seat 0 waits to start

    shutdown_stage stage;
    uint64_t stage_began_us;
    uint64_t server_hung_us; // when it last said that it is not responding
    int exit_status;
} process_group;

// Stopping ------------------------------------------------------------------------------------

static bool is_hung(const process_group *g, const process *who) {
    if (who->role == ROLE_SERVER) {
        return g->results->server.hung;
    }
    return who->role == ROLE_CLIENT && g->results->seats[who->seat].hung;
}

static bool only_hung_are_left(const process_group *g) {
    for (uint32_t i = 0; i < g->count; i++) {
        if (g->children[i] && g->processes[i].role != ROLE_PROXY && !is_hung(g, &g->processes[i])) {
            return false;
        }
    }
    return true;
}

static uint64_t stage_timeout_us(const process_group *g) {
    // A hung process acts only on a second signal, and a hung server never ends the match.
    const bool server_hung = g->children[0] && g->results->server.hung;
    if ((g->stage == STAGE_ENDING && server_hung) ||
        (g->stage < STAGE_FORCING && only_hung_are_left(g))) {
        return IN_SECONDS;
    }
    // Our client ends by itself once it has stepped its backlog. A user's may never.
    const bool ours = !g->plan->client || g->children[0];
    return (g->stage == STAGE_ENDING && ours ? 120 : 10) * (uint64_t)IN_SECONDS;
}

static void signal_process(process_group *g, uint32_t index) {
    if (g->children[index]) {
        g->processes[index].signalled = true;
        if (g->stage == STAGE_KILLED) {
            child_kill(g->children[index]);
        } else {
            child_terminate(g->children[index]);
        }
    }
}

static void enter_stage(process_group *g, shutdown_stage next) {
    // Before the match, a client that has yet to get in would never hear of the end.
    if (next == STAGE_ENDING && !g->results->started) {
        next = STAGE_STOPPING;
    }
    if (next <= g->stage || next > STAGE_KILLED) {
        return;
    }
    g->stage = next;
    g->stage_began_us = instep_now_us();
    for (uint32_t i = 0; i < (next == STAGE_ENDING ? 1 : g->count); i++) {
        signal_process(g, i);
    }
}

static void fail(process_group *g, int exit_status, shutdown_stage next) {
    if (g->exit_status == EXIT_FINE) {
        g->exit_status = exit_status;
    }
    enter_stage(g, next);
}

// Starting ------------------------------------------------------------------------------------

static void start(process_group *g, process who, command_line line) {
    if (g->stage == STAGE_RUNNING) {
        const child_config config = {.arguments = (const char *const *)line.words};
        instep_error error;
        child *started = child_start(&config, &error);
        if (started) {
            g->processes[g->count] = who;
            g->children[g->count++] = started;
        } else {
            progress_clear(&g->progress);
            fail(g, report_error(&error), STAGE_STOPPING);
        }
    }
    command_line_free(&line);
}

static void start_client(process_group *g, const char *address, uint32_t seat, uint32_t count) {
    start(g, (process){.role = ROLE_CLIENT, .seat = seat, .count = count},
          client_arguments(g->plan, g->folder, address, seat, count));
}

// How many seats from this one on go in one process.
static uint32_t group_size(const launch_plan *p, uint32_t seat) {
    const uint32_t share = (p->local + host_processors() - 1) / host_processors();
    const uint32_t most = share < MAX_BOTS_A_PROCESS ? share : MAX_BOTS_A_PROCESS;
    uint32_t count = 1;
    while (p->local > SEPARATE_SEATS && p->seats[seat].shareable && count < most &&
           seat + count < p->local && p->seats[seat + count].shareable) {
        count++;
    }
    return count;
}

static void start_players(process_group *g, const char *address) {
    const launch_plan *p = g->plan;
    // The window that opens last gets the keyboard, so the user's waits for the others.
    const bool defer_seat_0 = p->windows > 1 && !p->client && p->remote == 0;
    snprintf(g->deferred_address, sizeof g->deferred_address, "%s", defer_seat_0 ? address : "");
    for (uint32_t seat = defer_seat_0 ? 1 : 0, count = 0; seat < p->local; seat += count) {
        count = group_size(p, seat);
        if (p->client && p->impaired) {
            start(g, (process){.role = ROLE_PROXY, .seat = seat},
                  proxy_arguments(p, address, seat));
        } else {
            start_client(g, address, seat, count);
        }
    }
}

static const char *start_hint(const launch_plan *p) {
    if (p->windows == 0 || p->client) {
        return is_terminal(stdin) ? "; Enter starts without them" : "";
    }
    return is_terminal(stdin) ? "; Enter, here or in your window, starts without them"
                              : "; Enter in your window starts without them";
}

// The first line of a server or proxy says where it listens, and its clients can then start.
static void handle_address(process_group *g, process *who, const char *line) {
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
    if (who->role == ROLE_PROXY) {
        start_client(g, address, who->seat, 1);
        return;
    }
    report_line("%s", line);
    start_players(g, address);
}

static void invite_remote_players(const launch_plan *p, const cJSON *listening) {
    const char *fingerprint = json_text(listening, "fingerprint");
    if (p->remote > 0 && fingerprint) {
        server_print_invitation(&p->server, (uint16_t)json_count(listening, "port"), fingerprint);
        report_line("waiting for %u from other machines%s", p->remote, start_hint(p));
    }
}

// Reading their output ------------------------------------------------------------------------

typedef struct process_name {
    char text[48];
} process_name;

static process_name name_of(const process *who) {
    process_name name = {"the server"};
    if (who->count > 1) {
        snprintf(name.text, sizeof name.text, "seats %u-%u", who->seat, who->seat + who->count - 1);
    } else if (who->role != ROLE_SERVER) {
        snprintf(name.text, sizeof name.text, "seat %u%s", who->seat,
                 who->role == ROLE_PROXY ? "'s proxy" : "");
    }
    return name;
}

// Does what Enter would do at the server's own terminal.
static void start_early(const process_group *g) {
    if (!g->results->started && g->plan->remote > 0 && g->processes[0].listening &&
        g->children[0]) {
        child_nudge(g->children[0]);
    }
}

static void handle_json(process_group *g, const process *who, const cJSON *line) {
    if (who->role == ROLE_SERVER) {
        if (json_is_notice(line, "listening")) {
            invite_remote_players(g->plan, line);
        }
        const bool was_hung = g->results->server.hung;
        results_note_server(g->results, line);
        if (!was_hung) {
            g->server_hung_us = instep_now_us();
        }
        progress_show_server(&g->progress, line);
        if (g->deferred_address[0] && g->progress.admitted + 1 >= g->plan->local) {
            start_client(g, g->deferred_address, 0, 1);
            g->deferred_address[0] = '\0';
        }
    } else if (json_is_notice(line, "start_requested")) {
        start_early(g);
    } else if (json_count(line, "bot") < who->count) {
        const uint32_t seat = who->seat + (uint32_t)json_count(line, "bot");
        results_note_client(g->results, seat, line);
        progress_show_client(&g->progress, seat, line);
    }
}

static void handle_output(process_group *g, process *who, const char *text) {
    if (who->role != ROLE_CLIENT && !who->listening) {
        handle_address(g, who, text);
    } else if (who->role != ROLE_PROXY) {
        cJSON *line = cJSON_Parse(text);
        if (json_text(line, "event")) {
            handle_json(g, who, line);
        } else { // a user's client, or a game that prints
            progress_clear(&g->progress);
            report_line("  %s: %s", name_of(who).text, text);
        }
        cJSON_Delete(line);
    }
}

static void handle_error_line(process_group *g, process *who, const char *text) {
    progress_clear(&g->progress);
    if (results_note_advice(g->results, text)) { // it must run as printed, so it gets no prefix
        report_line("%s", text);
        return;
    }
    const bool named = strncmp(text, "instep", 6) == 0 && strstr(text, ": ");
    who->explained_error = named && !strstr(text, ": warning: ");
    report_failure(EXIT_FINE, "%s: %s", name_of(who).text, named ? strstr(text, ": ") + 2 : text);
}

static void read_output(process_group *g, uint32_t index) {
    process *who = &g->processes[index];
    for (const char *text; (text = child_read_line(g->children[index], CHILD_OUTPUT));) {
        handle_output(g, who, text);
    }
    for (const char *text; (text = child_read_line(g->children[index], CHILD_ERRORS));) {
        handle_error_line(g, who, text);
    }
}

// Ending --------------------------------------------------------------------------------------

static bool any_running(const process_group *g, process_role role) {
    for (uint32_t i = 0; i < g->count; i++) {
        if (g->children[i] && g->processes[i].role == role) {
            return true;
        }
    }
    return false;
}

static bool ends_the_match(const process_group *g, const process *who) {
    const launch_plan *p = g->plan;
    const bool yours = p->seats[who->seat].window && (who->seat == 0 || p->lesson);
    return who->role == ROLE_SERVER || yours || !g->results->started ||
           (p->remote == 0 && !any_running(g, ROLE_CLIENT));
}

static bool is_failure(const process_group *g, const process *who, child_exit how) {
    if (who->signalled && how.signal != 0) {
        return g->stage == STAGE_KILLED || is_hung(g, who);
    }
    // Before the match there is no desync to report, and only a window can have been closed.
    const bool early =
        who->role == ROLE_CLIENT && !g->results->started && g->stage == STAGE_RUNNING;
    return how.status > EXIT_DESYNC ||
           (early && (how.status != EXIT_FINE || !g->plan->seats[who->seat].window));
}

// The others play on without a client that is lost, but not without one that was started wrongly.
static void handle_failure(process_group *g, const process *who, child_exit how) {
    const bool misused = how.status == EXIT_USAGE && !is_hung(g, who);
    const bool played = json_count(g->results->seats[who->seat].summary, "final_tick") > 0;
    const bool fatal = (misused && !played) || ends_the_match(g, who);
    const char *sequel = fatal ? "; ending the match" : "; the others play on";
    if (g->stage != STAGE_RUNNING) {
        sequel = "";
    }
    progress_clear(&g->progress);
    if (how.signal != 0) {
        report_failure(EXIT_CONNECTION, "%s died (%s)%s", name_of(who).text,
                       child_signal_name(how.signal), sequel);
    } else if (!who->explained_error && !is_hung(g, who)) {
        report_failure(EXIT_CONNECTION, "%s exited with status %d%s", name_of(who).text, how.status,
                       g->results->started ? sequel : " before the match began");
    }
    shutdown_stage next = STAGE_RUNNING;
    if (fatal) {
        // A server that failed only to write its files has still told its clients of the end.
        const cJSON *summary = g->results->server.summary;
        const bool orderly = who->role == ROLE_CLIENT || (summary && !json_text(summary, "error"));
        next = orderly ? STAGE_ENDING : STAGE_STOPPING;
    }
    fail(g, misused ? EXIT_USAGE : EXIT_CONNECTION, next);
}

static void handle_exit(process_group *g, const process *who, child_exit how) {
    for (uint32_t i = 0; i < who->count; i++) {
        participant *player = &g->results->seats[who->seat + i];
        player->exit = how;
        player->hung = g->results->seats[who->seat].hung; // one process plays them all
        player->hung_tick = g->results->seats[who->seat].hung_tick;
    }
    if (who->role == ROLE_SERVER) {
        g->results->server.exit = how;
    }
    if (is_failure(g, who, how)) {
        handle_failure(g, who, how);
    } else if (ends_the_match(g, who)) {
        enter_stage(g, STAGE_ENDING);
    }
    if (who->role == ROLE_SERVER && g->stage == STAGE_ENDING) {
        g->stage_began_us = instep_now_us();
    }
}

static void poll_process(process_group *g, uint32_t index) {
    child_exit how;
    const bool ended = child_ended(g->children[index], &how);
    read_output(g, index);
    if (ended) {
        child_destroy(g->children[index]);
        g->children[index] = NULL;
        handle_exit(g, &g->processes[index], how);
    }
}

static bool stage_is_over(const process_group *g) {
    const uint64_t now_us = instep_now_us();
    if (g->stage == STAGE_RUNNING) {
        return g->results->server.hung &&
               now_us - g->server_hung_us > (uint64_t)HUNG_SERVER_TIMEOUT_S * IN_SECONDS;
    }
    return now_us - g->stage_began_us > stage_timeout_us(g);
}

static void supervise(process_group *g) {
    for (int requests = 0; g->children[0] || any_running(g, ROLE_CLIENT);) {
        children_wait(g->children, g->count, POLL_US);
        for (uint32_t i = 0; i < g->count; i++) {
            if (g->children[i]) {
                poll_process(g, i);
            }
        }
        const bool requested = stop_requests() > requests;
        requests += requested;
        if (requested || stage_is_over(g)) {
            enter_stage(g, (shutdown_stage)(g->stage + 1));
        }
        if (!g->results->started && g->plan->remote > 0 && enter_was_pressed()) {
            start_early(g);
        }
    }
}

int processes_run(const launch_plan *p, const char *folder, launch_results *results) {
    process_group *g = or_out_of_memory(calloc(1, sizeof *g));
    g->plan = g->progress.plan = p;
    g->folder = folder;
    g->results = results;
    process_allow_many_files();
    start(g, (process){.role = ROLE_SERVER}, server_arguments(p, folder));
    supervise(g);
    for (uint32_t i = 0; i < g->count; i++) {
        child_destroy(g->children[i]); // the proxies, which have nothing to save
    }
    progress_clear(&g->progress);
    const int exit_status = g->exit_status;
    free(g);
    return exit_status;
}
