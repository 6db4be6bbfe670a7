// cmocka, after the headers that it needs first, and the assertions that it lacks.
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// Defines a test that needs no fixture.
#define TEST(name) static void name(__attribute__((unused)) void **fixture)

static inline void check_says(const char *text, const char *words, const char *file, int line) {
    if (!strstr(text, words)) {
        print_error("\"%s\" does not say \"%s\"\n", text, words);
        _fail(file, line);
    }
}

static inline void check_near(double value, double wanted, double margin, const char *file,
                              int line) {
    if (!(value >= wanted - margin && value <= wanted + margin)) {
        print_error("%.9g is not within %.9g of %.9g\n", value, margin, wanted);
        _fail(file, line);
    }
}

#define assert_says(text, words) check_says(text, words, __FILE__, __LINE__)
#define assert_near(value, wanted, margin)                                                         \
    check_near((double)(value), (double)(wanted), (double)(margin), __FILE__, __LINE__)

#endif
