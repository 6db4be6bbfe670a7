#include "tools/lab/experiments/experiment.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

const experiment *const experiments[EXPERIMENT_COUNT] = {
    &match_experiment,      &solo_experiment,   &delta_experiment,  &fixed_experiment,
    &inputs_experiment,     &jump_experiment,   &orbit_experiment,  &spring_experiment,
    &tunnelling_experiment, &spiral_experiment, &judder_experiment, &clocks_experiment,
    &cheat_experiment};

const experiment *experiment_find(const char *name, instep_error *error) {
    char names[LINE_BYTES];
    size_t used = 0;
    for (uint32_t i = 0; i < EXPERIMENT_COUNT; i++) {
        if (text_equal_any_case(name, experiments[i]->name)) {
            return experiments[i];
        }
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                                 experiments[i]->name);
    }
    error_set(error, INSTEP_ERROR_ARGUMENT, "there is no experiment '%.64s'; choose from %s", name,
              names);
    return NULL;
}

findings *experiment_run(const experiment *e, instep_error *error) {
    findings *f = calloc(1, sizeof *f);
    if (!f) {
        error_no_memory(error);
        return NULL;
    }
    e->measure(f);
    if (f->error.status != INSTEP_OK) {
        error_set(error, f->error.status, "the experiment '%s' failed: %s", e->name,
                  f->error.message);
        free(f);
        return NULL;
    }
    return f;
}
