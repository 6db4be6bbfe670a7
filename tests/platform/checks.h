// Assertions about files and children, for this folder's tests.
#ifndef TESTS_PLATFORM_CHECKS_H
#define TESTS_PLATFORM_CHECKS_H

#include <instep/system.h>

#include "platform/os/files.h"
#include "tests/platform/child_wait.h"
#include "tests/platform/harness.h"
#include "tests/unit.h"

#define PATIENCE_US UINT64_C(30000000)

static inline void assert_error(const instep_error *error, instep_status status, const char *part) {
    assert_int_equal(error->status, status);
    assert_says(error->message, part);
}

static inline void write_log(const char *folder, const char *text, const char *expected_path) {
    const instep_store store = instep_store_folder(folder);
    instep_sink sink;
    instep_error error;
    assert_int_equal(store.open(store.user, "match.instep", &sink, &error), INSTEP_OK);
    assert_string_equal(sink.path, expected_path);
    assert_int_equal(sink.write(sink.user, text, strlen(text), &error), INSTEP_OK);
    sink.close(sink.user);
}

static inline void assert_file_holds(const char *path, const char *text) {
    instep_source source;
    char bytes[64];
    assert_int_equal(instep_source_file(path, &source, NULL), INSTEP_OK);
    assert_int_equal(source.size, strlen(text));
    assert_true(source.read(source.user, 1, bytes, strlen(text) - 1));
    assert_memory_equal(bytes, text + 1, strlen(text) - 1);
    assert_false(source.read(source.user, 1, bytes, strlen(text)));
    source.close(source.user);
}

static inline void count_name(void *user, const char *name) {
    (void)name;
    ++*(int *)user;
}

static inline int files_in(const char *folder) {
    int count = 0;
    assert_int_equal(folder_list(folder, count_name, &count, NULL), INSTEP_OK);
    return count;
}

// Starts puppet.c in one of its parts. `argument` may be NULL.
static inline child *start_puppet(const char *part, const char *argument) {
    const char *arguments[] = {PUPPET, part, argument, NULL};
    child *c = child_start(&(child_config){.arguments = arguments}, NULL);
    assert_non_null(c);
    return c;
}

static inline const char *await_line(child *c, child_stream stream) {
    const uint64_t start_us = instep_now_us();
    const char *line = NULL;
    while (!(line = child_read_line(c, stream))) {
        assert_in_range(instep_now_us() - start_us, 0, PATIENCE_US);
        children_wait(&c, 1, 100000);
    }
    return line;
}

static inline child_exit finish(child *c) {
    child_exit how;
    assert_true(child_wait(c, PATIENCE_US, &how));
    child_destroy(c);
    return how;
}

#endif
