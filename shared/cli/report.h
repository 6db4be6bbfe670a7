// Errors, warnings and exit statuses, the same in every program. Messages go to standard error,
// after the program's name, as plain text.
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include <stdio.h>

#include "base/error.h"

enum {
    EXIT_FINE = 0,
    EXIT_DESYNC = 1,    // a desync or mismatch was found, even if repaired
    EXIT_USAGE = 2,     // wrong usage, or a file that cannot be read or written
    EXIT_CONNECTION = 3 // could not connect, was refused, or lost the server
};

int exit_status_of(instep_status status);

// Sets the name that messages start with. Parsing options does this. The string is kept.
void report_as(const char *program);
const char *report_program(void);

// Prints the error and returns its exit status.
int report_error(const instep_error *error);

// Prints a message and returns `exit_status`.
PRINTF_LIKE(2, 3) int report_failure(int exit_status, const char *format, ...);

PRINTF_LIKE(1, 2) void report_warning(const char *format, ...);

// One line on standard output, made plain and flushed. For text that holds users' names or paths.
PRINTF_LIKE(1, 2) void report_line(const char *format, ...);

// Text made plain, in indented lines of at most `columns` bytes. A longer word stays whole.
void report_paragraph(FILE *out, int indent, size_t columns, const char *text);

// The last thing that a program does. Returns `exit_status`, or a worse one if standard output
// could not be written.
int report_finish(int exit_status);

// Returns `pointer`, or ends the program with a message if it is NULL for want of memory.
void *or_out_of_memory(void *pointer);

#endif
