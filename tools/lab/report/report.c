#include "tools/lab/report/report.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "platform/folder.h"

static instep_status cannot_write(const file_path *path, instep_error *error) {
    return error_set(error, INSTEP_ERROR_FILE, "cannot write %s: %s", path->text, strerror(errno));
}

// The page of all the results, or the CSV file of one.
static instep_status write_file(const char *folder, const result *results, uint32_t count,
                                bool page, instep_error *error) {
    char name[LABEL_BYTES] = "index.html";
    if (!page) {
        snprintf(name, sizeof name, "%s.csv", results->experiment->name);
    }
    file_path path;
    if (path_join(&path, folder, name, error) != INSTEP_OK) {
        return INSTEP_ERROR_FILE;
    }
    FILE *file = fopen(path.text, "wb");
    if (!file) {
        return cannot_write(&path, error);
    }
    if (page) {
        report_html(file, results, count);
    } else {
        report_csv(file, results);
    }
    const bool failed = ferror(file);
    return fclose(file) != 0 || failed ? cannot_write(&path, error) : INSTEP_OK;
}

instep_status report_write(const char *folder, const experiment *const *chosen, uint32_t count,
                           FILE *out, instep_error *error) {
    assert(count <= EXPERIMENT_COUNT);
    result results[EXPERIMENT_COUNT] = {0};
    instep_status status = folder_make(folder, error);
    for (uint32_t i = 0; i < count && status == INSTEP_OK; i++) {
        results[i] = (result){chosen[i], experiment_run(chosen[i], error)};
        if (!results[i].findings) {
            status = error->status;
            break;
        }
        report_text(out, &results[i]);
        status = write_file(folder, &results[i], 1, false, error);
    }
    if (status == INSTEP_OK) {
        status = write_file(folder, results, count, true, error);
    }
    for (uint32_t i = 0; i < count; i++) {
        free(results[i].findings);
    }
    return status;
}
