// Encoding and decoding the set of units that a command is for, as runs or as a bitmap.
#include <string.h>

#include "games/archers/rules.h"

// Goes on counting when the list is full, so that the caller can tell.
static void put_byte(archers_command *command, uint32_t value) {
    if (command->selection_count < sizeof command->selection) {
        command->selection[command->selection_count] = (uint8_t)value;
    }
    command->selection_count++;
}

// A run too long for a byte is broken by empty runs of the other kind.
static void put_run(archers_command *command, uint32_t length) {
    for (; length > UINT8_MAX; length -= UINT8_MAX) {
        put_byte(command, UINT8_MAX);
        put_byte(command, 0);
    }
    put_byte(command, length);
}

void archers_select_range(archers_command *command, uint32_t skip, uint32_t take) {
    command->form = ARCHERS_RUNS;
    command->selection_count = 0;
    put_run(command, skip);
    put_run(command, take);
}

// Dead units take no orders, so they never end a run, whether or not they are chosen.
static void put_runs(archers_command *command, const archers_unit *units, const bool *chosen,
                     uint32_t count) {
    command->form = ARCHERS_RUNS;
    command->selection_count = 0;
    bool taking = false;
    uint32_t start = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (units[i].health > 0 && chosen[i] != taking) {
            put_run(command, i - start);
            start = i;
            taking = !taking;
        }
    }
    if (taking) {
        put_run(command, count - start);
    }
}

static void put_bitmap(archers_command *command, const bool *chosen, uint32_t count) {
    command->form = ARCHERS_BITMAP;
    command->selection_count = (count + 7) / 8;
    memset(command->selection, 0, command->selection_count);
    for (uint32_t i = 0; i < count; i++) {
        command->selection[i / 8] |= (uint8_t)(chosen[i] ? 1u << i % 8 : 0);
    }
}

void archers_select(archers_command *command, const archers_state *state, uint32_t army,
                    const bool *chosen) {
    const uint32_t first = state->armies[army].first;
    uint32_t count = state->armies[army].size;
    while (count > 0 && !chosen[first + count - 1]) {
        count--;
    }
    put_runs(command, &state->units[first], &chosen[first], count);
    if (command->selection_count > (count + 7) / 8) {
        put_bitmap(command, &chosen[first], count);
    }
}

static void mark_runs(archers_unit *units, uint32_t count, const archers_command *command) {
    uint32_t start = 0;
    for (uint32_t run = 0; run < command->selection_count; run++) {
        const uint32_t end = start + command->selection[run];
        for (uint32_t i = start; run % 2 == 1 && i < end && i < count; i++) {
            units[i].flags |= ARCHERS_SELECTED;
        }
        start = end;
    }
}

static void mark_bitmap(archers_unit *units, uint32_t count, const archers_command *command) {
    for (uint32_t i = 0; i < count && i / 8 < command->selection_count; i++) {
        if ((command->selection[i / 8] >> i % 8) % 2 == 1) {
            units[i].flags |= ARCHERS_SELECTED;
        }
    }
}

void archers_mark_selected(archers_unit *units, uint32_t count, const archers_command *command) {
    if (command->form == ARCHERS_SAME) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        units[i].flags &= HALTED;
    }
    if (command->form == ARCHERS_RUNS) {
        mark_runs(units, count, command);
    } else if (command->form == ARCHERS_BITMAP) {
        mark_bitmap(units, count, command);
    }
}
