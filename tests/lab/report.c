// Findings as text, CSV and HTML.
#include "tools/lab/report/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/lab/measured.h"
#include "tools/lab/experiments/comparison.h"

static char written[1 << 16];
static findings sample;

static const experiment awkward = {.name = "odd", .title = "<b>&</b>", .method = "a \"b\""};

static result awkward_result(void) {
    memset(&sample, 0, sizeof sample);
    data_table *t = findings_table(&sample, "say \"a, b\"");
    table_column(t, 1, "x < y");
    table_column(t, ANY_SIZE, "n");
    row *r = table_row(t, COLOUR_TEXT, "<script>");
    r->values[0] = 1.5;
    r->values[1] = 123456;
    plot *p = findings_plot(&sample, "</svg>", (axis){.label = "t"}, (axis){.label = "y & z"});
    series *s = plot_series(p, "<i>", COLOUR_TEXT, STROKE_PLAIN);
    series_add(s, 1, 2);
    findings_conclude(&sample, "1 < 2");
    return (result){&awkward, &sample, NULL};
}

static void write_page(FILE *out, const result *r) {
    assert_int_equal(report_html(out, r, 1, NULL), INSTEP_OK);
}

static void capture(void (*write)(FILE *, const result *), result r) {
    FILE *file = tmpfile();
    assert_non_null(file);
    write(file, &r);
    rewind(file);
    written[fread(written, 1, sizeof written - 1, file)] = '\0';
    fclose(file);
}

TEST(text_in_the_page_stays_text) {
    capture(write_page, awkward_result());
    assert_null(strstr(written, "<script>"));
    assert_null(strstr(written, "<i>"));
    assert_non_null(strstr(written, "<h2>&#60;b&#62;&#38;&#60;/b&#62;</h2>"));
    assert_non_null(strstr(written, "<title>&#60;/svg&#62;</title>"));
    assert_non_null(strstr(written, ">y &#38; z</text>"));
}

TEST(csv_quotes_text_and_holds_every_cell_and_point) {
    capture(report_csv, awkward_result());
    assert_string_equal(written, "figure,series,x_name,x,y_name,y\n"
                                 "\"say \"\"a, b\"\"\",\"<script>\",,,\"x < y\",1.5\n"
                                 "\"say \"\"a, b\"\"\",\"<script>\",,,\"n\",123456\n"
                                 "\"</svg>\",\"<i>\",\"t\",1,\"y & z\",2\n");
}

TEST(terminal_tables_line_up) {
    capture(report_text, awkward_result());
    assert_says(written, "            x < y       n\n"
                         "  <script>    1.5  1.23e5\n");
}

TEST(values_off_the_scale_are_drawn_at_its_edge) {
    const result r = awkward_result();
    sample.plots[0].y = (axis){.label = "y", .log = true, .min = 1, .max = 10};
    series_add(&sample.plots[0].series[0], 2, 0);
    series_add(&sample.plots[0].series[0], 3, INFINITY);
    capture(write_page, r);
    // 0 is on the bottom line of the grid and infinity on the top one.
    assert_says(written, " 286.0,282.0 516.0,48.0\"/>");
}

TEST(every_experiment_has_labelled_plots_a_table_and_a_whole_conclusion) {
    for (uint32_t i = 0; i < EXPERIMENT_COUNT; i++) {
        const findings *f = measured(experiments[i]);
        assert_true(f->plot_count > 0 && f->table_count > 0);
        assert_int_equal(f->conclusion[strlen(f->conclusion) - 1], '.');
        for (const plot *p = f->plots; p < f->plots + f->plot_count; p++) {
            assert_true(*p->title && *p->x.label && *p->y.label && p->series_count > 0);
            for (const series *s = p->series; s < p->series + p->series_count; s++) {
                assert_true(*s->name && s->count > 1);
            }
        }
    }
}

static bool shows(axis a, double value) {
    return (!a.log || value > 0) && (a.min == a.max || (value >= a.min && value <= a.max + 1e-9));
}

// Series are named "..., slow" or "... N fps".
static bool is_of_a_slow_machine(const series *s) {
    const char *last = strrchr(s->name, ',');
    last = last ? last + 1 : s->name;
    char *unit = NULL;
    const long fps = strtol(last, &unit, 10);
    return strcmp(last, " slow") == 0 || (strcmp(unit, " fps") == 0 && fps < TICK_RATE);
}

TEST(no_plot_clips_a_value_and_dashes_always_mean_a_slow_machine) {
    for (uint32_t i = 0; i < EXPERIMENT_COUNT; i++) {
        const findings *f = measured(experiments[i]);
        for (const plot *p = f->plots; p < f->plots + f->plot_count; p++) {
            for (const series *s = p->series; s < p->series + p->series_count; s++) {
                assert_int_equal(s->stroke == STROKE_DASHED, is_of_a_slow_machine(s));
                for (uint32_t k = 0; k < s->count; k++) {
                    assert_true(shows(p->x, s->points[k].x) && shows(p->y, s->points[k].y));
                }
            }
        }
    }
}

TEST(every_table_has_the_loops_in_one_order) {
    for (uint32_t i = 0; i < EXPERIMENT_COUNT; i++) {
        const findings *f = measured(experiments[i]);
        for (const data_table *t = f->tables; t < f->tables + f->table_count; t++) {
            uint32_t latest = 0;
            for (const row *r = t->rows; r < t->rows + t->row_count; r++) {
                for (uint32_t k = 0; k < LOOP_COUNT; k++) {
                    if (strstr(r->label, instep_loop_name(loops_in_order[k])) == r->label) {
                        assert_true(k >= latest);
                        latest = k;
                    }
                }
            }
        }
    }
}

TEST(experiments_are_found_in_any_case_and_others_refused_with_the_names) {
    instep_error error;
    assert_ptr_equal(experiment_find("Judder", &error), &judder_experiment);
    assert_null(experiment_find("judde", &error));
    assert_null(experiment_find("judders", &error));
    assert_int_equal(error.status, INSTEP_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "'judders'; choose from match, solo,"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_in_the_page_stays_text),
        cmocka_unit_test(csv_quotes_text_and_holds_every_cell_and_point),
        cmocka_unit_test(terminal_tables_line_up),
        cmocka_unit_test(values_off_the_scale_are_drawn_at_its_edge),
        cmocka_unit_test(every_experiment_has_labelled_plots_a_table_and_a_whole_conclusion),
        cmocka_unit_test(no_plot_clips_a_value_and_dashes_always_mean_a_slow_machine),
        cmocka_unit_test(every_table_has_the_loops_in_one_order),
        cmocka_unit_test(experiments_are_found_in_any_case_and_others_refused_with_the_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
