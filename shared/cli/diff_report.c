#include "cli/diff_report.h"

#include <inttypes.h>

#include "cli/report.h"

static int wider(int width, const char *text) {
    const int size = (int)strlen(text);
    return size > width ? size : width;
}

void diff_print(const state_diff *diff, uint32_t most, const char *server, const char *client) {
    const uint32_t count = diff->count < most ? diff->count : most;
    int path_width = 0, value_width = 0;
    for (uint32_t i = 0; i < count; i++) {
        path_width = wider(path_width, diff->entries[i].path);
        value_width = wider(value_width, diff->entries[i].server);
    }
    for (uint32_t i = 0; i < count; i++) {
        const diff_entry *entry = &diff->entries[i];
        report_line("  %-*s  %s %-*s  %s %s%s", path_width, entry->path, server, value_width,
                    entry->server, client, entry->client,
                    entry->kind == DIFF_ORDER ? "  (the same elements in another order)" : "");
    }
    if (diff->total > count) {
        report_line("  and %" PRIu64 " more", diff->total - count);
    }
}

cJSON *value_json(field_value value) {
    char text[VALUE_TEXT_BYTES];
    value_format(value, text);
    return or_out_of_memory(value_is_json_literal(value) ? cJSON_CreateRaw(text)
                                                         : cJSON_CreateString(text));
}

static cJSON *side_json(diff_kind kind, diff_kind missing, field_value value, const char *text) {
    if (kind == DIFF_VALUE) {
        return value_json(value);
    }
    return or_out_of_memory(kind == missing ? cJSON_CreateNull() : cJSON_CreateString(text));
}

cJSON *diff_json(const state_diff *diff, const char *server, const char *client) {
    cJSON *fields = or_out_of_memory(cJSON_CreateArray());
    for (uint32_t i = 0; i < diff->count; i++) {
        const diff_entry *entry = &diff->entries[i];
        cJSON *field = json_append_object(fields);
        json_add_text(field, "path", entry->path);
        cJSON_AddItemToObject(
            field, server,
            side_json(entry->kind, DIFF_ONLY_CLIENT, entry->server_value, entry->server));
        cJSON_AddItemToObject(
            field, client,
            side_json(entry->kind, DIFF_ONLY_SERVER, entry->client_value, entry->client));
    }
    return fields;
}
