// The painter of a game that brings its own `draw` or `controls`: see <instep/window.h>.
#ifndef CLIENT_DRAW_MODULE_MODULE_H
#define CLIENT_DRAW_MODULE_MODULE_H

#include "client/draw/painter.h"
#include "sim/rules.h"

// Makes the painter's own state, to be freed by its `destroy`; NULL if out of memory. Someone who
// has no seat starts by following `followed`, or the first player if that is INSTEP_NO_SEAT. The
// rules must outlive it.
void *module_picture_create(const rules *r, const instep_setup *setup, uint32_t followed);
// The painter is part of that state, since its list of keys grows as the game asks about them.
const painter *module_painter(const void *picture);

#endif
