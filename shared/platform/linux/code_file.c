#include "platform/posix/posix.h"

#include <link.h>
#include <sodium.h>

#include "base/arithmetic.h"
#include "platform/code_file.h"
#include "platform/file.h"

enum {
    MAX_SECTIONS = 128
};

typedef struct search {
    uintptr_t address;
    build_info *build;
} search;

// Each object that went into the file left its compiler's name here. The C start-up files always
// leave GCC's, so any other compiler is the one that was chosen.
static void choose_compiler(const char *names, size_t size, build_info *build) {
    for (const char *name = names; name < names + size; name += strlen(name) + 1) {
        const bool is_gcc = strncmp(name, "GCC", 3) == 0;
        if (is_gcc || strstr(name, "clang")) {
            snprintf(build->compiler, sizeof build->compiler, "%.63s", name);
            if (!is_gcc) {
                return;
            }
        }
    }
}

// Reads as much of a section as fits, and ends it with a zero. Returns the size read.
static size_t read_section(int file, const ElfW(Shdr) * section, char *out, size_t capacity) {
    size_t size = section->sh_size < capacity ? (size_t)section->sh_size : capacity - 1;
    if (!file_read_at(file, section->sh_offset, out, size)) {
        size = 0;
    }
    out[size] = '\0';
    return size;
}

// The .comment section is not loaded into memory, so it comes from the file.
static void read_compiler(int file, build_info *build) {
    ElfW(Ehdr) header;
    ElfW(Shdr) sections[MAX_SECTIONS];
    if (!file_read_at(file, 0, &header, sizeof header) || header.e_shnum > MAX_SECTIONS ||
        header.e_shstrndx >= header.e_shnum ||
        !file_read_at(file, header.e_shoff, sections, header.e_shnum * sizeof sections[0])) {
        return;
    }
    char text[2048];
    const size_t size = read_section(file, &sections[header.e_shstrndx], text, sizeof text);
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (sections[i].sh_name < size && strcmp(text + sections[i].sh_name, ".comment") == 0) {
            choose_compiler(text, read_section(file, &sections[i], text, sizeof text), build);
            return;
        }
    }
}

static void read_id(reader notes, build_info *build) {
    while (notes.left > 0) {
        ElfW(Nhdr) note;
        get_into(&notes, &note, sizeof note);
        const span owner = get_bytes(&notes, (note.n_namesz + 3) & ~3u);
        const span id = get_bytes(&notes, (note.n_descsz + 3) & ~3u);
        if (!notes.failed && note.n_type == NT_GNU_BUILD_ID &&
            span_equal(owner, (span){(const uint8_t *)"GNU", 4})) {
            const size_t size = (size_t)min_u64(note.n_descsz, (sizeof build->id - 1) / 2);
            sodium_bin2hex(build->id, sizeof build->id, id.data, size);
        }
    }
}

static bool object_holds(const struct dl_phdr_info *object, uintptr_t address) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz) {
            return true;
        }
    }
    return false;
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *user) {
    (void)size;
    const search *wanted = user;
    if (!object_holds(object, wanted->address)) {
        return 0;
    }
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_NOTE) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
            const uint8_t *notes = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
            read_id(reader_of((span){notes, segment->p_memsz}), wanted->build);
        }
    }
    wanted->build->is_module = object->dlpi_name[0] != '\0';
    const char *path = wanted->build->is_module ? object->dlpi_name : "/proc/self/exe";
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        read_compiler(file, wanted->build);
        close(file);
    }
    return 1;
}

void code_file_describe(uintptr_t address, build_info *build) {
    search wanted = {address, build};
    dl_iterate_phdr(visit_object, &wanted);
}
