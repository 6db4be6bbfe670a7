// Reading a trace from its files.
#include <ctype.h>
#include <stdio.h>

#include <instep/system.h>

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "net/trace.h"

enum {
    LONGEST_MS = 86400000,
    MOST_QUOTED_BYTES = 24
};

// The next line, without its LF or CRLF.
static span get_line(reader *in) {
    const uint8_t *end = memchr(in->data, '\n', in->left);
    span line = get_bytes(in, end ? (size_t)(end - in->data) + 1 : in->left);
    line.size -= end != NULL;
    if (line.size > 0 && line.data[line.size - 1] == '\r') {
        line.size--;
    }
    return line;
}

static bool is_blank(span line) {
    for (size_t i = 0; i < line.size; i++) {
        if (line.data[i] != ' ' && line.data[i] != '\t') {
            return false;
        }
    }
    return true;
}

// Stores the line's time, or returns what is wrong with the line.
static const char *parse_time(span line, uint32_t previous_ms, uint32_t *time_ms) {
    if (line.data[0] >= 0x80 || memchr(line.data, '\0', line.size)) {
        return "is not ASCII text; save the file as ASCII, without a byte order mark";
    }
    *time_ms = 0;
    for (size_t i = 0; i < line.size; i++) {
        if (!isdigit(line.data[i])) {
            return "is not a time; each line must hold whole milliseconds, in digits alone";
        }
        *time_ms = *time_ms * 10 + (uint32_t)(line.data[i] - '0');
        if (*time_ms > LONGEST_MS) {
            return "is past the limit of 24 hours; count milliseconds from the trace's start";
        }
    }
    return *time_ms < previous_ms ? "is earlier than the time before it" : NULL;
}

// Appends the times to `times`. The caller puts the file's name before any message.
static instep_status parse(span text, buffer *times, instep_error *error) {
    uint32_t time_ms = 0, line_number = 0, last_line_number = 0;
    for (reader in = reader_of(text); in.left > 0;) {
        const span line = get_line(&in);
        line_number++;
        if (is_blank(line)) {
            continue;
        }
        const char *fault = parse_time(line, time_ms, &time_ms);
        if (fault) {
            return error_set(error, INSTEP_ERROR_DAMAGED, "line %u: '%.*s' %s",
                             (unsigned)line_number, (int)min_u64(line.size, MOST_QUOTED_BYTES),
                             (const char *)line.data, fault);
        }
        put_bytes(times, &time_ms, sizeof time_ms);
        last_line_number = line_number;
    }
    if (last_line_number == 0) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "it is empty; a trace has a time in milliseconds on each line");
    }
    if (time_ms == 0) {
        return error_set(error, INSTEP_ERROR_DAMAGED,
                         "line %u: the last time must be above 0, since the trace repeats from it",
                         (unsigned)last_line_number);
    }
    return times->failed ? error_no_memory(error) : INSTEP_OK;
}

static instep_status read_times(const instep_source *file, buffer *times, instep_error *error) {
    if (file->size > INSTEP_MAX_TRACE_BYTES) {
        return error_set(error, INSTEP_ERROR_LIMIT,
                         "it is larger than the limit of %u MiB for a trace; keep its first part",
                         INSTEP_MAX_TRACE_BYTES >> 20);
    }
    const size_t size = (size_t)file->size;
    uint8_t *text = memory_resize(NULL, size + 1);
    if (!text) {
        return error_no_memory(error);
    }
    const instep_status status = file->read(file->user, 0, text, size)
                                     ? parse((span){text, size}, times, error)
                                     : error_set(error, INSTEP_ERROR_FILE, "it cannot be read");
    memory_free(text);
    return status;
}

// Fails with INSTEP_ERROR_FILE only if the file cannot be opened or read.
static instep_status read_schedule(const char *path, const char *ending, trace_schedule *schedule,
                                   instep_error *error) {
    char full_path[INSTEP_MAX_PATH_BYTES];
    if (snprintf(full_path, sizeof full_path, "%s%s", path, ending) >= (int)sizeof full_path) {
        return error_set(error, INSTEP_ERROR_LIMIT, "the trace's path is longer than %u bytes",
                         INSTEP_MAX_PATH_BYTES);
    }
    instep_source file;
    instep_status status = instep_source_file(full_path, &file, error);
    if (status != INSTEP_OK) {
        return status;
    }
    buffer times = {0};
    status = read_times(&file, &times, error);
    file.close(file.user);
    if (status != INSTEP_OK) {
        buffer_free(&times);
        return error_set(error, status, "%.300s: %s", full_path, error->message);
    }
    *schedule = (trace_schedule){(void *)times.data, (uint32_t)(times.size / sizeof(uint32_t))};
    return INSTEP_OK;
}

// If either of PATH.up and PATH.down is there, both must be. Otherwise PATH serves both ways.
static instep_status read_schedules(const char *path, instep_trace *trace, instep_error *error) {
    instep_error down_error;
    const instep_status up = read_schedule(path, ".up", &trace->up, error);
    const instep_status down = read_schedule(path, ".down", &trace->down, &down_error);
    if (up == INSTEP_ERROR_FILE && down == INSTEP_ERROR_FILE) {
        const instep_status status = read_schedule(path, "", &trace->up, error);
        trace->down = trace->up;
        if (status == INSTEP_ERROR_FILE) {
            error_set(error, status, "%s; give one file, or the PATH of PATH.up and PATH.down",
                      error->message);
        }
        return status;
    }
    if (up == INSTEP_OK && down != INSTEP_OK) {
        *error = down_error;
        return down;
    }
    return up;
}

static void name_after(instep_trace *trace, const char *path) {
    const char *name = path;
    for (const char *at = path; *at; at++) {
        if (*at == '/' || *at == '\\') {
            name = at + 1;
        }
    }
    size_t length = (size_t)min_u64(strlen(name), INSTEP_MAX_NAME_BYTES);
    while (length > 0 && ((uint8_t)name[length] & 0xc0) == 0x80) {
        length--; // so as not to cut a UTF-8 character in two
    }
    snprintf(trace->name, sizeof trace->name, "%.*s", length > 0 ? (int)length : 1,
             length > 0 ? name : "?");
    text_make_plain(trace->name);
}

instep_trace *instep_trace_open(const char *path, instep_error *error) {
    if (!path || !*path) {
        error_set(error, INSTEP_ERROR_ARGUMENT, "the trace's path is missing");
        return NULL;
    }
    instep_trace *trace = memory_allocate(1, sizeof *trace);
    if (!trace) {
        error_no_memory(error);
        return NULL;
    }
    instep_error cause = {0};
    if (read_schedules(path, trace, &cause) != INSTEP_OK) {
        error_set(error, cause.status, "%s", cause.message);
        instep_trace_destroy(trace);
        return NULL;
    }
    name_after(trace, path);
    return trace;
}

void instep_trace_destroy(instep_trace *trace) {
    if (!trace) {
        return;
    }
    if (trace->down.times_ms != trace->up.times_ms) {
        memory_free(trace->down.times_ms);
    }
    memory_free(trace->up.times_ms);
    memory_free(trace);
}

const char *instep_trace_name(const instep_trace *trace) {
    return trace ? trace->name : "";
}
