// How archers is drawn and commanded.
#ifndef CLIENT_DRAW_ARCHERS_ARCHERS_H
#define CLIENT_DRAW_ARCHERS_ARCHERS_H

#include "client/draw/painter.h"

extern const painter archers_painter;

#endif
