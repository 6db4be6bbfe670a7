#include "server/core/room/uploads.h"

#include <assert.h>

#include "base/memory.h"

enum {
    MOST_HELD_BYTES = 4 * DESCRIPTION_MAX_BYTES,
    BYTES_PER_S = DESCRIPTION_MAX_BYTES,
    // Even the smallest takes some work to read and compare.
    LEAST_CHARGE_BYTES = 4096
};

bool upload_admit(upload_budget *budget, uint32_t size, int64_t now_us) {
    assert(size <= DESCRIPTION_MAX_BYTES);
    return budget->held_bytes + size <= MOST_HELD_BYTES &&
           token_bucket_take(&budget->begun_bytes, max_i64(size, LEAST_CHARGE_BYTES), BYTES_PER_S,
                             MOST_HELD_BYTES, now_us);
}

upload *upload_begin(upload_budget *budget, uint32_t size, int64_t now_us) {
    upload *u = memory_allocate(1, sizeof *u + size);
    if (u) {
        u->began_us = now_us;
        u->size = size;
        budget->held_bytes += size;
    }
    return u;
}

void upload_free(upload_budget *budget, upload *u) {
    if (u) {
        budget->held_bytes -= u->size;
        memory_free(u);
    }
}

bool upload_take(upload *u, const description_piece *piece) {
    if (piece->size == 0 || piece->size != piece_size(u->size, piece->index) ||
        u->has_piece[piece->index]) {
        return false;
    }
    memcpy(u->bytes + (size_t)piece->index * DESCRIPTION_PIECE_BYTES, piece->bytes, piece->size);
    u->has_piece[piece->index] = true;
    return true;
}

piece_request upload_missing(const upload *u) {
    piece_request request = {0};
    while (piece_size(u->size, request.first) > 0 && u->has_piece[request.first]) {
        request.first++;
    }
    for (uint32_t i = 0; i < PIECES_PER_REQUEST; i++) {
        if (piece_size(u->size, request.first + i) > 0 && !u->has_piece[request.first + i]) {
            request.pieces |= 1u << i;
        }
    }
    return request;
}
