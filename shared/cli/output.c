#include "cli/output.h"

#include <instep/system.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/printing.h"
#include "cli/report.h"
#include "cli/whole_file.h"
#include "platform/os/files.h"
#include "platform/storage.h"

enum {
    MAX_JSON_FILE_MIB = 4,
    FILE_QUEUE_BYTES = 4 << 20
};

static spool *file_queue; // NULL while files are written directly
static uint64_t lost_rows;
static atomic_bool has_made_file, has_failed;

static void warn_of_lost_lines(uint64_t count) {
    report_warning("%" PRIu64 " line%s of output lost, for want of a reader", count,
                   count == 1 ? " was" : "s were");
}

void output_begin(void) {
    printing_start_queue(warn_of_lost_lines);
    file_queue = spool_create();
}

int output_end(int exit_status) {
    spool_destroy(file_queue);
    file_queue = NULL;
    printing_lift_bound();
    if (lost_rows > 0) {
        report_warning("%" PRIu64 " rows of stats.csv were lost, because the disk fell behind",
                       lost_rows);
    }
    if (has_failed && exit_status < EXIT_USAGE) {
        exit_status =
            report_failure(EXIT_USAGE, "not every file could be written; see the warnings above");
    }
    return report_finish(exit_status);
}

void output_later(spool_task *task, void *target, span bytes) {
    if (!file_queue || !spool_post(file_queue, task, target, bytes)) {
        output_wait();
        task(target, bytes);
    }
}

void output_wait(void) {
    spool_wait(file_queue, UINT64_MAX);
}

void output_failed(const char *message) {
    has_failed = true;
    report_warning("%s", message);
}

static void give_up(output_folder *folder, const instep_error *cause) {
    report_warning("%s; playing on without logs (choose another folder with --out)",
                   cause->message);
    folder->usable = false;
}

void output_open(output_folder *folder, const char *chosen, const char *kind) {
    folder->usable = true;
    folder->path.text[0] = folder->match_log.text[0] = '\0';
    instep_error error;
    instep_status status = INSTEP_OK;
    if (chosen) {
        snprintf(folder->path.text, sizeof folder->path.text, "%s", chosen);
        status = folder_make(chosen, &error);
    } else {
        const time_t now = time(NULL);
        char name[64];
        const size_t used = strftime(name, sizeof name, "%Y%m%d-%H%M%S-", localtime(&now));
        snprintf(name + used, sizeof name - used, "%s", kind);
        status = folder_make_fresh(OUTPUT_PARENT, name, &folder->path, &error);
    }
    if (status != INSTEP_OK) {
        give_up(folder, &error);
    }
}

// One of the folder's files. Its failures are noted for the exit status.
typedef struct output_file {
    instep_sink sink;
    bool failed;
} output_file;

static instep_status write_file(void *user, const void *data, size_t size, instep_error *error) {
    output_file *file = user;
    const instep_status status = file->sink.write(file->sink.user, data, size, error);
    if (status != INSTEP_OK) {
        has_failed = file->failed = true;
    }
    return status;
}

static void close_file(void *user) {
    output_file *file = user;
    file->sink.close(file->sink.user);
    free(file);
}

static instep_status open_file(const output_folder *folder, const char *name, instep_sink *sink,
                               instep_error *error) {
    output_file *file = calloc(1, sizeof *file);
    const instep_store files = instep_store_folder(folder->path.text);
    const instep_status status =
        file ? files.open(files.user, name, &file->sink, error) : error_no_memory(error);
    if (status != INSTEP_OK) {
        free(file);
        // A place that never took a file only gets a warning: some are chosen so as to keep none.
        if (has_made_file) {
            has_failed = true;
        }
        return status;
    }
    has_made_file = true;
    *sink = (instep_sink){.user = file, .write = write_file, .close = close_file};
    memcpy(sink->path, file->sink.path, sizeof sink->path);
    return INSTEP_OK;
}

static instep_status discard(void *user, const void *data, size_t size, instep_error *error) {
    (void)user;
    (void)data;
    (void)size;
    (void)error;
    return INSTEP_OK;
}

static instep_status open_log(void *user, const char *name, instep_sink *sink,
                              instep_error *error) {
    output_folder *folder = user;
    if (!folder->usable) {
        *sink = (instep_sink){.write = discard};
        return INSTEP_OK;
    }
    const instep_status status = open_file(folder, name, sink, error);
    if (status == INSTEP_OK && strcmp(name, MATCH_LOG_NAME) == 0) {
        memcpy(folder->match_log.text, sink->path, sizeof folder->match_log.text);
    }
    return status;
}

instep_store output_store(output_folder *folder) {
    folder->logs = (instep_store){.user = folder, .open = open_log};
    return store_for_any_thread(&folder->logs);
}

void output_start(output_folder *folder, const char *name, instep_sink *file) {
    *file = (instep_sink){0};
    instep_error error;
    if (folder->usable && open_file(folder, name, file, &error) != INSTEP_OK) {
        give_up(folder, &error);
    }
}

static void append_now(void *target, span text) {
    const output_file *file = target;
    instep_error error;
    if (!file->failed && write_file(target, text.data, text.size, &error) != INSTEP_OK) {
        output_failed(error.message);
    }
}

static void finish_now(void *target, span nothing) {
    (void)nothing;
    close_file(target);
}

void output_append(instep_sink *file, const char *text) {
    if (file->write && spool_backlog(file_queue) > FILE_QUEUE_BYTES) {
        lost_rows++;
    } else if (file->write) {
        output_later(append_now, file->user, (span){(const uint8_t *)text, strlen(text)});
    }
}

void output_finish(instep_sink *file) {
    if (file->write) {
        output_later(finish_now, file->user, (span){0});
    }
    *file = (instep_sink){0};
}

void output_summary(output_folder *folder, cJSON *summary) {
    output_wait();
    printing_lift_bound();
    json_add_text(summary, "log", folder->match_log.text[0] ? folder->match_log.text : NULL);
    json_add_count(summary, "lost_lines", printing_lost_lines() + lost_rows);
    char *text = or_out_of_memory(cJSON_Print(summary));
    instep_sink file;
    output_start(folder, SUMMARY_NAME, &file);
    if (file.write) {
        instep_error error;
        if (file.write(file.user, text, strlen(text), &error) != INSTEP_OK ||
            file.write(file.user, "\n", 1, &error) != INSTEP_OK) {
            output_failed(error.message);
            remove(file.path); // it is a new file, and part of a summary is of no use
        }
        file.close(file.user);
    }
    cJSON_free(text);
}

cJSON *output_read_json(const char *path, instep_error *error) {
    buffer text = {0};
    cJSON *value = NULL;
    if (whole_file_read(path, "a JSON file", MAX_JSON_FILE_MIB, &text, error) == INSTEP_OK) {
        value = cJSON_ParseWithLength((const char *)text.data, text.size);
        if (!value) {
            error_set(error, INSTEP_ERROR_FILE, "%s is not JSON", path);
        }
    }
    buffer_free(&text);
    return value;
}
