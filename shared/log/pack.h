// States, compressed with zstd, for logs and for the network.
#ifndef LOG_PACK_H
#define LOG_PACK_H

#include "sim/world.h"

// Appends bytes in a self-delimiting, compressed form. Missing bytes (NULL data) stay missing.
void pack_put(buffer *out, span bytes);
// Reads one such form into `storage`, replacing its contents, and returns it. Fails the reader,
// before taking memory, if it would unpack to more than `most` bytes.
span pack_get(reader *in, size_t most, buffer *storage);

#endif
