#include "cli/report.h"

#include <instep/storage.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "base/units.h"
#include "cli/printing.h"

enum {
    MAX_LINE_BYTES = 2 * INSTEP_MAX_PATH_BYTES
};

static const char *program_name = "instep";

int exit_status_of(instep_status status) {
    switch (status) {
    case INSTEP_OK:
        return EXIT_FINE;
    case INSTEP_ERROR_DESYNC:
        return EXIT_DESYNC;
    case INSTEP_ERROR_NETWORK:
    case INSTEP_ERROR_NO_SERVER:
    case INSTEP_ERROR_PASSWORD:
    case INSTEP_ERROR_FULL:
    case INSTEP_ERROR_REFUSED:
    case INSTEP_ERROR_SERVER_LOST:
        return EXIT_CONNECTION;
    default:
        return EXIT_USAGE;
    }
}

void report_as(const char *program) {
    program_name = program;
}

const char *report_program(void) {
    return program_name;
}

PRINTF_LIKE(2, 0)
static void print_message(const char *kind, const char *format, va_list arguments) {
    char line[MAX_LINE_BYTES];
    vsnprintf(line, sizeof line, format, arguments);
    text_make_plain(line);
    print_line(stderr, (const char *[]){program_name, ": ", kind, line, NULL});
}

int report_error(const instep_error *error) {
    return report_failure(exit_status_of(error->status), "%s", error->message);
}

int report_failure(int exit_status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("", format, arguments);
    va_end(arguments);
    return exit_status;
}

void report_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message("warning: ", format, arguments);
    va_end(arguments);
}

void report_line(const char *format, ...) {
    char line[MAX_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_make_plain(line);
    print_line(stdout, (const char *[]){line, NULL});
}

void report_paragraph(FILE *out, int indent, size_t columns, const char *text) {
    while (*text) {
        size_t size = strcspn(text, " ");
        while (text[size] && size + 1 + strcspn(text + size + 1, " ") <= columns) {
            size += 1 + strcspn(text + size + 1, " ");
        }
        char line[MAX_LINE_BYTES];
        snprintf(line, sizeof line, "%.*s", (int)size, text);
        text_make_plain(line);
        fprintf(out, "%*s%s\n", indent, "", line);
        text += size + (text[size] == ' ');
    }
}

int report_finish(int exit_status) {
    const char *failure = printing_finish();
    if (!failure) {
        return exit_status;
    }
    report_failure(EXIT_USAGE, "cannot write to standard output: %s", failure);
    printing_wait(200 * MS);
    return exit_status > EXIT_USAGE ? exit_status : EXIT_USAGE;
}

void *or_out_of_memory(void *pointer) {
    if (!pointer) {
        report_failure(EXIT_USAGE, "out of memory");
        printing_wait(SECOND);
        exit(EXIT_USAGE);
    }
    return pointer;
}
