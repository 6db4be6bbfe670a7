#include "inspect/ending.h"

#include <inttypes.h>
#include <stdio.h>

failure_words failed_step_words(const failed_step *step) {
    static const char *const verbs[] = {[STEP_CRASHED] = "crashed",
                                        [STEP_HUNG] = "stopped responding",
                                        [STEP_OVERFLOWED] = "left a state that cannot be saved",
                                        [STEP_EXITED] = "ended the program"};
    char how[64] = "", signal[24] = "";
    if (step->predicted) {
        snprintf(how, sizeof how, ", while predicting from tick %" PRIu64, step->from);
    } else if (step->dt_us > 0) {
        snprintf(how, sizeof how, ", in a step of %.3f ms", step->dt_us / 1e3);
    }
    if (step->cause == STEP_CRASHED) {
        snprintf(signal, sizeof signal, " (signal %" PRIu32 ")", step->signal);
    }
    failure_words words;
    snprintf(words.text, sizeof words.text, "`step` %s on tick %" PRIu64 "%s%s", verbs[step->cause],
             step->tick, signal, how);
    return words;
}

bool log_is_cut_short(const log_file *file) {
    const bool died_in_step = file->has_failed_step && file->failed_step.cause != STEP_OVERFLOWED;
    return file->truncated && !died_in_step;
}

const char *log_cut_short_causes(const log_file *file) {
    return file->state_count > 0 || file->keyframe_count == 0
               ? "it was cut, or its writer was killed or is still running"
               : "it was cut, its disk fell too far behind, or its writer was killed or is still "
                 "running";
}
