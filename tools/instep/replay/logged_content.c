#include "tools/instep/replay/logged_content.h"

#include <instep/system.h>
#include <inttypes.h>

#include "cli/report.h"

static content_list read_list(log_file *file) {
    content_list list = {0};
    span body;
    instep_error error;
    if (file->content_at == 0 || log_read_chunk(file, file->content_at, &body, NULL) != INSTEP_OK) {
        return list;
    }
    reader in = reader_of(body);
    if (content_get(&in, &list, &error) != INSTEP_OK) {
        report_warning("in the log, %s", error.message);
        content_free(&list);
    }
    return list;
}

void logged_content_print(log_file *file) {
    content_list logged = read_list(file);
    for (uint32_t i = 0; i < logged.count; i++) {
        const content_item *item = &logged.items[i];
        report_line("%-10s%s, %" PRIu64 " bytes, hash %016" PRIx64, i == 0 ? "Content" : "",
                    item->name, item->size, item->hash);
    }
    content_free(&logged);
}

static instep_status compare_one(const content_list *logged, const instep_content *named,
                                 instep_error *error) {
    content_list ours = {0};
    instep_status status = content_add(&ours, named, 1, instep_source_file, error);
    if (status == INSTEP_OK) {
        content_list namesake = {0};
        for (uint32_t i = 0; i < logged->count; i++) {
            if (strcmp(logged->items[i].name, ours.items->name) == 0) {
                namesake = (content_list){&logged->items[i], 1};
            }
        }
        status = content_compare(&ours, "this machine", &namesake, "the log", error);
    }
    content_free(&ours);
    return status;
}

void logged_content_compare(log_file *file, const instep_content *ours, size_t count) {
    content_list logged = read_list(file);
    for (size_t i = 0; ours && i < count; i++) {
        instep_error error;
        if (compare_one(&logged, &ours[i], &error) != INSTEP_OK) {
            report_warning("%s", error.message);
        }
    }
    content_free(&logged);
}
