#include "platform/posix.h"

bool posix_write(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t moved = write(file, (const char *)data + done, size - done);
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool posix_read_at(int file, uint64_t offset, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t moved = pread(file, (char *)data + done, size - done, (off_t)(offset + done));
        if (moved > 0) {
            done += (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}
