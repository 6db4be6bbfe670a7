// The form is a varint, 0 for missing bytes or else their size plus one, and then one zstd frame
// with a varint length.
#include "log/pack.h"

#include <zstd.h>

enum {
    LEVEL = 1, // states are packed between two ticks, so speed comes first
    LENGTH_ROOM = 10
};

void pack_put_reusing(buffer *out, span bytes, pack_context **context) {
    put_varint(out, bytes.data ? (uint64_t)bytes.size + 1 : 0);
    if (!bytes.data) {
        return;
    }
    if (!*context) {
        *context = ZSTD_createCCtx();
    }
    const size_t start = out->size, most = ZSTD_compressBound(bytes.size);
    uint8_t *room = *context ? buffer_extend(out, LENGTH_ROOM + most) : NULL;
    const size_t size =
        room ? ZSTD_compressCCtx(*context, room + LENGTH_ROOM, most, bytes.data, bytes.size, LEVEL)
             : 0;
    out->size = start;
    if (!room || ZSTD_isError(size)) {
        out->failed = true;
        return;
    }
    put_varint(out, size);
    memmove(out->data + out->size, out->data + start + LENGTH_ROOM, size);
    out->size += size;
}

void pack_context_free(pack_context *context) {
    ZSTD_freeCCtx(context);
}

void pack_put(buffer *out, span bytes) {
    pack_context *context = NULL;
    pack_put_reusing(out, bytes, &context);
    pack_context_free(context);
}

span pack_get(reader *in, size_t most, buffer *storage) {
    buffer_clear(storage);
    const uint64_t stated = get_varint(in);
    if (stated == 0) {
        return (span){0};
    }
    const uint64_t size = stated - 1;
    const span packed = get_span(in);
    uint8_t *place = in->failed || size > most ? NULL : buffer_extend(storage, (size_t)size);
    if (!place || ZSTD_decompress(place, (size_t)size, packed.data, packed.size) != size) {
        storage->size = 0;
        reader_fail(in);
        return (span){0};
    }
    return buffer_span(storage);
}
