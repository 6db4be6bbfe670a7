// States, compressed with zstd, for logs and for the network.
#ifndef LOG_PACK_H
#define LOG_PACK_H

#include "sim/world.h"

// Appends bytes in a self-delimiting, compressed form. Missing bytes (NULL data) stay missing.
void pack_put(buffer *out, span bytes);
// The same for a caller that packs often: `context` starts as NULL and keeps zstd's working memory.
typedef struct ZSTD_CCtx_s pack_context;
void pack_put_reusing(buffer *out, span bytes, pack_context **context);
void pack_context_free(pack_context *context);

// Reads one such form into `storage`, replacing its contents, and returns it. Fails the reader,
// before taking memory, if it would unpack to more than `most` bytes.
span pack_get(reader *in, size_t most, buffer *storage);

#endif
