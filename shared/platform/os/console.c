#include "platform/posix.h"

#include "platform/os/console.h"

enum {
    ECHO_US = 200000
};

static volatile sig_atomic_t requests, nudged;

// `timeout` signals its child and then the child's whole group, so one request can come twice.
static bool is_echo(int signal) {
    static int last_signal; // only the handler touches these, with every signal blocked
    static uint64_t last_us;
    const uint64_t now_us = posix_clock_us(CLOCK_MONOTONIC);
    if (signal == last_signal && now_us - last_us < ECHO_US) {
        return true;
    }
    last_signal = signal;
    last_us = now_us;
    return false;
}

static void note_signal(int signal) {
    if (signal == SIGUSR1) {
        nudged = 1;
    } else if (!is_echo(signal)) {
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

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
static struct sigaction before_note[sizeof crashes / sizeof crashes[0]];
static const char *volatile note;

// Hands over to whoever had the signal before, such as a sanitizer: a fault happens again on
// return.
static void say_note(int signal) {
    const char *text = note;
    if (text && write(STDERR_FILENO, text, strlen(text)) < 0) {
        note = NULL;
    }
    for (size_t i = 0; i < sizeof crashes / sizeof crashes[0]; i++) {
        sigaction(crashes[i], &before_note[i], NULL);
    }
    if (signal == SIGABRT) {
        raise(signal);
    }
}

void crash_note(const char *text) {
    static bool caught;
    note = text;
    for (size_t i = 0; !caught && i < sizeof crashes / sizeof crashes[0]; i++) {
        sigaction(crashes[i], &(struct sigaction){.sa_handler = say_note}, &before_note[i]);
    }
    caught = true;
}

bool is_terminal(FILE *stream) {
    return isatty(fileno(stream)) == 1;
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
