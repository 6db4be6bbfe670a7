// A seeded model of a bad link, for seeing how a game plays under lag and loss.
#ifndef INSTEP_LINK_H
#define INSTEP_LINK_H

#include "base.h"

INSTEP_BEGIN_C

// What happens to datagrams in one direction. All zero is a perfect wire.
typedef struct instep_link_direction {
    uint32_t delay_us;    // one way; at most 10 s
    uint32_t jitter_us;   // each datagram's delay varies evenly by plus or minus this; may reorder
    double loss;          // 0 to 1
    double burst;         // mean length of a run of losses; 0 for independent losses
    double duplicate;     // 0 to 1
    uint32_t rate_kbit;   // 0 for no limit; counts 28 bytes of IP and UDP header a datagram
    uint32_t reserved[3]; // leave zero
} instep_link_direction;

typedef struct instep_link {
    size_t size;
    instep_link_direction up;   // from the client to the server
    instep_link_direction down; // from the server to the client
    uint32_t queue_us;          // a rate-limited direction drops what would wait longer; 500 ms
    uint64_t outage_start_us;   // counted from the link's first datagram
    uint64_t outage_us;         // 0 for no outage
    bool outage_holds;          // keep datagrams and release them at once, instead of losing them
    uint64_t seed;
} instep_link;

// Used by instep_link_default.
INSTEP_API void instep_link_init(instep_link *link, size_t size);

// A perfect link.
static inline instep_link instep_link_default(void) {
    instep_link link;
    instep_link_init(&link, sizeof link);
    return link;
}

// Sets both directions from a profile, named in any case: lan, broadband, wifi, mobile, awful or
// extreme. Fails with INSTEP_ERROR_ARGUMENT, listing the names.
INSTEP_API instep_status instep_link_profile(instep_link *link, const char *name,
                                             instep_error *error);

// The profiles' names from best to worst, then NULL. Static.
INSTEP_API const char *instep_link_profile_name(uint32_t index);

INSTEP_END_C

#endif
