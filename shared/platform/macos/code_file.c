// The linker gives every Mach-O file an id that follows from its contents, but keeps no compiler's
// name in it.
#include "platform/posix/posix.h"

#include <dlfcn.h>
#include <mach-o/loader.h>
#include <sodium.h>

#include "platform/code_file.h"

void code_file_describe(uintptr_t address, build_info *build) {
    Dl_info found;
    if (!dladdr((const void *)address, &found)) { // NOLINT(performance-no-int-to-ptr)
        return;
    }
    const struct mach_header_64 *header = found.dli_fbase;
    build->is_module = header->filetype != MH_EXECUTE;
    const uint8_t *next = (const uint8_t *)(header + 1);
    for (uint32_t i = 0; i < header->ncmds; i++) {
        const struct uuid_command *command = (const void *)next;
        if (command->cmd == LC_UUID) {
            sodium_bin2hex(build->id, sizeof build->id, command->uuid, sizeof command->uuid);
        }
        next += command->cmdsize;
    }
}
