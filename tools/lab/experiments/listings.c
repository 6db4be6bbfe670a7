#include "tools/lab/experiments/listings.h"

#include "tools/lab/experiments/findings.h"

// The build turns each listing into a string literal.
const listing listings[LISTING_COUNT] = {{
                                             "Do nothing",
                                             COLOUR_WARN,
#include "tools/lab/listings/do_nothing.string"
                                         },
                                         {
                                             "Delta time",
                                             COLOUR_PINK,
#include "tools/lab/listings/delta.string"
                                         },
                                         {
                                             "Fixed step",
                                             COLOUR_GOOD,
#include "tools/lab/listings/fixed.string"
                                         },
                                         {
                                             "Fixed step, with a bound",
                                             COLOUR_GOOD,
#include "tools/lab/listings/bounded.string"
                                         }};

const char listings_note[] = "STEP is 1/60 s, now() is in seconds, and next_frame() waits for the "
                             "display. ticks and last start at 0.";
