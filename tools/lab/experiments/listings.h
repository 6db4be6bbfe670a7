// The few lines of C that each loop comes down to. The text is that of the files in
// tools/lab/listings, which a test compiles and runs against the real loops.
#ifndef TOOLS_LAB_EXPERIMENTS_LISTINGS_H
#define TOOLS_LAB_EXPERIMENTS_LISTINGS_H

#include "client/draw/palette.h"

typedef enum listing_id {
    LISTING_DO_NOTHING, // the first three match loops_in_order
    LISTING_DELTA,
    LISTING_FIXED,
    LISTING_BOUNDED,
    LISTING_COUNT
} listing_id;

typedef struct listing {
    const char *title;
    colour ink;
    const char *code; // each line ends in a newline
} listing;

extern const listing listings[LISTING_COUNT];

// Explains the names that the listings use.
extern const char listings_note[];

#endif
