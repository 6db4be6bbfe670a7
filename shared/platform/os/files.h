// Files, folders and programs on disk. Whatever fails does so with INSTEP_ERROR_FILE.
#ifndef PLATFORM_OS_FILES_H
#define PLATFORM_OS_FILES_H

#include "platform/folder.h"

bool path_exists(const char *path);
bool path_is_folder(const char *path);

// Makes "PARENT/NAME", or "PARENT/NAME-2" and so on if that is taken, and any parents.
instep_status folder_make_fresh(const char *parent, const char *name, file_path *made,
                                instep_error *error);

// Makes a folder that only this user can enter, among the system's temporary files.
instep_status folder_make_temporary(file_path *made, instep_error *error);

// Removes a folder and all that it holds, without following symbolic links.
void folder_remove(const char *path);

// Calls `visit` with each name in the folder but "." and "..", in order, numbers by their value.
instep_status folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                          instep_error *error);

// Writes a file that only this user can read, replacing any of that name in one step.
instep_status file_write_private(const char *path, const void *data, size_t size,
                                 instep_error *error);

// The running program's own file.
bool program_path(file_path *found);
// The program called `name` in the same folder as the running one.
bool program_beside(const char *name, file_path *found);
// The program called `name` on PATH.
bool program_find(const char *name, file_path *found);

#endif
