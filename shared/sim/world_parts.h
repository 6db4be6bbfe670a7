// Inside a world, for the files that implement world.h.
#ifndef SIM_WORLD_PARTS_H
#define SIM_WORLD_PARTS_H

#include "sim/world.h"

// Who sits where and what they hold: four arrays, by seat, in one block that is copied whole.
typedef struct roster {
    uint8_t *block;
    size_t size;
    uint8_t *held; // the game's structs
    size_t held_stride;
    instep_seat *seats;
    uint8_t *statuses;
    uint8_t *held_encoded;
} roster;

struct world {
    const rules *rules;
    instep_setup setup;
    uint64_t tick;
    void *state;
    buffer saved; // what the game's `save` writes and its `load` reads
    roster roster;

    // Fed since the last step.
    buffer events;       // of instep_seat_event
    buffer commands;     // of instep_command
    buffer command_data; // the struct of each, in the same order
    size_t command_stride;

    instep_tick step;
    instep_fix fixed_dt;
    uint32_t fixed_dt_us;
    instep_effects effects;
};

static inline void world_drop_fed(world *w) {
    buffer_clear(&w->events);
    buffer_clear(&w->commands);
    buffer_clear(&w->command_data);
}

bool roster_create(world *w);
// Decodes a seat's held input and keeps it.
instep_status roster_hold(world *w, uint32_t seat, span encoded, instep_error *error);
// Empties a seat.
void roster_vacate(world *w, uint32_t seat);
// Fails if the change cannot follow the seat's status.
instep_status roster_change(world *w, const frame_record *record, instep_error *error);
instep_status roster_load(world *w, span encoded, instep_error *error);

#endif
