// Logs as files.
#include "platform/posix.h"

#include <instep/system.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/folder.h"
#include "platform/storage.h"

enum {
    MAX_NAME_NUMBER = 100000
};

typedef struct open_file {
    int descriptor;
    char path[];
} open_file;

// Takes over `descriptor`, and closes it if out of memory.
static open_file *file_adopt(int descriptor, const char *path) {
    const size_t size = strlen(path) + 1;
    open_file *file = memory_resize(NULL, sizeof *file + size);
    if (!file) {
        close(descriptor);
        return NULL;
    }
    file->descriptor = descriptor;
    memcpy(file->path, path, size);
    return file;
}

static void file_close(void *user) {
    open_file *file = user;
    close(file->descriptor);
    memory_free(file);
}

static instep_status file_write(void *user, const void *data, size_t size, instep_error *error) {
    const open_file *file = user;
    if (!posix_write(file->descriptor, data, size)) {
        return error_set(error, INSTEP_ERROR_FILE, "cannot write %s: %s", file->path,
                         strerror(errno));
    }
    return INSTEP_OK;
}

static bool file_read(void *user, uint64_t offset, void *data, size_t size) {
    const open_file *file = user;
    return posix_read_at(file->descriptor, offset, data, size);
}

// The second "match.instep" is "match-2.instep".
static instep_status numbered_path(file_path *out, const char *folder, const char *name,
                                   uint32_t number, instep_error *error) {
    if (number == 1) {
        return path_join(out, folder, name, error);
    }
    const char *dot = strrchr(name, '.');
    const char *ending = dot ? dot : name + strlen(name);
    file_path numbered;
    snprintf(numbered.text, sizeof numbered.text, "%.*s-%u%s", (int)(ending - name), name,
             (unsigned)number, ending);
    return path_join(out, folder, numbered.text, error);
}

// In a program that was started with a standard stream closed, a new file takes that stream's
// number, and whatever the program prints would land in the log.
static int above_standard_streams(int descriptor) {
    if (descriptor < 0 || descriptor > STDERR_FILENO) {
        return descriptor;
    }
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static instep_status create_new(const char *folder, const char *name, file_path *path,
                                int *descriptor, instep_error *error) {
    for (uint32_t number = 1;; number++) {
        const instep_status status = numbered_path(path, folder, name, number, error);
        if (status != INSTEP_OK) {
            return status;
        }
        *descriptor =
            above_standard_streams(open(path->text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        if (*descriptor >= 0) {
            return INSTEP_OK;
        }
        if (errno != EEXIST || number == MAX_NAME_NUMBER) {
            return error_set(error, INSTEP_ERROR_FILE, "cannot create %s: %s", path->text,
                             strerror(errno));
        }
    }
}

static instep_status store_open(void *user, const char *name, instep_sink *sink,
                                instep_error *error) {
    const char *folder = user;
    file_path path;
    int descriptor = -1;
    instep_status status = folder_make(folder, error);
    if (status == INSTEP_OK) {
        status = create_new(folder, name, &path, &descriptor, error);
    }
    if (status != INSTEP_OK) {
        return status;
    }
    open_file *file = file_adopt(descriptor, path.text);
    if (!file) {
        return error_no_memory(error);
    }
    *sink = (instep_sink){.user = file, .write = file_write, .close = file_close};
    memcpy(sink->path, path.text, strlen(path.text) + 1);
    return INSTEP_OK;
}

instep_store instep_store_folder(const char *folder) {
    return folder ? (instep_store){.user = (void *)folder, .open = store_open} : (instep_store){0};
}

static instep_status inner_open(void *user, const char *name, instep_sink *sink,
                                instep_error *error) {
    const instep_store *inner = user;
    return inner->open(inner->user, name, sink, error);
}

instep_store store_for_any_thread(instep_store *inner) {
    return (instep_store){.user = inner, .open = inner_open};
}

bool store_suits_any_thread(const instep_store *store) {
    return store->open == store_open || store->open == inner_open;
}

instep_status instep_source_file(const char *path, instep_source *source, instep_error *error) {
    if (!path || !source) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the path or the source is missing");
    }
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) {
        return error_set(error, INSTEP_ERROR_FILE, "cannot open %s: %s", path, strerror(errno));
    }
    struct stat found = {0};
    if (fstat(descriptor, &found) != 0 || !S_ISREG(found.st_mode)) {
        close(descriptor);
        return error_set(error, INSTEP_ERROR_FILE, "cannot read %s: it is %s, not a file", path,
                         S_ISDIR(found.st_mode) ? "a folder" : "a pipe or a device");
    }
    open_file *file = file_adopt(descriptor, path);
    if (!file) {
        return error_no_memory(error);
    }
    *source = (instep_source){
        .user = file, .size = (uint64_t)found.st_size, .read = file_read, .close = file_close};
    return INSTEP_OK;
}
