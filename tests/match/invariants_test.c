// What the cores take for granted is in place.
#include <sodium.h>

#include "tests/match/stage.h"

#ifdef NDEBUG
#error "the tests need Instep's assertions: configure with -DINSTEP_ASSERTIONS=ON"
#endif

TEST(libsodium_is_started_before_it_is_used) {
    rig *r = stage_open(stage_config(1, 1));
    assert_int_equal(sodium_init(), 1); // which says that it had been
    rig_destroy(r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libsodium_is_started_before_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
