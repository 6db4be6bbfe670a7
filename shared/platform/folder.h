// Making folders.
#ifndef PLATFORM_FOLDER_H
#define PLATFORM_FOLDER_H

#include <instep/storage.h>

typedef struct file_path {
    char text[INSTEP_MAX_PATH_BYTES];
} file_path;

// "FOLDER/NAME". Fails with INSTEP_ERROR_FILE if that is too long. `folder` may be out->text.
instep_status path_join(file_path *out, const char *folder, const char *name, instep_error *error);

// Makes a folder and its parents; one that exists is fine. Fails with INSTEP_ERROR_FILE.
instep_status folder_make(const char *path, instep_error *error);

#endif
