#include "net/delay_line.h"

#include "base/memory.h"

enum {
    SMALLEST_BUFFER = 256,
    LARGEST_DATAGRAM = 65536
};

static void release(delay_line *line, delayed_datagram *slot) {
    line->bytes -= slot->capacity;
    memory_free(slot->data);
    *slot = (delayed_datagram){0};
}

void delay_line_free(delay_line *line) {
    for (size_t i = 0; i < line->capacity; i++) {
        memory_free(line->heap[i].data);
    }
    memory_free(line->taken.data);
    memory_free(line->heap);
    *line = (delay_line){.most_bytes = line->most_bytes};
}

static bool add_slots(delay_line *line) {
    const size_t capacity = line->capacity ? 2 * line->capacity : 16;
    delayed_datagram *heap = memory_resize(line->heap, capacity * sizeof *heap);
    if (!heap) {
        return false;
    }
    memset(heap + line->capacity, 0, (capacity - line->capacity) * sizeof *heap);
    line->heap = heap;
    line->capacity = capacity;
    return true;
}

// Gives the first spare slot a buffer of `size` bytes, taking memory from other spares if need be.
// Leaves it without one if there is no room.
static void add_buffer(delay_line *line, size_t size) {
    uint32_t capacity = SMALLEST_BUFFER;
    while (capacity < size) {
        capacity *= 2;
    }
    delayed_datagram *slot = &line->heap[line->count];
    release(line, slot);
    for (size_t i = line->count + 1;
         line->bytes + capacity > line->most_bytes && i < line->capacity; i++) {
        release(line, &line->heap[i]);
    }
    if (line->bytes + capacity <= line->most_bytes) {
        slot->data = memory_resize(NULL, capacity);
    }
    if (slot->data) {
        slot->capacity = capacity;
        line->bytes += capacity;
    }
}

static bool is_before(const delayed_datagram *a, const delayed_datagram *b) {
    return a->due_us != b->due_us ? a->due_us < b->due_us : a->order < b->order;
}

bool delay_line_put(delay_line *line, uint64_t due_us, uint64_t tag, span datagram) {
    if (datagram.size > LARGEST_DATAGRAM || (line->count == line->capacity && !add_slots(line))) {
        return false;
    }
    const delayed_datagram *spare = &line->heap[line->count];
    if (!spare->data || spare->capacity < datagram.size) {
        add_buffer(line, datagram.size);
    }
    if (!spare->data) {
        return false;
    }
    const delayed_datagram added = {due_us,      line->next_order++,      tag,
                                    spare->data, (uint32_t)datagram.size, spare->capacity};
    if (datagram.size > 0) {
        memcpy(added.data, datagram.data, datagram.size);
    }
    size_t at = line->count++;
    for (; at > 0 && is_before(&added, &line->heap[(at - 1) / 2]); at = (at - 1) / 2) {
        line->heap[at] = line->heap[(at - 1) / 2];
    }
    line->heap[at] = added;
    return true;
}

const delayed_datagram *delay_line_take(delay_line *line, uint64_t now_us) {
    if (line->count == 0 || line->heap[0].due_us > now_us) {
        return NULL;
    }
    delayed_datagram *heap = line->heap;
    const size_t count = --line->count;
    const delayed_datagram first = heap[0], last = heap[count];
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && is_before(&heap[child + 1], &heap[child]);
        if (!is_before(&heap[child], &last)) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    heap[count] = line->taken; // its buffer is spare now
    line->taken = first;
    return &line->taken;
}
