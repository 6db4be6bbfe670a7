// How arena is drawn and flown.
#ifndef CLIENT_DRAW_ARENA_ARENA_H
#define CLIENT_DRAW_ARENA_ARENA_H

#include "client/draw/painter.h"

extern const painter arena_painter;

#endif
