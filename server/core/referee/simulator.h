// The referee that plays the game itself, and so is always right about it.
#ifndef SERVER_CORE_REFEREE_SIMULATOR_H
#define SERVER_CORE_REFEREE_SIMULATOR_H

#include "log/recorder.h"
#include "server/core/referee/referee.h"

// At tick 0. The rules must outlive it. `history_bytes` bounds the past states that it keeps, or
// the frames of a game that cannot save. Steps that fail are given to `log`, which is first used
// when a frame is sealed.
referee *simulator_create(const rules *r, const instep_setup *setup, size_t history_bytes,
                          instep_observer observer, recorder *log, instep_error *error);

#endif
