// The entry point of a release's module, whose own has been renamed. It hands over the game just
// before a page that cannot be touched, so a program that reads past the struct's end crashes.
#define _DEFAULT_SOURCE
#include <instep/game.h>

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const instep_game *released_entry(void);
INSTEP_API const instep_game *instep_module_entry(void);

const instep_game *instep_module_entry(void) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *pages =
        mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) {
        return NULL;
    }
    return memcpy(pages + page - sizeof(instep_game), released_entry(), sizeof(instep_game));
}
