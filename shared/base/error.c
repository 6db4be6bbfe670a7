#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

const char *instep_version(void) {
    return INSTEP_VERSION;
}

const char *instep_status_name(instep_status status) {
    static const char *const names[] = {
        "ok",         "argument", "limit",   "memory",      "busy",    "game",
        "other-game", "version",  "file",    "damaged",     "network", "no-server",
        "password",   "full",     "refused", "server-lost", "desync",  "end"};
    return (size_t)status < sizeof names / sizeof names[0] ? names[status] : "unknown";
}

instep_status error_set(instep_error *error, instep_status status, const char *format, ...) {
    if (error) {
        instep_error made = {.status = status};
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(made.message, sizeof made.message, format, arguments);
        va_end(arguments);
        text_make_plain(made.message);
        *error = made;
    }
    return status;
}

instep_status config_adopt(void *ours, size_t our_size, const void *theirs, const char *type,
                           instep_error *error) {
    if (!theirs) {
        return error_set(error, INSTEP_ERROR_ARGUMENT, "the %s is missing", type);
    }
    size_t size;
    memcpy(&size, theirs, sizeof size);
    if (size <= sizeof size) {
        return error_set(error, INSTEP_ERROR_ARGUMENT,
                         "the %s has no `size`; start every config from its _default() function",
                         type);
    }
    if (size > our_size) {
        return error_set(error, INSTEP_ERROR_VERSION,
                         "the %s comes from a newer header than this library, Instep %s", type,
                         INSTEP_VERSION);
    }
    memcpy(ours, theirs, size);
    memcpy(ours, &our_size, sizeof our_size);
    return INSTEP_OK;
}

void config_offer(void *theirs, size_t their_size, const void *ours, size_t our_size) {
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, their_size < our_size ? their_size : our_size);
    memcpy(theirs, &their_size, sizeof their_size);
}
