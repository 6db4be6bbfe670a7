// This process's memory as plain bytes, for the tools that look for a game's variables in it.
#ifndef PLATFORM_OS_OWN_MEMORY_H
#define PLATFORM_OS_OWN_MEMORY_H

#include <instep/base.h>

enum {
    MEMORY_MAX_REGIONS = 1024
};

typedef struct memory_region {
    uint8_t *first;
    size_t size;
    bool holds_data; // globals or heap blocks could be here; the stack is not counted
} memory_region;

typedef struct memory_map {
    memory_region regions[MEMORY_MAX_REGIONS]; // by address
    size_t count;
} memory_map;

void memory_map_read(memory_map *map);
// The region that holds an address, or NULL.
const memory_region *memory_map_find(const memory_map *map, uintptr_t address);

// Zeroed memory that no map shows as holding data, and that lasts until the process ends. NULL if
// there is none.
void *memory_set_aside(size_t size);

// As memcpy, but a sanitizer lets it touch the gaps between objects too.
void memory_copy_unchecked(void *to, const void *from, size_t size);

// How many bytes of a block from malloc may be used, which may be more than were asked for.
size_t heap_block_size(void *block);

#endif
