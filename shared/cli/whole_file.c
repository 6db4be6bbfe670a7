#include "cli/whole_file.h"

#include <instep/system.h>
#include <inttypes.h>

instep_status whole_file_read(const char *path, const char *what, uint32_t most_mib, buffer *out,
                              instep_error *error) {
    instep_source file;
    instep_status status = instep_source_file(path, &file, error);
    if (status != INSTEP_OK) {
        return status;
    }
    buffer_clear(out);
    const uint64_t most_bytes = (uint64_t)most_mib << 20;
    if (file.size > most_bytes) {
        status =
            error_set(error, INSTEP_ERROR_LIMIT,
                      "%s has %" PRIu64 " bytes, and %s may have %" PRIu64 " (%" PRIu32 " MiB)",
                      path, file.size, what, most_bytes, most_mib);
    } else if (!buffer_extend(out, (size_t)file.size)) {
        status = error_no_memory(error);
    } else if (!file.read(file.user, 0, out->data, out->size)) {
        status = error_set(error, INSTEP_ERROR_FILE, "cannot read %s", path);
    }
    file.close(file.user);
    return status;
}
