#include "platform/posix.h"

#include <link.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

#include "platform/os/imports.h"

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_OF ELF64_R_SYM
#else
#define SYMBOL_OF ELF32_R_SYM
#endif

enum {
    SECOND_NS = 1000000000
};

typedef struct linkage {
    uintptr_t base;
    uintptr_t tags[DT_NUM]; // the dynamic section, by tag
    const import_swap *swaps;
    size_t count;
} linkage;

static void *pointer_to(uintptr_t address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr): the loader deals in numbers
}

// Some loaders add the module's base to the dynamic section's addresses, and some do not.
static void *table_at(const linkage *l, int tag) {
    return pointer_to(l->tags[tag] < l->base ? l->base + l->tags[tag] : l->tags[tag]);
}

static void write_slot(uintptr_t slot, any_function function) {
    const uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    if (mprotect(pointer_to(slot - slot % page), page, PROT_READ | PROT_WRITE) == 0) {
        memcpy(pointer_to(slot), &function, sizeof function);
    }
}

// REL and RELA entries start with the same fields, so both are read as REL.
static void swap_in_table(const linkage *l, int table_tag, int size_tag, size_t entry_size) {
    const ElfW(Sym) *symbols = table_at(l, DT_SYMTAB);
    const char *names = table_at(l, DT_STRTAB);
    for (size_t at = 0; at < l->tags[size_tag]; at += entry_size) {
        ElfW(Rel) relocation;
        memcpy(&relocation, (const uint8_t *)table_at(l, table_tag) + at, sizeof relocation);
        const ElfW(Sym) *symbol = &symbols[SYMBOL_OF(relocation.r_info)];
        for (size_t i = 0; symbol->st_shndx == SHN_UNDEF && i < l->count; i++) {
            if (strcmp(names + symbol->st_name, l->swaps[i].name) == 0) {
                write_slot(l->base + relocation.r_offset, l->swaps[i].replacement);
            }
        }
    }
}

void imports_swap(const instep_game *game, const import_swap *swaps, size_t count) {
    Dl_info info;
    struct link_map *module = NULL;
    if (!dladdr1(pointer_to((uintptr_t)game->step), &info, (void **)&module, RTLD_DL_LINKMAP) ||
        module->l_name[0] == '\0') {
        return;
    }
    linkage l = {.base = module->l_addr, .swaps = swaps, .count = count};
    for (const ElfW(Dyn) *entry = module->l_ld; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag > 0 && entry->d_tag < DT_NUM) {
            l.tags[entry->d_tag] = entry->d_un.d_ptr;
        }
    }
    swap_in_table(&l, DT_REL, DT_RELSZ, sizeof(ElfW(Rel)));
    swap_in_table(&l, DT_RELA, DT_RELASZ, sizeof(ElfW(Rela)));
    swap_in_table(&l, DT_JMPREL, DT_PLTRELSZ,
                  l.tags[DT_PLTREL] == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel)));
}

// The C library's clocks take no user pointer.
static uint64_t (*read_clock_ns)(void);

static time_t swapped_time(time_t *out) {
    const time_t now = (time_t)(read_clock_ns() / SECOND_NS);
    if (out) {
        *out = now;
    }
    return now;
}

static clock_t swapped_clock(void) {
    return (clock_t)(read_clock_ns() / (SECOND_NS / CLOCKS_PER_SEC) & INT32_MAX);
}

static int swapped_timespec_get(struct timespec *out, int base) {
    const uint64_t now_ns = read_clock_ns();
    *out = (struct timespec){(time_t)(now_ns / SECOND_NS), (long)(now_ns % SECOND_NS)};
    return base;
}

static int swapped_clock_gettime(clockid_t which, struct timespec *out) {
    (void)which;
    return swapped_timespec_get(out, 0);
}

static int swapped_gettimeofday(struct timeval *out, void *zone) {
    (void)zone;
    const uint64_t now_ns = read_clock_ns();
    *out = (struct timeval){(time_t)(now_ns / SECOND_NS), (suseconds_t)(now_ns % SECOND_NS / 1000)};
    return 0;
}

static uint32_t swapped_ticks_ms(void) {
    return (uint32_t)(read_clock_ns() / 1000000);
}

static uint64_t swapped_ticks64_ms(void) {
    return read_clock_ns() / 1000000;
}

void imports_swap_clocks(const instep_game *game, uint64_t (*now_ns)(void)) {
    const import_swap swaps[] = {{"time", (any_function)swapped_time},
                                 {"clock", (any_function)swapped_clock},
                                 {"timespec_get", (any_function)swapped_timespec_get},
                                 {"clock_gettime", (any_function)swapped_clock_gettime},
                                 {"gettimeofday", (any_function)swapped_gettimeofday},
                                 {"SDL_GetTicks", (any_function)swapped_ticks_ms},
                                 {"SDL_GetTicks64", (any_function)swapped_ticks64_ms},
                                 {"SDL_GetPerformanceCounter", (any_function)now_ns}};
    read_clock_ns = now_ns;
    imports_swap(game, swaps, sizeof swaps / sizeof swaps[0]);
}
