#include "client/program/token.h"

#include <sodium.h>
#include <string.h>

#include "cli/output.h"
#include "cli/report.h"
#include "platform/os/files.h"

static instep_status token_path(const char *folder, uint32_t seat, file_path *path,
                                instep_error *error) {
    char name[32];
    snprintf(name, sizeof name, "seat-%u.token", seat);
    return path_join(path, folder, name, error);
}

instep_status token_save(const char *folder, uint32_t seat, const saved_token *saved,
                         file_path *path, instep_error *error) {
    if (token_path(folder, seat, path, error)) {
        return INSTEP_ERROR_FILE;
    }
    char hex[2 * sizeof saved->token.bytes + 1];
    sodium_bin2hex(hex, sizeof hex, saved->token.bytes, sizeof saved->token.bytes);
    cJSON *contents = cJSON_CreateObject();
    json_add_text(contents, "server", saved->address);
    json_add_text(contents, "token", hex);
    json_add_text(contents, "fingerprint", saved->fingerprint);
    char *text = or_out_of_memory(cJSON_Print(contents));
    const instep_status status = file_write_private(path->text, text, strlen(text), error);
    cJSON_free(text);
    cJSON_Delete(contents);
    return status;
}

static instep_status find_token(const char *folder, uint32_t seat, file_path *found,
                                instep_error *error) {
    uint32_t count = 0;
    for (uint32_t each = 0; each < INSTEP_MAX_SEATS; each++) {
        file_path path;
        if ((seat == INSTEP_NO_SEAT || each == seat) &&
            token_path(folder, each, &path, NULL) == INSTEP_OK && path_exists(path.text)) {
            *found = path;
            count++;
        }
    }
    if (count == 1) {
        return INSTEP_OK;
    }
    return error_set(error, INSTEP_ERROR_FILE, "--rejoin: %s %s", folder,
                     count > 1 ? "holds the tokens of several seats; choose one with --seat"
                               : "holds no token for a seat; give the folder of a client that "
                                 "was cut off, or join afresh without --rejoin");
}

instep_status token_load(const char *folder, uint32_t seat, saved_token *saved,
                         instep_error *error) {
    file_path path;
    if (find_token(folder, seat, &path, error)) {
        return INSTEP_ERROR_FILE;
    }
    cJSON *contents = output_read_json(path.text, error);
    if (!contents) {
        return INSTEP_ERROR_FILE;
    }
    const char *address = json_text(contents, "server"), *hex = json_text(contents, "token");
    const bool whole = address && hex && strlen(hex) == 2 * sizeof saved->token.bytes &&
                       sodium_hex2bin(saved->token.bytes, sizeof saved->token.bytes, hex,
                                      strlen(hex), NULL, NULL, NULL) == 0;
    snprintf(saved->address, sizeof saved->address, "%s", whole ? address : "");
    const char *fingerprint = json_text(contents, "fingerprint");
    snprintf(saved->fingerprint, sizeof saved->fingerprint, "%s", fingerprint ? fingerprint : "");
    cJSON_Delete(contents);
    return whole ? INSTEP_OK
                 : error_set(error, INSTEP_ERROR_FILE,
                             "%s is damaged; join afresh without --rejoin", path.text);
}
