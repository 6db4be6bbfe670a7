#include "tools/instep/bench/kit/callgrind.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/units.h"
#include "platform/os/child.h"
#include "platform/os/files.h"

enum {
    MOST_COUNTED = 8,
    MOST_ARGUMENTS = 16 + MOST_COUNTED
};

// Callgrind watches for it by name, so it must be neither inlined nor merged with another.
static void callgrind_starts_here(void) {
    static volatile int calls;
    calls = calls + 1;
}

void (*const volatile callgrind_reset_counts)(void) = callgrind_starts_here;

static instep_status wait_for_valgrind(child *valgrind, instep_error *error) {
    char last_line[256] = "it gave no reason";
    child_exit how;
    for (bool ended = false; !ended;) {
        children_wait(&valgrind, 1, 100 * MS);
        ended = child_ended(valgrind, &how);
        for (const char *line; (line = child_read_line(valgrind, CHILD_OUTPUT));) {
            snprintf(last_line, sizeof last_line, "%s", line);
        }
    }
    child_destroy(valgrind);
    return how.status == 0 ? INSTEP_OK
                           : error_set(error, INSTEP_ERROR_FILE,
                                       "the run under valgrind failed: %s", last_line);
}

static instep_status run(const callgrind_plan *plan, const char *profile, instep_error *error) {
    file_path valgrind, self;
    if (!program_find("valgrind", &valgrind)) {
        return error_set(error, INSTEP_ERROR_FILE, "valgrind is not installed, or not on PATH");
    }
    if (!program_path(&self)) {
        return error_set(error, INSTEP_ERROR_FILE, "this program cannot find its own file");
    }
    char output[INSTEP_MAX_PATH_BYTES + 32], toggles[MOST_COUNTED][96];
    snprintf(output, sizeof output, "--callgrind-out-file=%s", profile);
    const char *arguments[MOST_ARGUMENTS] = {valgrind.text,
                                             "--tool=callgrind",
                                             "--quiet",
                                             "--compress-strings=no",
                                             "--compress-pos=no",
                                             "--zero-before=callgrind_starts_here",
                                             output};
    size_t count = 7;
    for (size_t i = 0; i < MOST_COUNTED && plan->counted[i]; i++) {
        snprintf(toggles[i], sizeof toggles[i], "--toggle-collect=%s", plan->counted[i]);
        arguments[count++] = toggles[i];
    }
    const char *const ours[] = {self.text, "bench", plan->benchmark, "--counted", plan->input};
    memcpy(arguments + count, ours, sizeof ours);
    child *started =
        child_start(&(child_config){.arguments = arguments, .merge_errors = true}, error);
    return started ? wait_for_valgrind(started, error) : INSTEP_ERROR_FILE;
}

// A library's symbol may have a version after an @.
static bool is_among(const char *function, const char *const *names) {
    const size_t length = strcspn(function, "@\n");
    while (*names && (strlen(*names) != length || strncmp(function, *names, length) != 0)) {
        names++;
    }
    return *names != NULL;
}

// What the earlier lines of a profile say about those that follow.
typedef struct profile_cursor {
    bool in_enet, in_sodium, left_out, calls_allocator;
    bool after_call; // the next cost is of a call, and is given again under the function called
} profile_cursor;

static void read_line(const char *line, const callgrind_plan *plan, profile_cursor *at,
                      callgrind_counts *counts) {
    static const char *const allocators[] = {"malloc",        "calloc",         "realloc",
                                             "aligned_alloc", "posix_memalign", NULL};
    if (strncmp(line, "ob=", 3) == 0) {
        at->in_enet = strstr(line, "/libenet") != NULL;
        at->in_sodium = strstr(line, "/libsodium") != NULL;
    } else if (strncmp(line, "fn=", 3) == 0) {
        at->left_out = is_among(line + 3, plan->left_out);
    } else if (strncmp(line, "cfn=", 4) == 0) {
        at->calls_allocator = is_among(line + 4, allocators);
    } else if (strncmp(line, "calls=", 6) == 0) {
        const uint64_t calls = at->calls_allocator ? strtoull(line + 6, NULL, 10) : 0;
        counts->allocations += calls;
        counts->enet_allocations += at->in_enet ? calls : 0;
        at->after_call = true;
    } else if (isdigit((unsigned char)line[0])) {
        const bool counts_here = !at->after_call && !at->left_out;
        const uint64_t cost = counts_here ? strtoull(line + strcspn(line, " "), NULL, 10) : 0;
        counts->instructions += cost;
        counts->enet_instructions += at->in_enet ? cost : 0;
        counts->sodium_instructions += at->in_sodium ? cost : 0;
        at->after_call = false;
    }
}

static instep_status read_profile(const char *path, const callgrind_plan *plan,
                                  callgrind_counts *counts, instep_error *error) {
    FILE *file = fopen(path, "r");
    if (!file) {
        return error_set(error, INSTEP_ERROR_FILE, "callgrind wrote no profile");
    }
    *counts = (callgrind_counts){0};
    profile_cursor at = {0};
    for (char line[2 * INSTEP_MAX_PATH_BYTES]; fgets(line, sizeof line, file);) {
        read_line(line, plan, &at, counts);
    }
    fclose(file);
    return counts->instructions > 0
               ? INSTEP_OK
               : error_set(error, INSTEP_ERROR_FILE,
                           "callgrind needs a build of this program that is not stripped");
}

instep_status callgrind_count(const callgrind_plan *plan, callgrind_counts *counts,
                              instep_error *error) {
    file_path folder, profile;
    instep_status status = folder_make_temporary(&folder, error);
    if (status != INSTEP_OK) {
        return status;
    }
    status = path_join(&profile, folder.text, "profile", error);
    if (status == INSTEP_OK) {
        status = run(plan, profile.text, error);
    }
    if (status == INSTEP_OK) {
        status = read_profile(profile.text, plan, counts, error);
    }
    folder_remove(folder.text);
    return status;
}
