#include "tools/instep/launch/losses.h"

#include "base/text.h"
#include "cli/output.h"
#include "platform/os/files.h"

#define LOSSES_NAME "losses.json"

enum {
    LATEST_S = 1000 * 1000 * 1000
};

static void add_loss(cJSON *list, uint32_t seat, const process_loss *loss) {
    if (loss->words[0]) {
        cJSON *entry = json_append_object(list);
        json_add_seat(entry, "seat", seat);
        if (!loss->before_start) {
            json_add_measure(entry, "second", loss->at_s);
        }
        json_add_text(entry, "text", loss->words);
    }
}

void losses_save(const launch_results *r, const char *folder) {
    cJSON *root = or_out_of_memory(cJSON_CreateObject());
    cJSON *list = cJSON_AddArrayToObject(root, "losses");
    add_loss(list, INSTEP_NO_SEAT, &r->server.loss);
    for (uint32_t seat = 0; seat < INSTEP_MAX_SEATS; seat++) {
        add_loss(list, seat, &r->seats[seat].loss);
    }
    char *text = or_out_of_memory(cJSON_Print(root));
    file_path path;
    instep_error error;
    if (cJSON_GetArraySize(list) > 0 &&
        (path_join(&path, folder, LOSSES_NAME, &error) != INSTEP_OK ||
         file_replace(path.text, text, strlen(text), &error) != INSTEP_OK)) {
        report_warning("%s", error.message);
    }
    cJSON_free(text);
    cJSON_Delete(root);
}

void losses_load(launch_results *r, const char *folder) {
    file_path path;
    if (path_join(&path, folder, LOSSES_NAME, NULL) != INSTEP_OK) {
        return;
    }
    cJSON *root = output_read_json(path.text, NULL);
    const cJSON *entry;
    cJSON_ArrayForEach(entry, cJSON_GetObjectItem(root, "losses")) {
        const uint64_t seat = json_count(entry, "seat");
        const char *text = json_text(entry, "text");
        const double at_s = json_number(entry, "second");
        if (text && seat < INSTEP_MAX_SEATS && at_s >= 0 && at_s < LATEST_S) {
            const bool seated = cJSON_IsNumber(cJSON_GetObjectItem(entry, "seat"));
            process_loss *loss = seated ? &r->seats[seat].loss : &r->server.loss;
            *loss = (process_loss){!cJSON_HasObjectItem(entry, "second"), at_s, ""};
            snprintf(loss->words, sizeof loss->words, "%s", text);
            text_make_plain(loss->words);
        }
    }
    cJSON_Delete(root);
}
