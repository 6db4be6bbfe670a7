#include "tools/lab/report/report.h"

#include <assert.h>
#include <stdlib.h>

#include "platform/os/files.h"
#include "tools/lab/window/window.h"

static file_draft *open_draft(const char *folder, const char *name, instep_error *error) {
    file_path path;
    return path_join(&path, folder, name, error) == INSTEP_OK ? file_draft_open(path.text, error)
                                                              : NULL;
}

static instep_status write_csv(const char *folder, const result *r, instep_error *error) {
    char name[LABEL_BYTES];
    snprintf(name, sizeof name, "%s.csv", r->experiment->name);
    file_draft *draft = open_draft(folder, name, error);
    if (!draft) {
        return error->status;
    }
    report_csv(file_draft_stream(draft), r);
    return file_draft_commit(draft, error);
}

static instep_status write_page(const char *folder, const result *results, uint32_t count,
                                instep_error *error) {
    file_draft *draft = open_draft(folder, "index.html", error);
    if (!draft) {
        return error->status;
    }
    if (report_html(file_draft_stream(draft), results, count, error) != INSTEP_OK) {
        file_draft_discard(draft);
        return error->status;
    }
    return file_draft_commit(draft, error);
}

static instep_status gather(const experiment *e, result *r, instep_error *error) {
    r->experiment = e;
    r->findings = experiment_run(e, error);
    r->picture = r->findings ? lab_picture(e, error) : NULL;
    return r->picture ? INSTEP_OK : error->status;
}

instep_status report_write(const char *folder, const experiment *const *chosen, uint32_t count,
                           FILE *out, instep_error *error) {
    assert(count <= EXPERIMENT_COUNT);
    result results[EXPERIMENT_COUNT] = {0};
    instep_status status = folder_make(folder, error);
    for (uint32_t i = 0; i < count && status == INSTEP_OK; i++) {
        status = gather(chosen[i], &results[i], error);
        if (status == INSTEP_OK) {
            report_text(out, &results[i]);
        }
    }
    // The page is by far the largest file, so a full disk stops us before anything is replaced.
    if (status == INSTEP_OK) {
        status = write_page(folder, results, count, error);
    }
    for (uint32_t i = 0; i < count && status == INSTEP_OK; i++) {
        status = write_csv(folder, &results[i], error);
    }
    for (uint32_t i = 0; i < count; i++) {
        free(results[i].findings);
        canvas_destroy(results[i].picture);
    }
    return status;
}
