#include "platform/posix.h"

#include <sys/ioctl.h>

#include "platform/os/console.h"

static volatile sig_atomic_t requests, nudged;

static void note_signal(int signal) {
    if (signal == SIGUSR1) {
        nudged = 1;
    } else {
        requests = requests + 1;
    }
}

void stop_signals_catch(void) {
    // Writes restart, so no output is lost; waits and sleeps never do.
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) { // as under nohup
        sigaction(SIGHUP, &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int stop_requests(void) {
    return requests;
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
}

unsigned terminal_columns(void) {
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool enter_was_pressed(void) {
    if (nudged) {
        nudged = 0;
        return true;
    }
    // To read the terminal from the background would suspend us.
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (tcgetpgrp(STDIN_FILENO) != getpgrp() || poll(&input, 1, 0) <= 0) {
        return false;
    }
    char typed[256];
    const ssize_t size = read(STDIN_FILENO, typed, sizeof typed);
    return size > 0 && memchr(typed, '\n', (size_t)size);
}
