#include "cli/output.h"

#include <instep/system.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "cli/report.h"
#include "platform/os/files.h"

enum {
    MAX_JSON_FILE_BYTES = 4 << 20
};

static void give_up(output_folder *folder, const instep_error *cause) {
    report_warning("%s; playing on without logs (choose another folder with --out)",
                   cause->message);
    folder->usable = false;
}

void output_open(output_folder *folder, const char *chosen, const char *kind) {
    *folder = (output_folder){.usable = true};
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
        status = folder_make_fresh("instep-logs", name, &folder->path, &error);
    }
    if (status != INSTEP_OK) {
        give_up(folder, &error);
    }
}

static instep_status open_file(void *user, const char *name, instep_sink *sink,
                               instep_error *error) {
    output_folder *folder = user;
    const instep_store files = instep_store_folder(folder->path.text);
    const instep_status status = files.open(files.user, name, sink, error);
    if (status == INSTEP_OK && strcmp(name, MATCH_LOG_NAME) == 0) {
        memcpy(folder->match_log.text, sink->path, sizeof folder->match_log.text);
    }
    return status;
}

instep_store output_store(output_folder *folder) {
    return folder->usable ? (instep_store){.user = folder, .open = open_file} : (instep_store){0};
}

void output_start(output_folder *folder, const char *name, instep_sink *file) {
    *file = (instep_sink){0};
    instep_error error;
    if (folder->usable && open_file(folder, name, file, &error) != INSTEP_OK) {
        give_up(folder, &error);
    }
}

void output_append(instep_sink *file, const char *text) {
    instep_error error;
    if (file->write && file->write(file->user, text, strlen(text), &error) != INSTEP_OK) {
        report_warning("%s", error.message);
        output_finish(file);
    }
}

void output_finish(instep_sink *file) {
    if (file->close) {
        file->close(file->user);
    }
    *file = (instep_sink){0};
}

void output_summary(output_folder *folder, cJSON *summary) {
    json_add_text(summary, "log", folder->match_log.text[0] ? folder->match_log.text : NULL);
    char *text = or_out_of_memory(cJSON_Print(summary));
    instep_sink file;
    output_start(folder, SUMMARY_NAME, &file);
    output_append(&file, text);
    output_append(&file, "\n");
    output_finish(&file);
    cJSON_free(text);
}

cJSON *output_read_json(const char *path, instep_error *error) {
    instep_source file;
    if (instep_source_file(path, &file, error) != INSTEP_OK) {
        return NULL;
    }
    const size_t size = file.size <= MAX_JSON_FILE_BYTES ? (size_t)file.size : 0;
    char *text = or_out_of_memory(calloc(size + 1, 1));
    cJSON *value = file.read(file.user, 0, text, size) ? cJSON_Parse(text) : NULL;
    free(text);
    file.close(file.user);
    if (!value) {
        error_set(error, INSTEP_ERROR_FILE, "%s is not JSON of at most 4 MiB", path);
    }
    return value;
}

instep_status output_find_log(const char *path, file_path *found, instep_error *error) {
    if ((size_t)snprintf(found->text, sizeof found->text, "%s", path) >= sizeof found->text) {
        return error_set(error, INSTEP_ERROR_FILE, "the log's path is too long");
    }
    if (!path_is_folder(path)) {
        return INSTEP_OK;
    }
    static const char *const names[] = {MATCH_LOG_NAME, "server/" MATCH_LOG_NAME};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (path_join(found, path, names[i], NULL) == INSTEP_OK && path_exists(found->text)) {
            return INSTEP_OK;
        }
    }
    return error_set(error, INSTEP_ERROR_FILE,
                     "%s is a folder without a match.instep; give the path of a log", path);
}

cJSON *notice_json(const char *kind) {
    const time_t now = time(NULL);
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    cJSON *line = or_out_of_memory(cJSON_CreateObject());
    json_add_text(line, "event", kind);
    json_add_text(line, "time", stamp);
    return line;
}

cJSON *event_json(const instep_event *event) {
    cJSON *line = notice_json(instep_event_name(event->kind));
    json_add_count(line, "tick", event->tick);
    json_add_seat(line, "seat", event->seat);
    json_add_text(line, "name", event->name[0] ? event->name : NULL);
    json_add_text(line, "path", event->path[0] ? event->path : NULL);
    json_add_text(line, "text", event->text);
    return line;
}

bool json_is_notice(const cJSON *line, const char *kind) {
    const char *found = json_text(line, "event");
    return found && strcmp(found, kind) == 0;
}

bool json_is_event(const cJSON *line, instep_event_kind kind) {
    return json_is_notice(line, instep_event_name(kind));
}

void event_print(const instep_event *event, const char *who) {
    if (event->kind == INSTEP_EVENT_WARNING) {
        report_warning("%s", event->text);
    } else if (event->kind != INSTEP_EVENT_FAILED) {
        const time_t now = time(NULL);
        char stamp[16];
        strftime(stamp, sizeof stamp, "%H:%M:%S", localtime(&now));
        report_line("%s  tick %-6" PRIu64 " %s%s%s", stamp, event->tick, who ? who : "",
                    who ? ": " : "", event->text);
    }
}
