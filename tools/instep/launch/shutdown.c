// Ending the launch's processes, by ever firmer means.
#include "cli/output.h"
#include "tools/instep/launch/process_group.h"

enum {
    HUNG_SERVER_TIMEOUT_S = 10 // from its warning that it is not responding, until we end the match
};

bool process_is_hung(const process_group *g, const process *who) {
    if (who->role == ROLE_SERVER) {
        return g->results->server.hung;
    }
    return who->role == ROLE_CLIENT && g->results->seats[who->seat].hung;
}

static bool only_hung_are_left(const process_group *g) {
    for (uint32_t i = 0; i < g->count; i++) {
        if (g->children[i] && g->processes[i].role != ROLE_PROXY &&
            !process_is_hung(g, &g->processes[i])) {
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

void shutdown_enter(process_group *g, shutdown_stage next) {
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

void shutdown_fail(process_group *g, int exit_status, shutdown_stage next) {
    if (g->exit_status == EXIT_FINE) {
        g->exit_status = exit_status;
    }
    shutdown_enter(g, next);
}

bool shutdown_stage_is_over(const process_group *g) {
    const uint64_t now_us = instep_now_us();
    if (g->stage == STAGE_RUNNING) {
        return g->results->server.hung &&
               now_us - g->server_hung_us > (uint64_t)HUNG_SERVER_TIMEOUT_S * IN_SECONDS;
    }
    return now_us - g->stage_began_us > stage_timeout_us(g);
}
