#include "server/program/page_file.h"

#include "cli/whole_file.h"
#include "platform/os/files.h"

enum {
    MAX_PAGE_MIB = 64
};

// Beside this program, or where it is installed.
static bool find_stock_page(file_path *found) {
    static const char *const places[] = {STOCK_PAGE_NAME, "../share/instep/" STOCK_PAGE_NAME};
    file_path folder;
    if (!program_path(&folder)) {
        return false;
    }
    folder.text[path_last_part(folder.text) - folder.text] = '\0';
    for (size_t i = 0; i < sizeof places / sizeof places[0]; i++) {
        if (path_join(found, folder.text, places[i], NULL) == INSTEP_OK &&
            path_exists(found->text)) {
            return true;
        }
    }
    return false;
}

instep_status page_file_read(const char *path, buffer *page, instep_error *error) {
    file_path stock;
    if (!path && !find_stock_page(&stock)) {
        return INSTEP_OK;
    }
    const char *chosen = path ? path : stock.text;
    const instep_status status = whole_file_read(chosen, "a page", MAX_PAGE_MIB, page, error);
    if (status == INSTEP_OK && page->size == 0) {
        return error_set(error, INSTEP_ERROR_FILE, "the page %s is empty", chosen);
    }
    return status;
}
