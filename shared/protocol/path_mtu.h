// Notices a path that drops large packets, as some tunnels do without a word.
#ifndef PROTOCOL_PATH_MTU_H
#define PROTOCOL_PATH_MTU_H

#include <stdbool.h>
#include <stdint.h>

#include "base/units.h"

enum {
    SMALL_PACKET_BYTES = 512 // with its headers, within the 576 that every IPv4 path must carry
};

// Starts from zero.
typedef struct path_mtu {
    uint32_t strikes; // round trips in a row in which large packets were lost and none arrived
    int64_t struck_us, small_until_us;
} path_mtu;

static inline void path_mtu_note_loss(path_mtu *path, int64_t rtt_us, int64_t now_us) {
    if (path->strikes > 0 && now_us - path->struck_us < rtt_us + 50 * MS) {
        return;
    }
    path->struck_us = now_us;
    if (++path->strikes >= 4) {
        path->small_until_us = now_us + 300 * (int64_t)SECOND;
    }
}

static inline bool path_mtu_is_small(const path_mtu *path, int64_t now_us) {
    return now_us < path->small_until_us;
}

#endif
