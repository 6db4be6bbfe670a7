// Telling the user what synctest found, in words or as JSON.
#ifndef TOOLS_INSTEP_SYNCTEST_EXPLAIN_H
#define TOOLS_INSTEP_SYNCTEST_EXPLAIN_H

#include "base/build.h"
#include "tools/instep/synctest/search.h"

typedef struct test_report {
    const test_plan *plan;
    const rules *rules;
    build_info build, other_build; // of --game and --against
    verdict verdict;
} test_report;

void explain_in_words(const test_report *r);
void explain_as_json(const test_report *r);

#endif
