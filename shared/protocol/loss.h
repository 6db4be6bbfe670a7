// Measures the loss of packets coming in, and works out the redundancy to ask their sender for.
// ENet's own figure is no use: it counts only reliable packets.
#ifndef PROTOCOL_LOSS_H
#define PROTOCOL_LOSS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MIN_COPIES = 3,
    MAX_COPIES = 12
};

typedef struct redundancy {
    uint8_t copies; // of each piece
    bool duplicate; // send two datagrams a tick instead of one
    float loss;     // 0 to 1
} redundancy;

typedef struct loss_window {
    uint32_t lost, total;
} loss_window;

typedef struct loss_meter {
    redundancy wanted;
    uint16_t newest;
    uint32_t seen;    // a bit for each of the newest packets, which may yet arrive out of order
    uint32_t watched; // which of those bits stand for a packet that counts
    uint32_t run, longest_run;
    loss_window recent, steady;
} loss_meter;

// What to use until something is known.
redundancy redundancy_at_first(void);

// Counts a packet. `is_newest` says that it was sent after all that came before it.
void loss_count(loss_meter *meter, uint16_t sequence, bool is_newest);

enum {
    RECENT_LOSS_WINDOWS = 3
};

typedef struct packet_tally {
    uint32_t sent, received;
} packet_tally;

// The loss of the last second or so, for people and for congestion control. Starts from zero.
typedef struct recent_loss {
    // The latest packets wait here, since one that is missing may only have been overtaken.
    packet_tally waiting[2];                   // newest first
    packet_tally windows[RECENT_LOSS_WINDOWS]; // likewise
    bool started;
    int64_t wait_began_us, window_began_us, counted_us;
    int64_t gaps_us[2]; // the last two between bursts of packets; a slow sender's are not silences
    uint16_t newest;
} recent_loss;

void recent_loss_count(recent_loss *meter, uint16_t sequence, int64_t now_us);
// 0 to 1, and 1 while nothing comes.
float recent_loss_share(const recent_loss *meter, int64_t now_us);

#endif
