#include "tests/unit.h"
#include "tools/chart/html.h"
#include "tools/chart/scale.h"

static scale fitted(double low, double high, double least_range) {
    static plot p;
    p = (plot){.y = {.least_range = least_range}};
    series *s = plot_series(&p, "", COLOUR_TEXT, STROKE_PLAIN);
    series_add(s, 0, low);
    series_add(s, 1, high);
    return scale_fit(&p, true, 100, 0);
}

TEST(a_fitted_axis_ends_on_round_values_around_the_data) {
    const scale s = fitted(43, 87, 10);
    assert_near(s.low, 40, 0);
    assert_near(s.high, 90, 0);
    assert_near(scale_pixel(&s, 65), 50, 1e-9);
    assert_near(scale_pixel(&s, 1000), 0, 0);
}

TEST(noise_is_not_magnified_past_the_least_range) {
    scale s = fitted(59, 61, 20);
    assert_near(s.low, 50, 0);
    assert_near(s.high, 70, 0);
    s = fitted(0, 1, 20);
    assert_near(s.low, 0, 0);
    assert_near(s.high, 20, 0);
    s = fitted(-1, 1, 20);
    assert_near(s.low, -10, 0);
    assert_near(s.high, 10, 0);
}

TEST(markup_in_text_stays_text) {
    FILE *file = tmpfile();
    assert_non_null(file);
    html_text(file, "<b>", "<a href='x'>\"é\" & more", "</b>");
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    char written[128];
    assert_non_null(fgets(written, sizeof written, file));
    fclose(file);
    assert_string_equal(written, "<b>&#60;a href=&#39;x&#39;&#62;&#34;é&#34; &#38; more</b>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fitted_axis_ends_on_round_values_around_the_data),
        cmocka_unit_test(noise_is_not_magnified_past_the_least_range),
        cmocka_unit_test(markup_in_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
