#include "tools/instep/soak/soak.h"

#include <stdarg.h>
#include <stdio.h>

#include "cli/report.h"

void soak_fail(soak *s, const char *format, ...) {
    if (s->failure.status != INSTEP_OK) {
        return;
    }
    char text[sizeof s->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const double now_s = s->rig ? (double)s->rig->now_us / SECOND : 0;
    error_set(&s->failure, INSTEP_ERROR_DESYNC, "at %.1f s, %s", now_s, text);
}

void soak_note(const soak *s, const char *format, ...) {
    if (!s->options->verbose || s->failure.status != INSTEP_OK) {
        return;
    }
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_line("%7.3f  %s", (double)s->rig->now_us / SECOND, text);
}

uint64_t soak_server_hash(const soak *s, uint64_t tick) {
    uint64_t hash;
    memcpy(&hash, s->hashes.data + (tick - 1) * sizeof hash, sizeof hash);
    return hash;
}

bool soak_server_had(const soak *s, uint64_t tick, uint64_t hash) {
    return tick > 0 && tick <= s->hashes.size / sizeof hash && soak_server_hash(s, tick) == hash;
}
