// Lines that are printed to a pipe that nobody reads, until the test starts a reader.
#include "platform/posix.h"

#include "cli/printing.h"
#include "platform/thread.h"
#include "tests/unit.h"

enum {
    LINE_BYTES = 1000,
    LINES = 5000
};

static uint64_t lines_read, losses_reported;
static bool in_order = true;

static void add_losses(uint64_t count) {
    losses_reported += count;
}

static void read_lines(void *stream) {
    long last = -1;
    for (char line[LINE_BYTES + 2]; fgets(line, sizeof line, stream); lines_read++) {
        const long number = strtol(line, NULL, 10);
        in_order = in_order && number > last && strlen(line) == LINE_BYTES + 1;
        last = number;
    }
}

static void print_numbered(int number) {
    char line[LINE_BYTES + 1];
    snprintf(line, sizeof line, "%*d", LINE_BYTES, number);
    print_line(stdout, (const char *[]){line, NULL});
}

TEST(lines_wait_within_a_bound_and_those_that_are_lost_are_counted) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(stdout);
    const int console = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    close(ends[1]);
    fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK);
    const int pipe_bytes = fcntl(STDOUT_FILENO, F_GETPIPE_SZ);

    printing_start_queue(add_losses);
    for (int i = 0; i < LINES; i++) {
        print_numbered(i);
    }
    const uint64_t lost = printing_lost_lines();
    printing_lift_bound();
    print_numbered(LINES);
    FILE *in = fdopen(ends[0], "r");
    thread *reader = thread_start(read_lines, in);
    const char *failure = printing_finish();
    dup2(console, STDOUT_FILENO);
    close(console);
    thread_join(reader);
    fclose(in);

    assert_null(failure);
    assert_true(in_order);
    assert_int_equal(lines_read + lost, LINES + 1);
    assert_int_equal(losses_reported, lost);
    assert_in_range(lines_read * LINE_BYTES, PRINTING_QUEUE_BYTES * 9 / 10,
                    PRINTING_QUEUE_BYTES + pipe_bytes + 2 * LINE_BYTES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_wait_within_a_bound_and_those_that_are_lost_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
