// A life cycle is an enum with one setter, which lists the moves that may happen:
//
//     ASSERT_MOVE(door->state, next, [DOOR_OPEN] = TO(DOOR_SHUT),
//                                    [DOOR_SHUT] = TO(DOOR_OPEN) | TO(DOOR_LOCKED));
#ifndef BASE_LIFE_CYCLE_H
#define BASE_LIFE_CYCLE_H

#include <assert.h>
#include <stdint.h>

#define TO(state) (1u << (state))
#define ASSERT_MOVE(from, to, ...) assert((((const uint32_t[8]){__VA_ARGS__})[from] & TO(to)) != 0)

#endif
