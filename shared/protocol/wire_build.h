// A build on the wire. It is padded to one size, so that the same seed gives the same packets and
// so the same simulated match, whichever compiler made the program.
#ifndef PROTOCOL_WIRE_BUILD_H
#define PROTOCOL_WIRE_BUILD_H

#include <assert.h>

#include "base/build.h"

enum {
    WIRE_BUILD_BYTES = 160
};

static inline void wire_build_put(buffer *out, const build_info *build) {
    static const uint8_t zeros[WIRE_BUILD_BYTES];
    const size_t start = out->size;
    build_put(out, build);
    assert(out->size - start <= WIRE_BUILD_BYTES);
    put_bytes(out, zeros, WIRE_BUILD_BYTES - (out->size - start));
}

static inline void wire_build_get(reader *in, build_info *build) {
    reader field = reader_of(get_bytes(in, WIRE_BUILD_BYTES));
    build_get(&field, build);
    if (field.failed) {
        reader_fail(in);
    }
}

#endif
