// The one model of a bad link. It decides the fate of each datagram; a delay line does the waiting.
#ifndef NET_LINK_MODEL_H
#define NET_LINK_MODEL_H

#include <instep/link.h>
#include <instep/random.h>

#include "net/delay_line.h"
#include "net/trace.h"

#define UDP_IP_HEADER_BYTES 28u

typedef enum link_way {
    LINK_UP,
    LINK_DOWN
} link_way;

// What became of the datagrams offered to one direction.
typedef struct link_counts {
    uint64_t datagrams, bytes; // offered; the bytes are without headers
    uint64_t lost;             // by chance
    uint64_t cut;              // in the outage
    uint64_t overflowed;       // for the rate limit's or the trace's queue, or for want of memory
    uint64_t duplicated;
    uint64_t delay_us; // summed over those that passed, not counting duplicates
} link_counts;

// The state of one direction.
typedef struct link_lane {
    instep_rng rng;
    double loss_after[2]; // the chance of a loss after a datagram that passed, and after a lost one
    bool lost_last;
    uint64_t busy_until_us, busy_remainder; // of the rate limit; in µs and 1/rate_bit µs
    trace_cursor trace;
    link_counts counts;
} link_lane;

typedef struct link_model {
    instep_link link;
    link_lane lanes[2];
    uint32_t header_bytes; // of IP and UDP, which take up a link's capacity too
    bool started;
    uint64_t start_us;
} link_model;

// Copies a caller's link, or a perfect one for NULL. Fails with INSTEP_ERROR_ARGUMENT, naming the
// value that is out of range.
instep_status link_adopt(instep_link *ours, const instep_link *theirs, instep_error *error);

// Whether the link passes every datagram at once.
bool link_is_perfect(const instep_link *link);

// In bits a second; 0 for no limit.
uint64_t link_rate_bit(const instep_link_direction *direction);

// `link` must have come through link_adopt.
link_model link_model_of(const instep_link *link);

// Changes the link of a running model. Its seed, generators and time of first datagram stay.
instep_status link_model_change(link_model *model, const instep_link *link, instep_error *error);

// How long a datagram offered now would wait for the rate limit, in the busier direction.
uint64_t link_model_wait_us(const link_model *model, uint64_t now_us);

// Puts a datagram into `line` as often as it will arrive, and returns how often: 0, 1 or 2.
uint32_t link_model_carry(link_model *model, link_way way, uint64_t now_us, span datagram,
                          delay_line *line, uint64_t tag);

#endif
