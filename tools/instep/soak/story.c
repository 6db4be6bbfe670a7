#include "tools/instep/soak/story.h"

#include <stdarg.h>
#include <stdio.h>

#include "cli/report.h"

static double now_s(const soak_story *story) {
    return *story->rig ? (double)(*story->rig)->now_us / SECOND : 0;
}

void story_fail(soak_story *story, const char *format, ...) {
    if (story->failure.status != INSTEP_OK) {
        return;
    }
    char text[sizeof story->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_set(&story->failure, INSTEP_ERROR_DESYNC, "%sat %.1f s, %s", story->opening, now_s(story),
              text);
}

void story_note(const soak_story *story, const char *format, ...) {
    if (!story->verbose || story->failure.status != INSTEP_OK) {
        return;
    }
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_line("%7.3f  %s", now_s(story), text);
}
