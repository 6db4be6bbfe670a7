// The one place where the library allocates. A test links its own versions of these functions in
// place of memory.c, to make any allocation fail.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

// Room for `count` zeroed items of `size` bytes, or NULL.
void *memory_allocate(size_t count, size_t size);
// Resizes `block`, which may be NULL, without zeroing what is added. Returns NULL, and leaves the
// block alone, if there is no room.
void *memory_resize(void *block, size_t size);
// NULL is ignored.
void memory_free(void *block);

#endif
