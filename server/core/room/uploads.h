// The descriptions of their games that clients are sending, piece by piece. Anyone may join a
// server without a password, so what they hold and how fast they come are limited for all together.
#ifndef SERVER_CORE_ROOM_UPLOADS_H
#define SERVER_CORE_ROOM_UPLOADS_H

#include "base/token_bucket.h"
#include "protocol/control.h"

// Starts from zero.
typedef struct upload_budget {
    size_t held_bytes;
    token_bucket begun_bytes;
} upload_budget;

typedef struct upload {
    int64_t began_us;
    uint32_t size;
    bool has_piece[DESCRIPTION_MAX_PIECES];
    uint8_t bytes[];
} upload;

// Whether there is room for one just now, which is then charged for. `size` is within
// DESCRIPTION_MAX_BYTES.
bool upload_admit(upload_budget *budget, uint32_t size, int64_t now_us);
// For one that has been admitted. NULL if out of memory.
upload *upload_begin(upload_budget *budget, uint32_t size, int64_t now_us);
// NULL is ignored.
void upload_free(upload_budget *budget, upload *u);

// Returns whether the piece fits and is new.
bool upload_take(upload *u, const description_piece *piece);
// What to ask for next. Its `pieces` is 0 once all have come.
piece_request upload_missing(const upload *u);

#endif
