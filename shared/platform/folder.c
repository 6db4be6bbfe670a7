#include "platform/posix.h"

#include "base/error.h"
#include "platform/folder.h"

instep_status path_join(file_path *out, const char *folder, const char *name, instep_error *error) {
    const size_t length = strlen(folder);
    const char *slash = length == 0 || folder[length - 1] == '/' ? "" : "/";
    file_path joined;
    const int size = snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, slash, name);
    if (size < 0 || (size_t)size >= sizeof joined.text) {
        return error_set(error, INSTEP_ERROR_FILE, "the path %.80s... is longer than %u bytes",
                         folder, INSTEP_MAX_PATH_BYTES - 1);
    }
    memcpy(out->text, joined.text, (size_t)size + 1);
    return INSTEP_OK;
}

static instep_status make_one(const char *path, instep_error *error) {
    if (mkdir(path, 0777) == 0) {
        return INSTEP_OK;
    }
    int cause = errno;
    struct stat found;
    if (stat(path, &found) == 0) {
        if (S_ISDIR(found.st_mode)) {
            return INSTEP_OK;
        }
        cause = ENOTDIR;
    }
    return error_set(error, INSTEP_ERROR_FILE, "cannot make the folder %s: %s", path,
                     strerror(cause));
}

instep_status folder_make(const char *path, instep_error *error) {
    file_path whole = {""};
    instep_status status = path_join(&whole, path, "", error);
    for (char *at = whole.text; status == INSTEP_OK && *at; at++) {
        if (*at == '/' && at != whole.text) {
            *at = '\0';
            status = make_one(whole.text, error);
            *at = '/';
        }
    }
    return status;
}
