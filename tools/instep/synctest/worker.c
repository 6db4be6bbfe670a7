#include "tools/instep/synctest/worker.h"

#include <instep/system.h>

#include "base/error.h"
#include "platform/os/console.h"
#include "platform/os/files.h"
#include "tools/instep/synctest/fake_libc.h"

enum {
    POLL_US = 2000,
    LOOK_US = 200000, // between looks at a worker's progress
    OUTPUT_BYTES = 4096,
    LINES_AT_ONCE = 1000
};

void worker_start(worker *w, const char *game, const job *j) {
    const char role_word[] = {(char)('0' + j->role), '\0'};
    file_path self;
    const char *const arguments[] = {self.text, "synctest", WORKER_WORD, w->folder,
                                     role_word, game,       NULL};
    const char *const environment[] = {fake_libc_variable(j->checks), NULL};
    w->role = j->role;
    w->timeout_us = j->timeout_us;
    if (!program_path(&self)) {
        error_set(&w->finding.error, INSTEP_ERROR_FILE, "cannot find this program's own file");
    } else if (job_write(w->folder, j, &w->finding.error) == INSTEP_OK) {
        w->child = child_start(&(child_config){arguments, environment, .merge_errors = true},
                               &w->finding.error);
    }
    w->finding.outcome = w->child ? OUTCOME_SAME : OUTCOME_CANNOT_RUN;
}

void worker_stop(worker *w) {
    child_destroy(w->child);
    w->child = NULL;
}

// Keeps the last lines, which hold a failed assertion or a sanitizer's report. Returns whether all
// have been read.
static bool gather_output(worker *w) {
    buffer *output = &w->finding.output;
    for (int i = 0; i < LINES_AT_ONCE; i++) {
        const char *line = child_read_line(w->child, CHILD_OUTPUT);
        if (!line) {
            return true;
        }
        put_bytes(output, line, strlen(line) + 1);
        while (!output->failed && output->size > OUTPUT_BYTES) {
            buffer_drop(output, strlen((const char *)output->data) + 1);
        }
    }
    return false;
}

static void blame_game(worker *w, outcome result, const char *what) {
    const progress last = progress_read(w->folder, w->role);
    w->finding.where = last;
    w->finding.outcome = result;
    w->finding.tick = last.tick;
    error_set(&w->finding.error, INSTEP_ERROR_GAME, "the game%s %s",
              last.doing == DOING_BOTS ? "'s bot" : "", what);
    worker_stop(w);
}

static void collect_finding(worker *w, child_exit how) {
    char what[128];
    if (how.signal != 0) {
        snprintf(what, sizeof what, "crashed in a child process: %s",
                 child_signal_name(how.signal));
    } else {
        snprintf(what, sizeof what, "ended its child process, with status %d", how.status);
    }
    w->finding.where = progress_read(w->folder, w->role);
    if (finding_read(w->folder, w->role, &w->finding, NULL) != INSTEP_OK ||
        (how.status != 0 && w->finding.outcome == OUTCOME_SAME)) {
        blame_game(w, OUTCOME_CRASH, what);
    }
    worker_stop(w);
}

// Counts polls rather than reading elapsed time, so that suspending synctest is not taken for a
// hang.
typedef struct watchdog {
    uint64_t looked_us, stuck_us, notes;
} watchdog;

static bool is_stuck(const worker *w, watchdog *v) {
    if (instep_now_us() - v->looked_us >= LOOK_US) {
        const uint64_t notes = progress_read(w->folder, w->role).notes;
        *v = (watchdog){instep_now_us(), notes == v->notes ? v->stuck_us + LOOK_US : 0, notes};
    }
    return v->stuck_us >= w->timeout_us;
}

bool worker_wait(worker *w, const char *awaited) {
    watchdog v = {.looked_us = instep_now_us()};
    while (!awaited || !path_exists(awaited)) {
        if (!w->child) {
            return false;
        }
        child_exit how;
        const bool ended = child_ended(w->child, &how);
        if (gather_output(w) && ended) {
            collect_finding(w, how);
        } else if (stop_requests() > 0) {
            w->finding.outcome = OUTCOME_CANNOT_RUN;
            error_set(&w->finding.error, INSTEP_ERROR_BUSY, "interrupted, so nothing is proved");
            worker_stop(w);
        } else if (is_stuck(w, &v)) {
            blame_game(w, OUTCOME_HANG,
                       "did not return in time; raise --timeout if it is only slow");
        } else {
            children_wait(&w->child, 1, POLL_US);
        }
    }
    return true;
}
