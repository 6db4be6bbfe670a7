// Reading a file of bounded size into memory.
#ifndef CLI_WHOLE_FILE_H
#define CLI_WHOLE_FILE_H

#include <instep/game.h>

#include "base/bytes.h"
#include "base/error.h"

// Replaces the contents of `out`. `what` names the kind of file in a message, as "a page" does.
// Fails with INSTEP_ERROR_FILE, INSTEP_ERROR_MEMORY, or without reading with INSTEP_ERROR_LIMIT.
instep_status whole_file_read(const char *path, const char *what, uint32_t most_mib, buffer *out,
                              instep_error *error);

static inline instep_status start_data_read(const char *path, buffer *out, instep_error *error) {
    return whole_file_read(path, "start data", INSTEP_MAX_START_DATA_BYTES >> 20, out, error);
}

#endif
