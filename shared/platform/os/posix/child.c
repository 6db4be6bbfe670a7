#include "platform/posix/posix.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <instep/system.h>

#include "base/error.h"
#include "platform/os/child.h"
#include "platform/os/files.h"
#include "platform/os/line_pipe.h"

enum {
    READ_END = 0,
    WRITE_END = 1
};

struct child {
    pid_t id;
    bool ended;
    child_exit how;
    line_pipe streams[2];
};

// The child's ends and ours. `failure` carries errno back if the program cannot be run.
typedef struct child_pipes {
    int output[2], errors[2], failure[2];
} child_pipes;

static void close_end(int *descriptor) {
    if (*descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
}

static size_t count_strings(const char *const *strings) {
    size_t count = 0;
    while (strings && strings[count]) {
        count++;
    }
    return count;
}

static bool is_overridden(const char *variable, const char *const *extra) {
    for (; extra && *extra; extra++) {
        if (strncmp(variable, *extra, strcspn(*extra, "=") + 1) == 0) {
            return true;
        }
    }
    return false;
}

static const char **environment_with(const char *const *extra) {
    const char *const *ours = (const char *const *)environ;
    const char **all = calloc(count_strings(ours) + count_strings(extra) + 1, sizeof *all);
    size_t count = 0;
    for (; all && ours && *ours; ours++) {
        if (!is_overridden(*ours, extra)) {
            all[count++] = *ours;
        }
    }
    for (; all && extra && *extra; extra++) {
        all[count++] = *extra;
    }
    return all;
}

// Runs after the fork, where only calls that are safe in a signal handler may be made.
static _Noreturn void exec_in_child(const char *path, const child_config *config,
                                    const char **environment, const child_pipes *pipes,
                                    pid_t parent) {
    static const int changed[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < sizeof changed / sizeof changed[0]; i++) {
        signal(changed[i], SIG_DFL);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    const int *errors = config->merge_errors ? pipes->output : pipes->errors;
    if (getppid() == parent && dup2(pipes->output[WRITE_END], STDOUT_FILENO) >= 0 &&
        dup2(errors[WRITE_END], STDERR_FILENO) >= 0) {
        close(STDIN_FILENO);
        open("/dev/null", O_RDONLY); // takes the lowest free descriptor
        execve(path, (char *const *)config->arguments, (char *const *)environment);
    }
    const int cause = errno;
    file_write_all(pipes->failure[WRITE_END], &cause, sizeof cause);
    _exit(127);
}

// Returns 0, or the errno that stopped it.
static int spawn(child *c, const char *path, const child_config *config, child_pipes *pipes) {
    if (pipe2(pipes->output, O_CLOEXEC) != 0 || pipe2(pipes->errors, O_CLOEXEC) != 0 ||
        pipe2(pipes->failure, O_CLOEXEC) != 0) {
        return errno;
    }
    const char **environment = environment_with(config->environment);
    if (!environment) {
        return ENOMEM;
    }
    const pid_t parent = getpid();
    c->id = fork();
    if (c->id == 0) {
        exec_in_child(path, config, environment, pipes, parent);
    }
    int cause = c->id < 0 ? errno : 0;
    free((void *)environment);
    close_end(&pipes->failure[WRITE_END]);
    while (read(pipes->failure[READ_END], &cause, sizeof cause) < 0 && errno == EINTR) {
    }
    return cause;
}

child *child_start(const child_config *config, instep_error *error) {
    const char *program = config->arguments[0];
    file_path found;
    if (!program_locate(program, &found, error)) {
        return NULL;
    }
    child *c = calloc(1, sizeof *c);
    if (!c) {
        error_no_memory(error);
        return NULL;
    }
    child_pipes pipes = {{-1, -1}, {-1, -1}, {-1, -1}};
    const int cause = spawn(c, found.text, config, &pipes);
    close_end(&pipes.output[WRITE_END]);
    close_end(&pipes.errors[WRITE_END]);
    close_end(&pipes.failure[WRITE_END]);
    close_end(&pipes.failure[READ_END]);
    c->streams[CHILD_OUTPUT].end = pipes.output[READ_END];
    c->streams[CHILD_ERRORS].end = pipes.errors[READ_END];
    if (cause != 0) {
        child_destroy(c);
        error_set(error, INSTEP_ERROR_FILE, "cannot run %s: %s", program, strerror(cause));
        return NULL;
    }
    fcntl(pipes.output[READ_END], F_SETFL, O_NONBLOCK);
    fcntl(pipes.errors[READ_END], F_SETFL, O_NONBLOCK);
    return c;
}

void child_destroy(child *c) {
    if (!c) {
        return;
    }
    if (c->id > 0 && !c->ended) {
        child_kill(c);
        while (waitpid(c->id, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    line_pipe_close(&c->streams[CHILD_OUTPUT]);
    line_pipe_close(&c->streams[CHILD_ERRORS]);
    free(c);
}

static size_t read_some(intptr_t end, char *out, size_t capacity, bool *ended) {
    ssize_t moved;
    do {
        moved = read((int)end, out, capacity);
    } while (moved < 0 && errno == EINTR);
    *ended = moved == 0 || (moved < 0 && errno != EAGAIN);
    return moved > 0 ? (size_t)moved : 0;
}

const char *child_read_line(child *c, child_stream stream) {
    return line_pipe_next(&c->streams[stream], read_some);
}

bool child_ended(child *c, child_exit *how) {
    int status = 0;
    const pid_t found = c->ended ? 0 : waitpid(c->id, &status, WNOHANG);
    if (found != 0) {
        c->ended = true;
        c->how.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        c->how.status = c->how.signal ? 128 + c->how.signal : WEXITSTATUS(status);
    }
    if (c->ended && how) {
        *how = c->how;
    }
    return c->ended;
}

void children_wait(child *const *children, size_t count, uint64_t timeout_us) {
    struct pollfd *watched = calloc(2 * count + 1, sizeof *watched);
    nfds_t used = 0;
    for (size_t i = 0; watched && i < 2 * count; i++) {
        const child *c = children[i / 2];
        if (c && c->streams[i % 2].end != FILE_NONE) {
            watched[used++] = (struct pollfd){.fd = (int)c->streams[i % 2].end, .events = POLLIN};
        }
    }
    // With every pipe closed they are about to end, and nothing would wake us when they do.
    const struct timespec timeout =
        posix_duration(used == 0 && timeout_us > 2000 ? 2000 : timeout_us);
    ppoll(watched, used, &timeout, NULL);
    free(watched);
}

static bool is_stopped(const child *c) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)c->id, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

void child_terminate(child *c) {
    if (c->ended) {
        return;
    }
    kill(c->id, SIGTERM);
    // A needless SIGCONT can cancel the stop for which a tracer is waiting. LeakSanitizer is one,
    // and would then keep the child from ever exiting.
    if (is_stopped(c)) {
        kill(c->id, SIGCONT);
    }
}

void child_nudge(child *c) {
    if (!c->ended) {
        kill(c->id, SIGUSR1);
    }
}

void child_kill(child *c) {
    if (!c->ended) {
        kill(-c->id, SIGKILL);
        kill(c->id, SIGKILL); // in case it has left its group
    }
}

long child_id(const child *c) {
    return c->id;
}

const char *child_signal_name(int signal) {
    return strsignal(signal);
}
